#include "client/root_layout.hpp"

#include <algorithm>
#include <atomic>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/os/system.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/client.hpp"
#include "client/pack_file.hpp"
#include "formats/archive/archive.hpp"

namespace granary::client {
namespace {

namespace fs = std::filesystem;

FileStatus status_of(const Path& path) { return real_disk().status(to_text(path)); }

// The names directly in a folder, to be asked for in any case. One that cannot be read is empty.
class Folder {
 public:
  explicit Folder(Path path) : path_(std::move(path)) {
    for (FolderEntry& entry : real_disk().list(to_text(path_), false).value_or(std::vector<FolderEntry>())) {
      names_.push_back(std::move(entry.name));
    }
    std::ranges::sort(names_);
  }

  const Path& path() const { return path_; }
  const std::vector<std::string>& names() const { return names_; }

  std::optional<Path> find(std::string_view wanted, FileKind kind) const {
    for (const std::string& name : names_) {
      if (!equal_ignoring_case(name, wanted)) continue;
      if (Path path = path_ / to_path(name); status_of(path).kind == kind) return path;
    }
    return std::nullopt;
  }

  bool has_assets() const { return find("ymir work", FileKind::Folder).has_value(); }
  // A client, or one platform's cooked output: no pack holds these.
  bool is_whole_client() const {
    return find("granary.toml", FileKind::File) || find("pack", FileKind::Folder) ||
           find("granary.manifest", FileKind::File) || find("granary.archive", FileKind::File);
  }

  // Without listing them all, which would double a cook's scan: a folder with two links has no folders in it. One
  // look-up covers links, and the disks that always say two, since those ignore case.
  bool may_have_assets_one_down() const {
    std::atomic<bool> found = false;
    parallel_for(names_.size(), [&](size_t i) {
      const Path path = path_ / to_path(names_[i]);
      std::error_code ignored;
      const bool has_no_folders = fs::hard_link_count(path, ignored) == 2;
      const bool holds_assets =
          has_no_folders ? status_of(path / "ymir work").kind == FileKind::Folder : Folder(path).has_assets();
      if (holds_assets) found = true;
    });
    return found;
  }

  std::vector<Folder> subfolders() const {
    std::vector<Folder> folders;
    for (const std::string& name : names_) {
      const Path path = path_ / to_path(name);
      if (!name.starts_with('.') && status_of(path).kind == FileKind::Folder) folders.emplace_back(path);
    }
    return folders;
  }

