#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/disk.hpp"
#include "base/files.hpp"

namespace granary::client {

// The names directly in a folder, to be asked for in any case. One that cannot be read is empty.
class DiskFolder {
 public:
  explicit DiskFolder(Path path);

  const Path& path() const { return path_; }
  // Its own, as a package name.
  std::string name() const;
  // Sorted, and as the disk spells them.
  const std::vector<std::string>& names() const { return names_; }

  std::optional<Path> file(std::string_view wanted) const { return find(wanted, FileKind::File); }
  std::optional<Path> folder(std::string_view wanted) const { return find(wanted, FileKind::Folder); }
  // Sorted. Those that belong to a system are left out.
  std::vector<Path> subfolders() const;

  // Whether `ymir work/` is in it,
  bool has_assets() const;
  // or one of the folders that belong in there.
  bool has_asset_folder() const;
  // Whether one of the folders that belong beside `ymir work/` is in it.
  bool has_client_folder() const;
  bool is_map() const { return file("setting.txt").has_value(); }
  // Whether its name, or the folders in it, are those of a pack.
  bool looks_like_pack() const;
  // A client, or one platform's cooked output: no pack holds these.
  bool is_whole_client() const;

 private:
  std::optional<Path> find(std::string_view wanted, FileKind kind) const;
  bool has_folder_named(bool (*is_wanted)(std::string_view)) const;

  Path path_;
  std::vector<std::string> names_;
};

// The package name of a path's last part.
std::string name_of(const Path& path);

}  // namespace granary::client
