#pragma once

// The records of one platform, in OUT/.granary/<platform>.registry (see registry_file.hpp) and <platform>.journal.
//
// While a cook runs it only appends to the journal: one row for each package, before its outputs are renamed into
// place. So a kill loses no finished package and leaves no file without an owner. At the end one save moves the
// changed records into the registry, and the journal goes.

#include <mutex>

#include "cook/store/registry_file.hpp"
#include "cook/writer.hpp"

namespace granary::cook {

class Registry {
 public:
  // Loads what can be loaded. Unless `writable`, nothing is ever written.
  Registry(Disk& disk, const std::string& state_folder, std::string_view platform, bool writable);

  // Why there were no stored records to load, as a clause; empty if there were.
  const std::string& problem() const { return problem_; }
  const RegistryHeader& header() const { return stored_.header; }
  // Sorted by name, with the journal's in place of those that they supersede.
  std::span<Record> records() { return stored_.records; }
  std::span<const Record> records() const { return stored_.records; }
  Record* find(std::string_view name) { return find_record(stored_.records, name); }
  // Whether the outputs of the stored records that ship are files, and not in containers.
  bool has_loose_files() const { return header().writer.empty() || header().writer == kLooseWriter; }
  // Whether a cook has ended here before, even if its records cannot be read.
  bool exists() const { return exists_; }
  // Whether it is stored in version 1, which a save replaces.
  bool is_outdated() const { return is_sqlite_; }
  // The loose files that an unfinished cook may have written or left behind.
  const std::vector<std::string>& unaccounted() const { return unaccounted_; }

  // Any thread may call it. A record of the kind Cooked claims its outputs' names as loose files.
  Result<> journal(const Record& record);

  // Stores the records whose checksum is 0, drops those that are gone, and ends the journal. Call it once at most.
  Result<> save(const RegistrySave& save);

 private:
  void replay_journal();

  Disk& disk_;
  std::string path_;
  std::string sqlite_path_;
  std::string journal_path_;
  bool is_sqlite_;
  bool exists_;
  std::string problem_;
  StoredRegistry stored_;
  std::vector<std::string> unaccounted_;
  std::mutex journal_mutex_;
  std::unique_ptr<OpenFile> journal_;
  uint64_t journal_end_ = 0;
};

}  // namespace granary::cook
