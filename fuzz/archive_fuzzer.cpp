// The archive. Its checksums are mended first, or no change to the input would get past them.
// Seeds: *.archive

#include <granary_runtime_archive.h>

#include "formats/archive/archive.hpp"
#include "support/fuzz.hpp"

namespace {

// Whether the runtime opens it. It must then find each entry, and within the file.
bool search_with_the_runtime(granary::ByteView bytes) {
  granary_archive index;
  if (granary_archive_open(bytes.data(), bytes.size(), bytes.size(), &index) != GRANARY_OK) return false;
  std::vector<granary_archive_entry> entries(index.entry_count);
  granary_archive_list(&index, entries.data());
  for (const granary_archive_entry& entry : entries) {
    const std::string name(entry.name, entry.name_size);
    granary::fuzz::require(granary_archive_find(entries.data(), index.entry_count, name.c_str()) == &entry);
    granary::fuzz::require(granary::fits(entry.offset, entry.stored_size, bytes.size()));
  }
  return true;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  Bytes bytes(data, data + size);
  if (size >= 8) {
    const size_t checksum_at = load<uint32_t>(&bytes[4]);
    if (checksum_at >= 8 && fits(checksum_at, 8, size)) store(&bytes[checksum_at], hash_bytes({data, checksum_at}).low);
  }
  const auto opened = archive::Archive::open(bytes);
  const bool runtime_opens = search_with_the_runtime(bytes);
  if (!opened) return 0;
  fuzz::require(runtime_opens);
  for (const archive::Entry& entry : (*opened)->entries()) {
    std::ignore = (*opened)->read(entry.name);
    std::ignore = archive::unpack(entry, ByteView(bytes).subspan(entry.offset, entry.stored_size));
  }
  return 0;
}