 private:
  Path path_;
  std::vector<std::string> names_;
};

// Among pack folders, one that is itself a part of the client, as `textureset/` with the sets directly in it is.
bool is_client_folder(const Folder& folder) {
  if (folder.has_assets()) return false;
  const std::string name = to_lower(to_text(folder.path().filename()));
  if (name == "property" || name == "textureset") return !folder.find(name, FileKind::Folder);
  return name == "pack" || folder.find("setting.txt", FileKind::File);
}

std::vector<Path> pack_folders_in(const Folder& folder, const std::vector<Path>& excluded) {
  if (folder.has_assets() || !folder.may_have_assets_one_down()) return {};
  std::vector<Folder> folders = folder.subfolders();
  std::erase_if(folders, [&](const Folder& inner) {
    std::error_code ignored;
    return inner.find(".granary", FileKind::Folder) || is_client_folder(inner) ||
           std::ranges::any_of(excluded, [&](const Path& path) { return fs::equivalent(path, inner.path(), ignored); });
  });
  std::vector<Path> paths;
  if (std::ranges::none_of(folders, &Folder::has_assets)) return paths;
  for (const Folder& inner : folders) paths.push_back(inner.path());
  return paths;
}

// Gives the names of all the packs' files. Outside pack/, the common endings .index and .data mean nothing.
std::vector<std::string> add_packs(RootLayout& layout, const Folder& folder, bool is_pack_folder) {
  std::vector<std::string> names;
  for (const std::string& name : folder.names()) {
    if (!is_pack_index_name(name) && !is_pack_data_name(name)) continue;
    if (!is_pack_folder && !to_lower(extension_of(name)).starts_with(".e")) continue;
    const Path path = folder.path() / to_path(name);
    if (is_pack_index_name(name)) layout.packs.push_back(path);
    layout.versions.push_back(status_of(path).version);
    names.push_back(package_name(name));
  }
  return names;
}

Result<> sort_packs(RootLayout& layout, const std::optional<Path>& index) {
  std::vector<std::string> order;
  if (index) {
    layout.versions.push_back(status_of(*index).version);
    GRANARY_TRY(const Bytes bytes, read_file(*index));
    GRANARY_TRY(order, in_file(to_text(*index), metin2::read_pack_order(bytes)));
  }
  const auto sort = [&](std::vector<Path>& paths, bool have_extensions) {
    std::vector<std::tuple<ptrdiff_t, std::string, Path>> ranked;
    for (Path& path : paths) {
      std::string name = package_name(to_text(have_extensions ? path.stem() : path.filename()));
      const ptrdiff_t rank = std::ranges::find(order, name) - order.begin();
      ranked.emplace_back(rank, std::move(name), std::move(path));
    }
    std::ranges::sort(ranked);
    for (size_t i = 0; i < paths.size(); ++i) paths[i] = std::get<Path>(ranked[i]);
  };
  sort(layout.packs, true);
  sort(layout.pack_folders, false);
  return {};
}

std::optional<std::string> name_below(const Path& folder, const Path& path) {
  const Path relative = path.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return package_name("./" + to_text(relative));
}

// Unrelated things lie side by side in these.
bool is_common_folder(const Path& folder) {
  std::error_code ignored;
  const auto is_it = [&](const std::string& common) { return fs::equivalent(folder, to_path(common), ignored); };
  return folder == folder.root_path() || std::ranges::any_of(os::common_folders(), is_it);
}

// Where `input` stands if `pack` is one of several pack folders.
std::optional<Location> among_packs(const Path& pack, const Path& input) {
  if (is_common_folder(pack.parent_path())) return std::nullopt;
  const Folder parent(pack.parent_path());
  const std::vector<Path> packs = pack_folders_in(parent, {});
  const auto holds_assets = [](const Path& path) {
    const Folder folder(path);
    return folder.has_assets() && !folder.is_whole_client();
  };
  const bool in_pack_folder = equal_ignoring_case(to_text(parent.path().filename()), "pack");
  if (packs.size() < (in_pack_folder ? 1 : 2) || !std::ranges::contains(packs, pack)) return std::nullopt;
  if (std::ranges::none_of(packs, holds_assets)) return std::nullopt;
  Location location{.root = parent.path(), .package = *name_below(pack, input)};
  if (in_pack_folder) location.root = parent.path().parent_path();
  if (!parent.find("index", FileKind::File)) location.own_pack = pack;
  return location;
}

// Where `input` stands in a root that has no pack folders.
Location below(const Path& root, const Path& input) { return {.root = root, .package = *name_below(root, input)}; }

}  // namespace

Path normal_path(const Path& path) {
  std::error_code ignored;
  Path normal = fs::absolute(path.empty() ? "." : path, ignored);
  // After a link, `..` does not undo the part before it.
  normal =
      std::ranges::contains(normal, Path("..")) ? fs::weakly_canonical(normal, ignored) : normal.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::optional<std::string> RootLayout::package_of(const Path& path) const {
  for (const Path& folder : pack_folders) {
    if (auto name = name_below(folder, path)) return name;
  }
  if (std::ranges::contains(hidden_folders, path)) return "";
  return name_below(root, path);
}

RootSummary summarise(const RootLayout& layout) {
  const auto summary = [&](std::string word, std::string description) {
    return RootSummary{.path = layout.root, .layout = std::move(word), .description = std::move(description)};
  };
  if (!layout.archive.empty()) return summary("archive", "a cook's archive");
  if (!layout.pack_folders.empty()) return summary("pack-folders", count_of(layout.pack_folders.size(), "pack folder"));
  if (Folder(layout.root).has_assets()) return summary("merged", "a merged tree");
  if (!layout.packs.empty()) return summary("packs", count_of(layout.packs.size(), "pack"));
  return summary("plain", "a plain folder of files");
}

bool is_archive(const Path& path) {
  return to_text(path.extension()) == archive::kExtension && status_of(path).kind == FileKind::File;
}

Result<RootLayout> read_layout(const Path& root, const std::vector<Path>& excluded) {
  if (is_archive(root)) {
    return RootLayout{.root = normal_path(root), .archive = normal_path(root), .versions = {status_of(root).version}};
  }
  const FileKind kind = status_of(root).kind;
  if (kind == FileKind::Absent) return Failure(error(kFileNotFound, "there is no such folder").in(to_text(root)));
  if (kind != FileKind::Folder) return Failure(error(kFileUnreadable, "it is not a folder").in(to_text(root)));
  GRANARY_CHECK(real_disk().list(to_text(root), false));

  RootLayout layout{.root = normal_path(root)};
  const Folder top(layout.root);
  layout.pack_folders = pack_folders_in(top, excluded);
  layout.hidden_folders = layout.pack_folders;
  layout.hidden_files = add_packs(layout, top, false);
  std::optional<Path> index;
  if (!layout.packs.empty() || !layout.pack_folders.empty()) index = top.find("index", FileKind::File);
  if (index) layout.hidden_files.emplace_back("index");

  if (const std::optional<Path> path = top.find("granary.archive", FileKind::File)) {
    layout.archive = *path;
    layout.hidden_files.emplace_back("granary.archive");
    layout.versions.push_back(status_of(*path).version);
  }
  if (const std::optional<Path> path = top.find("pack", FileKind::Folder)) {
    const Folder pack(*path);
    const std::vector<Path> folders = pack_folders_in(pack, excluded);
    layout.pack_folders.insert(layout.pack_folders.end(), folders.begin(), folders.end());
    if (!add_packs(layout, pack, true).empty() || !folders.empty()) layout.hidden_folders.push_back(*path);
    if (auto inner = pack.find("index", FileKind::File)) index = std::move(inner);
  }
  GRANARY_CHECK(sort_packs(layout, index));
  return layout;
}

Location find_root(const Path& input) {
  const Path path = normal_path(input);
  const bool is_folder = status_of(path).kind == FileKind::Folder || is_archive(path);
  const Path own = is_folder ? path : path.parent_path();
  for (Path above = own;; above = above.parent_path()) {
    if (is_archive(above)) return below(above, path);
    const Folder folder(above);
    if (folder.is_whole_client()) {
      const Result<RootLayout> layout = read_layout(above);
      if (!layout) return below(above, path);
      return {.root = above, .package = *layout->package_of(path)};
    }
    if (folder.has_assets()) return among_packs(above, path).value_or(below(above, path));
    if (above == above.parent_path()) break;
  }
  // Player scripts and maps lie in packs that have no `ymir work/`: root/msm/x.msm, season1/season1/metin2_map_x.
  const bool is_map = is_folder && Folder(own).find("setting.txt", FileKind::File);
  if (is_map || equal_ignoring_case(to_text(path.extension()), ".msm")) {
    const Path nearest = is_map ? own.parent_path() : own;
    for (const Path& pack : {nearest, nearest.parent_path()}) {
      if (auto location = among_packs(pack, path)) return *location;
    }
  }
  return below(own, path);
}

}  // namespace granary::client
