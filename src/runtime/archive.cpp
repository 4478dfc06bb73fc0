#include "archive_layout.hpp"
#include "checker.hpp"
#include "include/granary_runtime_archive.h"

namespace granary::runtime {
namespace {

// Places in the index, and in each of its entries.
constexpr size_t kFrameSizeAt = 4;
constexpr size_t kMagicAt = 8;
constexpr size_t kArchiveVersionAt = 16;
constexpr size_t kEntryCountAt = 24;
constexpr size_t kFirstEntryAt = 28;
constexpr size_t kStoredSizeAt = 8;
constexpr size_t kNameSizeAt = 40;
constexpr size_t kNameAt = 44;

constexpr size_t kIndexChecksumSize = 8;
constexpr uint64_t kMaxIndexSize = uint64_t{1} << 30;

std::string_view name_of(const granary_archive_entry& entry) { return {entry.name, entry.name_size}; }

// Steps through the entries of an index.
class EntryReader {
 public:
  explicit EntryReader(const granary_archive& archive)
      : next_(archive.bytes + kFirstEntryAt),
        left_(archive.index_size - kFirstEntryAt - kIndexChecksumSize),
        offset_(archive.index_size) {}

  // False if the index ends within the entry.
  bool read(granary_archive_entry& entry) {
    if (left_ < kNameAt) return false;
    entry.name_size = read_unaligned<uint32_t>(next_ + kNameSizeAt);
    if (entry.name_size > left_ - kNameAt) return false;
    entry.name = reinterpret_cast<const char*>(next_ + kNameAt);
    entry.size = read_unaligned<uint64_t>(next_);
    entry.stored_size = read_unaligned<uint64_t>(next_ + kStoredSizeAt);
    entry.offset = offset_;
    offset_ += entry.stored_size;
    next_ += kNameAt + entry.name_size;
    left_ -= kNameAt + entry.name_size;
    return true;
  }

  bool accounts_for(uint64_t archive_size) const { return left_ == 0 && offset_ == archive_size; }

 private:
  const uint8_t* next_;
  size_t left_;
  uint64_t offset_;
};

granary_status check_entries(const granary_archive& archive, uint64_t archive_size) {
  EntryReader reader(archive);
  std::string_view previous;
  for (uint32_t i = 0; i < archive.entry_count; ++i) {
    granary_archive_entry entry{};
    if (!reader.read(entry) || name_of(entry) <= previous || !is_package_name(name_of(entry))) return GRANARY_MALFORMED;
    if (entry.stored_size > archive_size - entry.offset) return GRANARY_TRUNCATED;
    previous = name_of(entry);
  }
  return reader.accounts_for(archive_size) ? GRANARY_OK : GRANARY_MALFORMED;
}

}  // namespace
}  // namespace granary::runtime

using namespace granary;
using namespace granary::runtime;

granary_status granary_archive_index_size(const void* start, size_t size, size_t* index_size) {
  *index_size = 0;
  if (size < GRANARY_ARCHIVE_START) return GRANARY_TRUNCATED;
  const auto* bytes = static_cast<const uint8_t*>(start);
  const auto version = read_unaligned<uint32_t>(bytes + kArchiveVersionAt);
  if (read_unaligned<uint32_t>(bytes) != layout::kSkippableFrame || version == 0 ||
      std::memcmp(bytes + kMagicAt, layout::kArchiveMagic.data(), layout::kArchiveMagic.size()) != 0) {
    return GRANARY_NOT_COOKED;
  }
  if (version > layout::kArchiveVersion) return GRANARY_NEWER_VERSION;
  const uint64_t claimed = kMagicAt + uint64_t{read_unaligned<uint32_t>(bytes + kFrameSizeAt)};
  if (claimed < kFirstEntryAt + kIndexChecksumSize || claimed > kMaxIndexSize) return GRANARY_MALFORMED;
  *index_size = static_cast<size_t>(claimed);
  return GRANARY_OK;
}

granary_status granary_archive_open(const void* bytes, size_t size, uint64_t archive_size, granary_archive* archive) {
  *archive = {};
  size_t index_size = 0;
  if (const granary_status status = granary_archive_index_size(bytes, size, &index_size); status != GRANARY_OK) {
    return status;
  }
  if (index_size > size || index_size > archive_size) return GRANARY_TRUNCATED;
  granary_archive view{};
  view.bytes = static_cast<const uint8_t*>(bytes);
  view.index_size = static_cast<uint32_t>(index_size);
  view.entry_count = read_unaligned<uint32_t>(view.bytes + kEntryCountAt);
  const granary_status status = check_entries(view, archive_size);
  if (status == GRANARY_OK) *archive = view;
  return status;
}

void granary_archive_list(const granary_archive* archive, granary_archive_entry* entries) {
  assert(archive->bytes != nullptr);
  EntryReader reader(*archive);
  for (uint32_t i = 0; i < archive->entry_count; ++i) reader.read(entries[i]);
}

const granary_archive_entry* granary_archive_find(const granary_archive_entry* entries, uint32_t count,
                                                  const char* name) {
  const std::string_view wanted(name);
  const auto is_before = [&](const granary_archive_entry& entry) { return name_of(entry) < wanted; };
  const granary_archive_entry* found = std::partition_point(entries, entries + count, is_before);
  return found != entries + count && name_of(*found) == wanted ? found : nullptr;
}
