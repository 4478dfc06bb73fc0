// An input is tried as a pack's index, as one wrapped entry, and as a bare LZO or Snappy stream after the 16-bit size
// of its output.
// Seeds: *.eix *.epk *.lzo

#include "base/byte_reader.hpp"
#include "formats/metin2/decompress.hpp"
#include "formats/metin2/pack.hpp"
#include "support/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  const ByteView bytes(data, size);
  const metin2::PackKeys keys{metin2::XteaKey{1, 2, 3, 4}, metin2::XteaKey{5, 6, 7, 8}};
  if (const auto entries = metin2::read_pack_index(bytes, keys)) fuzz::require(entries->size() <= 2 * size);
  std::ignore = metin2::unpack_entry({.storage = metin2::Storage::Encrypted}, to_bytes(bytes), keys);

  ByteReader reader(bytes);
  Bytes out(reader.read<uint16_t>());
  const ByteView stream = reader.bytes(reader.remaining());
  std::ignore = metin2::decompress_lzo(stream, out);
  std::ignore = metin2::decompress_snappy(stream, out);
  return 0;
}
