#pragma once

#include <map>
#include <mutex>

#include "base/codes.hpp"
#include "base/disk.hpp"

namespace granary {

// The files below a folder, under their package names.
//
// A look-up lists only the folders on its way, and notices when they change, so there is nothing to refresh.
// Folders whose names differ only in case or encoding are merged. Of such files the first in byte order wins, and
// `list` reports an error. Left out are version control, a cook's state and platforms, and web catalogues.
class FolderSource final : public FileSource {
 public:
  static constexpr size_t kMaxDepth = 128;

  // `root` and the further folders to leave out, `excluded`, are paths as to_text gives them.
  explicit FolderSource(std::string root, std::vector<std::string> excluded = {}, Disk& disk = real_disk());

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override;
  std::optional<FileVersion> version(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override;
  std::string origin(std::string_view name) const override;
  // The spelling is the path below the root. There is no pack.
  Provenance provenance(std::string_view name) const override;

 private:
  struct Index;
  struct Place;
  struct Branch;

  std::vector<uint64_t> excluded_identities() const;
  std::shared_ptr<const Index> index_of(const Place& folder) const;
  void find(const Place& folder, std::string_view rest, FileKind kind, std::vector<Place>& found) const;
  Result<std::vector<Place>> find(std::string_view name, FileKind kind) const;
  std::string spelling_of(const Place& file) const;
  void explore(Branch& branch, std::span<const uint64_t> excluded) const;
  void drop_clashes(std::vector<FileEntry>& files, Diagnostics& problems) const;

  std::string root_;
  std::vector<std::string> excluded_;
  Disk& disk_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Index>> indexes_;  // By path.
};

}  // namespace granary
