#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/file_source.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {

// A client, listed once. Look-ups then never touch the disk, and it can say what a missing name might have meant.
class NameIndex final : public FileSource {
 public:
  using IsLocked = std::function<bool(std::string_view name)>;

  // `entries` is all that `files` lists. `files` must outlive this.
  NameIndex(const FileSource& files, std::vector<FileEntry> entries, IsLocked is_locked = {});

  std::span<const FileEntry> entries() const { return entries_; }
  // The place of a name in entries().
  std::optional<size_t> index_of(std::string_view name) const;
  std::span<const FileEntry> starting_with(std::string_view prefix) const;
  // The entries at any depth in a folder.
  std::span<const FileEntry> below(std::string_view folder) const;
  // The packages with that file name, in any folder.
  std::vector<std::string_view> namesakes(std::string_view file_name) const;

  // Whether the name is not listed only because no key opens its pack.
  bool is_locked(std::string_view name) const { return is_locked_ && is_locked_(name); }

  // A file of the same name in another folder, or of a similar name in a folder that was searched; or empty.
  std::string near_match(const Resolved& missed) const;

  // The finding for a reference that was not found as it is named: `missing` with the near match, or that something
  // else stands in for it.
  Diagnostic fault(const Need& need, const Reference& reference, const Resolved& found,
                   std::string_view referrer) const;

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override;
  std::optional<FileVersion> version(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override { return files_.read(name); }
  std::string origin(std::string_view name) const override { return files_.origin(name); }

 private:
  // A package name in two parts.
  struct Name {
    std::string_view whole;
    std::string_view folder;
    std::string_view file;
    uint64_t letters;  // A bit for each kind of character in `file`.
  };

  std::span<const FileEntry> entries_from(std::string_view name) const;
  std::string_view similar_in_folder(std::string_view name) const;

  const FileSource& files_;
  std::vector<FileEntry> entries_;
  IsLocked is_locked_;
  std::vector<Name> by_folder_;
  std::vector<Name> by_file_;
};

// The near match that a finding's message ends with; or empty.
std::string_view suggestion_in(const Diagnostic& finding);

}  // namespace granary::kinds
