#include "client/root_finder.hpp"

#include <algorithm>

#include "base/os/system.hpp"
#include "client/game_names.hpp"

namespace granary::client {
namespace {

// So far above an input is a client looked for that has none of the marks of a root.
constexpr int kMaxClimb = 8;

// Unrelated things lie side by side in these.
bool is_common_folder(const Path& folder) {
  const auto is_it = [&](const std::string& common) { return is_same_file(folder, to_path(common)); };
  return folder == folder.root_path() || std::ranges::any_of(os::common_folders(), is_it);
}

}  // namespace

Location location_in(std::shared_ptr<const RootLayout> layout, const Path& path) {
  std::string package = *layout->package_of(path);
  Path pack_folder = layout->pack_folder_of(path);
  return {.layout = std::move(layout), .package = std::move(package), .pack_folder = std::move(pack_folder)};
}

const DiskFolder& RootFinder::folder(const Path& path) { return folders_.try_emplace(path, path).first->second; }

const Result<std::shared_ptr<const RootLayout>>& RootFinder::layout(const Path& root) {
  if (const auto known = layouts_.find(root); known != layouts_.end()) return known->second;
  const Reach reach = folder(root).file("granary.toml") ? Reach::Far : Reach::Near;
  const auto share = [](RootLayout read) { return std::make_shared<const RootLayout>(std::move(read)); };
  return layouts_.emplace(root, read_layout(root, excluded_, reach).transform(share)).first->second;
}

Result<Location> RootFinder::within(const Path& root, const Path& input) {
  return layout(root).transform([&](const auto& found) { return location_in(found, input); });
}

// Whether its subfolders are the parts of one client. Whole clients side by side are not, nor is one folder alone.
bool RootFinder::gathers_parts(const Path& root) {
  const auto [known, is_new] = gathers_parts_.emplace(root, false);
  if (!is_new || is_common_folder(root) || !layout(root)) return known->second;
  const RootLayout& found = **layout(root);
  const auto is_part_with_assets = [&](const Path& pack) {
    return (folder(pack).has_assets() || folder(pack).has_asset_folder()) && !folder(pack).is_whole_client();
  };
  const bool has_company = found.pack_folders.size() > 1 || folder(root).has_client_folder();
  const bool stands_for_assets = found.loose.size() > 1;
  known->second = stands_for_assets || (has_company && std::ranges::any_of(found.pack_folders, is_part_with_assets));
  return known->second;
}

// The root, if `part` is one of the subfolders that make up a client.
std::optional<Path> RootFinder::client_around(const Path& part) {
  const Path parent = part.parent_path();
  if (name_of(parent) != "pack") return gathers_parts(parent) ? std::optional(parent) : std::nullopt;
  const auto& found = layout(parent.parent_path());
  if (!found || (*found)->pack_folder_of(part).empty()) return std::nullopt;
  return parent.parent_path();
}

// Scripts and maps lie at any depth in packs of any name. Another file must be in a folder that looks the part.
std::optional<Path> RootFinder::unmarked_root(const Path& own, bool is_folder, bool is_script) {
  const bool may_be_root = is_folder || folder(own).has_asset_folder();
  if (may_be_root && layout(own) && !(*layout(own))->pack_folders.empty()) return own;
  const bool goes_anywhere = is_script || (is_folder && folder(own).is_map());
  Path part = own;
  for (int climbed = 0; climbed < kMaxClimb && part.has_relative_path(); ++climbed, part = part.parent_path()) {
    const bool looks_the_part = folder(part).looks_like_pack() || is_client_folder_name(name_of(part)) ||
                                folder(part.parent_path()).has_asset_folder() ||
                                folder(part.parent_path()).file("index");
    const std::optional<Path> root = goes_anywhere || looks_the_part ? client_around(part) : std::nullopt;
    if (!root) continue;
    // A folder that only stands for `ymir work/` may itself be one pack of several.
    return (*layout(*root))->pack_folders.empty() ? client_around(*root).value_or(*root) : *root;
  }
  return std::nullopt;
}

Result<Location> RootFinder::find(const Path& input) {
  const bool is_folder = status_of(input).kind == FileKind::Folder || is_archive(input);
  const Path own = is_folder ? input : input.parent_path();
  for (Path above = own;; above = above.parent_path()) {
    if (is_archive(above) || folder(above).is_whole_client()) return within(above, input);
    if (folder(above).has_assets()) return within(client_around(above).value_or(above), input);
    if (above == above.parent_path()) break;
  }
  return within(unmarked_root(own, is_folder, name_of(input).ends_with(".msm")).value_or(own), input);
}

std::vector<Location> RootFinder::find_above_absent(const Path& input) {
  std::vector<Location> found;
  int tries_left = kMaxClimb;
  for (Path above = input.parent_path(); tries_left > 0 && !is_common_folder(above); above = above.parent_path()) {
    if (status_of(above).kind != FileKind::Folder) continue;
    --tries_left;
    const auto& client = layout(above);
    if (!client || (*client)->is_plain()) continue;
    found.push_back({.layout = *client, .package = *name_below(above, input)});
    if (!(*client)->pack_folders.empty() || (*client)->has_assets) break;
  }
  return found;
}

}  // namespace granary::client
