#include "client/disk_folder.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/game_names.hpp"

namespace granary::client {

std::string name_of(const Path& path) { return package_name("./" + to_text(path.filename())); }

DiskFolder::DiskFolder(Path path) : path_(std::move(path)) {
  for (FolderEntry& entry : real_disk().list(to_text(path_), false).value_or(std::vector<FolderEntry>())) {
    names_.push_back(std::move(entry.name));
  }
  std::ranges::sort(names_);
}

std::string DiskFolder::name() const { return name_of(path_); }

std::vector<Path> DiskFolder::subfolders() const {
  std::vector<Path> paths = subfolders_in(path_);
  std::erase_if(paths, [](const Path& path) { return is_system_folder_name(name_of(path)); });
  std::ranges::sort(paths, {}, &Path::native);
  return paths;
}

bool DiskFolder::has_assets() const { return folder(kAssetRoot).has_value(); }

bool DiskFolder::has_asset_folder() const { return has_folder_named(is_asset_folder_name); }

bool DiskFolder::has_client_folder() const { return has_folder_named(is_client_folder_name); }

bool DiskFolder::looks_like_pack() const { return is_pack_name(name()) || has_asset_folder() || has_client_folder(); }

bool DiskFolder::is_whole_client() const {
  // The game keeps each of these in another pack.
  const bool is_merged = has_assets() && folder("locale") && folder("icon") && file("npclist.txt");
  return is_merged || file("granary.toml") || folder("pack") || file("granary.manifest") || file("granary.archive");
}

std::optional<Path> DiskFolder::find(std::string_view wanted, FileKind kind) const {
  for (const std::string& name : names_) {
    if (!equal_ignoring_case(name, wanted)) continue;
    if (Path path = path_ / to_path(name); status_of(path).kind == kind) return path;
  }
  return std::nullopt;
}

bool DiskFolder::has_folder_named(bool (*is_wanted)(std::string_view)) const {
  return std::ranges::any_of(names_, [&](const std::string& name) {
    return is_wanted(to_lower(name)) && status_of(path_ / to_path(name)).kind == FileKind::Folder;
  });
}

}  // namespace granary::client
