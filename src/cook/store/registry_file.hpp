#pragma once

// The stored forms of a registry.
//
// Version 2 is one file, <platform>.registry:
//
//   "granary registry 2\n"
//   the mark: in eight bytes the length of the file that counts, and in eight more a checksum of those
//   a row (see rows.hpp) with the number of records in the first save
//   saves, each a row for every record that it stores, and then a header row
//
// The first save holds every record, sorted by name. A later one holds what a cook changed: it is appended, and counts
// once the mark has been written after it. So a kill leaves the last whole save, whereas a file that has been cut
// short is known to be damaged. When later saves have grown to an eighth of the first, the file is written anew.
// Nothing is flushed. Each row has a checksum and each header has one over all records, so damage costs a full cook.
//
// Version 1, <platform>.sqlite, is only read. Every cook reads all rows in order, so an index gains nothing, and
// loading and starting SQLite took a quarter of the time of a small change.

#include <map>
#include <optional>

#include "base/disk.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

inline constexpr std::string_view kRecordMagic = "R1";

struct RegistryHeader {
  uint64_t cook = 0;    // The number of the last cook. Cooks that find nothing to do in a row count as one.
  bool worked = false;  // Whether any record names that cook.
  std::string writer;
  Artifact manifest;
  Stamp container;  // Of the writer's containers, if it has any.
  std::vector<std::string> roots;
  std::vector<std::string> strays;  // Files of ours that no record accounts for, and that have yet to be removed.

  bool operator==(const RegistryHeader&) const = default;
};

struct StoredRegistry {
  RegistryHeader header;
  std::vector<Record> records;  // Sorted by name.
  // In bytes: where the next save may be appended, and how large it may be. There is no room in version 1.
  uint64_t end = 0;
  uint64_t room = 0;
};

// The error is a clause, such as "the registry is damaged".
using LoadedRegistry = std::expected<StoredRegistry, std::string>;

LoadedRegistry read_registry(Disk& disk, const std::string& path);
// With `writable`, SQLite may undo a save that was killed.
LoadedRegistry read_sqlite_registry(Disk& disk, const std::string& path, bool writable);

struct RegistrySave {
  const RegistryHeader& header;
  std::span<Record* const> all;  // Sorted by name. Each gets its checksum.
  std::span<const std::string_view> gone;
};

// Stores the records whose checksum is 0. False if they did not fit or could not be written; no harm is done then.
bool append_to_registry(Disk& disk, const std::string& path, const StoredRegistry& stored, const RegistrySave& save);
// Replaces the file in one step.
Result<> write_registry(Disk& disk, const std::string& path, const RegistrySave& save);

// The latest record of each name, or nothing for one that is gone.
using RecordChanges = std::map<std::string, std::optional<Record>>;

// Both take records that are sorted by name.
void apply_changes(RecordChanges changes, std::vector<Record>& records);
Record* find_record(std::span<Record> records, std::string_view name);

}  // namespace granary::cook
