// The archive. Its checksums are mended first, or no change to the input would get past them.
// Seeds: *.archive

#include "formats/archive/archive.hpp"
#include "support/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  Bytes bytes(data, data + size);
  if (size >= 8) {
    const size_t checksum_at = load<uint32_t>(&bytes[4]);
    if (checksum_at >= 8 && fits(checksum_at, 8, size)) store(&bytes[checksum_at], hash_bytes({data, checksum_at}).low);
  }
  const auto opened = archive::Archive::open(bytes);
  if (!opened) return 0;
  for (const archive::Entry& entry : (*opened)->entries()) {
    std::ignore = (*opened)->read(entry.name);
    std::ignore = archive::unpack(entry, ByteView(bytes).subspan(entry.offset, entry.stored_size));
  }
  return 0;
}
