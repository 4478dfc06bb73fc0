#pragma once

#include <algorithm>
#include <mutex>

#include "base/file_source.hpp"
#include "cook/config.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

// The source tree as one cook sees it: a fixed list of names, with contents hashed when first asked for. It serves
// all platforms, and any thread may call it.
class Sources {
 public:
  // `files` is sorted by name. `now_ns` is a time before any of them will be read.
  Sources(const FileSource& source, std::span<const FileEntry> files, int64_t now_ns);

  // Takes hashes from the records whose files have not changed. Call it before the threads start.
  void remember(std::span<const Record> records);

  const FileSource& source() const { return source_; }
  std::span<const FileEntry> files() const { return files_; }
  std::optional<size_t> find(std::string_view name) const;
  std::span<const FileEntry> below(std::string_view folder) const;

  // Whether `content` would have to read the file.
  bool is_unknown(size_t index) const { return !slots_[index].remembered; }
  bool knows_all() const { return std::ranges::all_of(slots_, &Slot::remembered); }
  Hash content(size_t index) const { return slot(index).content; }
  // What a record may keep to save hashing the file again; 0 if nothing can be trusted.
  uint64_t token(size_t index) const { return slot(index).token; }

  // The present answer to a File, Lookup, Listing or Provenance read.
  Hash answer(ReadKind kind, std::string_view name) const;

 private:
  struct Slot {
    Hash content;
    uint64_t token = 0;
    bool remembered = false;
    std::once_flag hashed;
  };

  const Slot& slot(size_t index) const;

  const FileSource& source_;
  std::span<const FileEntry> files_;
  int64_t now_ns_;
  mutable std::vector<Slot> slots_;
};

// The answer to a File read. A file that cannot be read counts as changed when that changes.
Hash answer_of(const Result<Bytes>& file);
Hash answer_of(const Provenance& provenance);
// The answer to a Setting read. A number can be had back from it; text cannot.
Hash answer_of(const SettingValue* setting);
std::optional<double> number_of(Hash answer);

}  // namespace granary::cook
