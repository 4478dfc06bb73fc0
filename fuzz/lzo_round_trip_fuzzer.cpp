// Any input is compressed, and must come back: as a bare stream, and as an encrypted entry.
// Seeds: *.msm *.txt *.tga *.lzo

#include <algorithm>

#include "formats/metin2/compress.hpp"
#include "formats/metin2/decompress.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "support/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  const ByteView bytes(data, size);
  const Bytes stream = metin2::compress_lzo(bytes);
  fuzz::require(stream.size() <= size + size / 16 + 8);
  Bytes decoded(size);
  fuzz::require(size == 0 || metin2::decompress_lzo(stream, decoded));
  fuzz::require(std::ranges::equal(decoded, bytes));

  const metin2::PackKeys keys{.data = metin2::XteaKey{5, 6, 7, 8}};
  metin2::StoredEntry stored = metin2::store_entry(bytes, metin2::Storage::Encrypted, keys.data, {});
  fuzz::require(metin2::unpack_entry({.storage = stored.storage}, std::move(stored.bytes), keys) == decoded);
  return 0;
}
