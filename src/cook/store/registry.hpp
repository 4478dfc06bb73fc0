#pragma once

// The records of one platform, in OUT/.granary/<platform>.sqlite and <platform>.journal.
//
// While a cook runs it only appends to the journal: one write for each package, before its outputs are renamed into
// place. So a kill loses no finished package and leaves no file without an owner. At the end one transaction moves
// the changed records into SQLite, and the journal goes. A transaction for each package would cost more than cooking
// a small texture; one flat file would have to be rewritten whole for a single change.
//
// Nothing is flushed. Each row has a checksum and the header has one over all rows, so damage costs a full cook.

#include <mutex>

#include "base/disk.hpp"
#include "cook/store/record.hpp"
#include "cook/writer.hpp"

namespace granary::cook {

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

class Registry {
 public:
  // Loads what can be loaded. Unless `writable`, nothing is ever written.
  Registry(Disk& disk, const std::string& state_folder, std::string_view platform, bool writable);

  // Why there were no stored records to load, as a clause; empty if there were.
  const std::string& problem() const { return problem_; }
  const RegistryHeader& header() const { return header_; }
  // Sorted by name, with the journal's in place of those that they supersede.
  std::span<Record> records() { return records_; }
  std::span<const Record> records() const { return records_; }
  Record* find(std::string_view name);
  // Whether the outputs of the stored records that ship are files, and not in containers.
  bool has_loose_files() const { return header_.writer.empty() || header_.writer == kLooseWriter; }
  // Whether a cook has ended here before, even if its records cannot be read.
  bool exists() const { return exists_; }
  // The loose files that an unfinished cook may have written or left behind.
  const std::vector<std::string>& unaccounted() const { return unaccounted_; }

  // Any thread may call it. A record of the kind Cooked claims its outputs' names as loose files.
  Result<> journal(const Record& record);

  // Stores those of `all` whose checksum is 0, drops the rows of `gone`, and ends the journal.
  Result<> save(const RegistryHeader& header, std::span<Record* const> all, std::span<const std::string_view> gone);

 private:
  std::string load_rows(bool writable);
  void replay_journal();
  std::string store_rows(const RegistryHeader& header, std::span<Record* const> all,
                         std::span<const std::string_view> gone, bool from_scratch);

  Disk& disk_;
  std::string path_;
  std::string journal_path_;
  bool exists_ = false;
  std::string problem_;
  RegistryHeader header_;
  std::vector<Record> records_;
  std::vector<std::string> unaccounted_;
  std::mutex journal_mutex_;
  std::unique_ptr<OpenFile> journal_;
  uint64_t journal_end_ = 0;
};

}  // namespace granary::cook
