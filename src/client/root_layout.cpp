#include "client/root_layout.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/disk_folder.hpp"
#include "formats/archive/archive.hpp"

namespace granary::client {
namespace {

std::string_view word_for(const RootLayout& layout) {
  if (!layout.archive.empty()) return "archive";
  if (layout.is_nested) return "nested";
  if (layout.lacks_prefix) return "no-prefix";
  if (!layout.packs.empty()) return "packs";
  if (!layout.pack_folders.empty()) return "pack-folders";
  return layout.has_assets ? "merged" : "plain";
}

// "pc, root and 3 more"
std::string some_of(const std::vector<Path>& folders, const Path& root) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(folders.size(), kMostNamed); ++i) {
    names.push_back(to_text(folders[i].lexically_relative(root)));
  }
  const size_t rest = folders.size() - names.size();
  return join(names, ", ") + (rest == 0 ? "" : " and " + std::to_string(rest) + " more");
}

}  // namespace

Path normal_path(const Path& path) {
  const Path absolute = absolute_path(path.empty() ? "." : path);
  // After a link, `..` does not undo the part before it.
  const Path normal = std::ranges::contains(absolute, Path("..")) ? real_path(absolute) : absolute.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::optional<std::string> name_below(const Path& folder, const Path& path) {
  const Path relative = path.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return package_name("./" + to_text(relative));
}

bool is_archive(const Path& path) {
  return to_text(path.extension()) == archive::kExtension && status_of(path).kind == FileKind::File;
}

bool RootLayout::is_plain() const { return word_for(*this) == "plain"; }

std::optional<std::string> RootLayout::package_of(const Path& path) const {
  for (Path above = path; above.has_relative_path(); above = above.parent_path()) {
    const auto mount = packages.find(above);
    if (mount == packages.end()) continue;
    return above == path ? mount->second : join_name(mount->second, *name_below(above, path));
  }
  return name_below(root, path);
}

Path RootLayout::pack_folder_of(const Path& path) const {
  for (Path above = path; above.has_relative_path(); above = above.parent_path()) {
    if (std::ranges::binary_search(pack_folders, above)) return above;
  }
  return {};
}

RootLayout RootLayout::only(const Path& pack_folder) const {
  RootLayout part{.root = root, .reach = reach};
  for (const Mount& mount : unpacked) {
    if (mount.pack.native() == pack_folder.native()) part.unpacked.push_back(mount);
  }
  return part;
}

RootSummary summarise(const RootLayout& layout) {
  std::vector<std::string> parts;
  if (!layout.archive.empty()) parts.emplace_back("a cook's archive");
  if (layout.has_assets) parts.emplace_back("a merged tree");
  if (layout.is_nested) parts.emplace_back("a client that lies further down");
  if (layout.lacks_prefix) parts.emplace_back("art that was unpacked without `ymir work/`");
  if (!layout.pack_folders.empty()) {
    parts.push_back(count_of(layout.pack_folders.size(), "pack folder") + " (" +
                    some_of(layout.pack_folders, layout.root) + ")");
  }
  if (!layout.packs.empty()) parts.push_back(count_of(layout.packs.size(), "pack"));
  if (parts.empty()) parts.emplace_back("a plain folder of files");
  return {.path = layout.root, .layout = std::string(word_for(layout)), .description = join(parts, "; ")};
}

}  // namespace granary::client
