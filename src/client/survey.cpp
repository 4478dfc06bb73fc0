// Finds out how a root keeps its files.

#include <algorithm>
#include <set>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/game_names.hpp"
#include "client/pack_file.hpp"
#include "client/root_layout.hpp"
#include "client/sampling.hpp"

namespace granary::client {
namespace {

// The search for a client ends so many folders down, or after so many have been opened.
constexpr size_t kMaxDepth = 8;
constexpr size_t kMaxFolders = 20'000;

// What a subfolder of a client is.
enum class Role : uint8_t {
  Loose,   // It keeps its name, as property/ and a map do.
  Assets,  // It belongs in `ymir work/`.
  Pack,    // Its own name is no part of its files' names.
};

// Why a folder's subfolders have roles.
enum class Sign : uint8_t {
  None,
  Packs,        // Files of packs lie beside them.
  PackFolders,  // One holds assets, or the folder is a client's pack/.
  NoPrefix,     // The folder stands for `ymir work/`.
};

// Outside pack/, the common endings .index and .data mean nothing.
bool is_pack_file_name(std::string_view name, bool in_pack) {
  if (is_unsupported_pack_name(name)) return true;
  if (!is_pack_index_name(name) && !is_pack_data_name(name)) return false;
  return in_pack || to_lower(extension_of(name)).starts_with(".e");
}

bool has_pack_files(const DiskFolder& folder, bool in_pack) {
  return std::ranges::any_of(folder.names(), [&](const std::string& name) { return is_pack_file_name(name, in_pack); });
}

// Packers leave these in pack/.
bool is_packers_file(std::string_view name) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {".bat", ".cfg", ".db", ".dll", ".exe", ".ini", ".json", ".log", ".lua", ".md", ".sh", ".txt", ".xml"});
  return name == "index" || name.starts_with('.') || std::ranges::contains(kEndings, extension_of(name));
}

// For a folder with one of the game's names: whether it is the pack of that name, as in icon/icon/ and PC/pc/.
bool repeats_its_name(const DiskFolder& folder) {
  if (!folder.folder(folder.name())) return false;
  // Mods have an effect/effect/ beside effect/hit/.
  const auto is_the_games = [](const Path& inner) {
    return is_asset_folder_name(name_of(inner)) || is_client_folder_name(name_of(inner));
  };
  return is_client_folder_name(folder.name()) || std::ranges::all_of(folder.subfolders(), is_the_games);
}

bool holds_maps(const DiskFolder& folder) {
  return std::ranges::any_of(folder.subfolders(), [](const Path& inner) { return DiskFolder(inner).is_map(); });
}

// Nothing in it is looked at for signs of a client.
bool is_part_of_client(const DiskFolder& folder) {
  return !folder.has_assets() && (is_client_folder_name(folder.name()) || folder.is_map());
}

class Survey {
 public:
  Survey(RootLayout& layout, const std::vector<Path>& excluded) : layout_(layout), excluded_(excluded) {}

  Result<> run(const DiskFolder& top) {
    GRANARY_CHECK(add(top, {}));
    for (const std::vector<Mount>* mounts : {&layout_.loose, &layout_.unpacked}) {
      for (const Mount& mount : *mounts) layout_.packages.emplace(mount.folder, package_name(mount.prefix));
    }
    std::ranges::sort(layout_.pack_folders);
    sort_by_index(layout_.unpacked, [](const Mount& mount) { return name_of(mount.pack); });
    const auto name_of_pack = [](const PackPlace& pack) { return name_of(pack.index.stem()); };
    sort_by_index(layout_.packs, name_of_pack);
    for (PackPlace& pack : layout_.packs) {
      const std::string name = name_of_pack(pack);
      pack.is_stray = !layout_.index.empty() && name != "root" && !ranks_.contains(name);
    }
    return {};
  }

 private:
  // Mounts a folder whose own name is no part of its files' names. `pack` is the pack folder that it is, or is in.
  Result<> add(const DiskFolder& folder, const Path& pack) {
    std::vector<Mount>& mounts = mounts_of(pack);
    const size_t place = mounts.size();
    mounts.emplace_back();
    Mount mount{.folder = folder.path(), .pack = pack};
    above_.push_back(status_of(folder.path()).identity);
    GRANARY_CHECK(divide(folder, mount));
    above_.pop_back();
    mounts[place] = std::move(mount);
    return {};
  }

  // Hides from `mount` all that has a place of its own.
  Result<> divide(const DiskFolder& folder, Mount& mount) {
    const bool is_pack = folder.path() == mount.pack;
    const std::optional<DiskFolder> packs = is_pack ? std::nullopt : packs_of(folder);
    const std::vector<DiskFolder> branches = folder.has_assets() ? std::vector<DiskFolder>() : branches_of(folder);
    const Sign sign = is_pack ? sign_of_pack(folder, branches) : sign_of(folder, branches);
    if (packs) {
      mount.hidden_folders.push_back(packs->path());
      GRANARY_CHECK(add_pack_folder(*packs));
    }
    if (!is_pack) mount.hidden_files = add_pack_files(folder, false);
    if (!is_pack && (sign != Sign::None || !mount.hidden_files.empty()) && folder.file("index")) {
      GRANARY_CHECK(read_index(folder));
      mount.hidden_files.emplace_back("index");
    }
    if (sign != Sign::None) return add_subfolders(folder, sign, mount);
    if (packs || layout_.reach == Reach::Near) return {};

    for (const DiskFolder& client : clients_among(branches)) {
      layout_.is_nested = true;
      mount.hidden_folders.push_back(client.path());
      GRANARY_CHECK(add(client, {}));
    }
    return {};
  }

  Result<> add_subfolders(const DiskFolder& folder, Sign sign, Mount& mount) {
    for (const DiskFolder& inner : subfolders_of(folder)) {
      const Role role = role_of(inner, sign);
      if (role == Role::Loose) continue;
      mount.hidden_folders.push_back(inner.path());
      if (role == Role::Assets) add_assets(inner, mount.pack);
      if (role == Role::Pack) GRANARY_CHECK(add_unpacked(inner));
    }
    return {};
  }

  // All in a client's pack/ is a pack, whatever it lacks.
  Result<> add_pack_folder(const DiskFolder& folder) {
    layout_.packages.emplace(folder.path(), "");
    GRANARY_CHECK(read_index(folder));
    add_pack_files(folder, true);
    for (const DiskFolder& inner : subfolders_of(folder)) {
      const Role role = role_of(inner, Sign::PackFolders);
      if (role == Role::Pack) {
        GRANARY_CHECK(add_unpacked(inner));
        continue;
      }
      layout_.pack_folders.push_back(inner.path());
      if (role == Role::Assets) {
        add_assets(inner, inner.path());
      } else {
        layout_.unpacked.push_back(
            {.folder = inner.path(), .prefix = to_text(inner.path().filename()), .pack = inner.path()});
      }
    }
    return {};
  }

  Result<> add_unpacked(const DiskFolder& folder) {
    layout_.pack_folders.push_back(folder.path());
    return add(folder, folder.path());
  }

  void add_assets(const DiskFolder& folder, const Path& pack) {
    layout_.lacks_prefix = true;
    mounts_of(pack).push_back(
        {.folder = folder.path(), .prefix = join_name(kAssetRoot, to_text(folder.path().filename())), .pack = pack});
  }

  std::vector<Mount>& mounts_of(const Path& pack) { return pack.empty() ? layout_.loose : layout_.unpacked; }

  Role role_of(const DiskFolder& folder, Sign sign) const {
    const std::string name = folder.name();
    if (folder.has_assets()) return Role::Pack;
    if (name == "pack" || folder.is_map()) return Role::Loose;
    if (is_client_folder_name(name)) return repeats_its_name(folder) ? Role::Pack : Role::Loose;
    if (is_asset_folder_name(name)) return repeats_its_name(folder) ? Role::Pack : Role::Assets;
    if (sign == Sign::PackFolders || ranks_.contains(name)) return Role::Pack;
    if (sign == Sign::Packs) return folder.looks_like_pack() ? Role::Pack : Role::Loose;
    if (name != "root" && names_itself_as_asset(folder)) return Role::Assets;
    if (folder.looks_like_pack()) return Role::Pack;
    return holds_art(folder) && !holds_maps(folder) ? Role::Assets : Role::Loose;
  }

  static bool holds_assets(const DiskFolder& folder) {
    return folder.has_assets() || (!is_part_of_client(folder) && stands_for_assets(folder));
  }

  static Sign sign_of(const DiskFolder& folder, const std::vector<DiskFolder>& branches) {
    if (folder.has_assets()) return Sign::None;
    // In a folder of packs, a pack's item/ must not pass for the one that belongs in `ymir work/`.
    const auto is_named_pack = [](const DiskFolder& inner) {
      return is_asset_folder_name(inner.name()) && (inner.has_assets() || repeats_its_name(inner));
    };
    const bool has_named_pack = std::ranges::any_of(branches, is_named_pack);
    if (!has_named_pack && stands_for_assets(folder)) return Sign::NoPrefix;
    if (std::ranges::any_of(branches, holds_assets)) return Sign::PackFolders;
    if (has_named_pack && stands_for_assets(folder)) return Sign::PackFolders;
    if (!has_pack_files(folder, false)) return Sign::None;
    return folder.name() == "pack" ? Sign::PackFolders : Sign::Packs;
  }

  // Within a pack the names are proof enough, since a pack of textures names no file.
  Sign sign_of_pack(const DiskFolder& folder, const std::vector<DiskFolder>& branches) {
    if (folder.has_assets() || above_.size() > kMaxDepth || folders_left_ == 0) return Sign::None;
    if (folder.has_asset_folder()) return Sign::NoPrefix;
    if (layout_.reach == Reach::Near || std::ranges::none_of(branches, holds_assets)) return Sign::None;
    layout_.is_nested = true;
    return Sign::PackFolders;
  }

  // The folder's pack/, if that holds packs.
  std::optional<DiskFolder> packs_of(const DiskFolder& folder) {
    const std::optional<Path> path = folder.folder("pack");
    if (!path) return std::nullopt;
    DiskFolder packs(*path);
    if (has_pack_files(packs, true) || packs.file("index") || packs.folder("root")) return packs;
    if (packs.has_assets() || sign_of(packs, branches_of(packs)) == Sign::None) return std::nullopt;
    return packs;
  }

  // The topmost folders that are clients. Several whole ones cannot be read as one, and give none.
  std::vector<DiskFolder> clients_among(const std::vector<DiskFolder>& branches) {
    std::vector<DiskFolder> clients;
    size_t whole = 0;
    const std::function<void(const DiskFolder&)> search = [&](const DiskFolder& folder) {
      if (is_part_of_client(folder) || above_.size() > kMaxDepth || folders_left_ == 0) return;
      above_.push_back(status_of(folder.path()).identity);
      const std::vector<DiskFolder> inner = branches_of(folder);
      if (packs_of(folder) || sign_of(folder, inner) != Sign::None) {
        clients.push_back(folder);
        whole += folder.is_whole_client() ? 1 : std::ranges::count_if(inner, &DiskFolder::is_whole_client);
      } else {
        std::ranges::for_each(inner, search);
      }
      above_.pop_back();
    };
    std::ranges::for_each(branches, search);
    if (whole > 1) clients.clear();
    return clients;
  }

  // Outputs are left out, and so are links that lead back up.
  std::vector<DiskFolder> open_all(const std::vector<Path>& paths) {
    folders_left_ -= std::min(folders_left_, paths.size());
    std::vector<DiskFolder> folders;
    for (const Path& path : paths) {
      const uint64_t identity = status_of(path).identity;
      const auto is_it = [&](const Path& excluded) { return status_of(excluded).identity == identity; };
      if (std::ranges::contains(above_, identity) || std::ranges::any_of(excluded_, is_it)) continue;
      if (DiskFolder folder(path); !folder.folder(".granary")) folders.push_back(std::move(folder));
    }
    return folders;
  }

  std::vector<DiskFolder> subfolders_of(const DiskFolder& folder) { return open_all(folder.subfolders()); }

  // The subfolders that may have folders in them. Listing them all would double a cook's scan. One look-up covers
  // links, and the disks whose hint is wrong, since those ignore case.
  std::vector<DiskFolder> branches_of(const DiskFolder& folder) {
    std::vector<Path> paths = folder.subfolders();
    parallel_for(paths.size(), [&](size_t i) {
      const bool is_leaf = seems_to_lack_subfolders(paths[i]);
      if (is_leaf && status_of(paths[i] / kAssetRoot).kind != FileKind::Folder) paths[i].clear();
    });
    std::erase_if(paths, [](const Path& path) { return path.empty(); });
    return open_all(paths);
  }

  // Gives the names of all the packs' files.
  std::vector<std::string> add_pack_files(const DiskFolder& folder, bool in_pack) {
    std::vector<std::string> names;
    for (const std::string& name : folder.names()) {
      const bool is_pack = is_pack_file_name(name, in_pack);
      if (!is_pack && (!in_pack || is_packers_file(to_lower(name)))) continue;
      const Path path = folder.path() / to_path(name);
      const FileStatus status = status_of(path);
      if (status.kind == FileKind::Folder) continue;
      layout_.versions.push_back(status.version);
      names.push_back(package_name(name));
      if (Result<std::string> partner = other_half_of_pack(path); !partner) {
        const std::string label = to_text(path.lexically_relative(layout_.root));
        layout_.passed_over.push_back(std::move(partner.error()).as(Severity::Warning).in(label));
      } else if (is_pack_index_name(name)) {
        layout_.packs.push_back({.index = path});
      }
    }
    return names;
  }

  Result<> read_index(const DiskFolder& folder) {
    const std::optional<Path> index = folder.file("index");
    if (!index) return {};
    if (layout_.index.empty()) layout_.index = *index;
    layout_.versions.push_back(status_of(*index).version);
    GRANARY_TRY(const Bytes bytes, read_file(*index));
    GRANARY_TRY(const std::vector<std::string> order, in_file(to_text(*index), metin2::read_pack_order(bytes)));
    for (const std::string& name : order) ranks_.emplace(name, ranks_.size());
    return {};
  }

  template <class T, class NameOf>
  void sort_by_index(std::vector<T>& items, NameOf name_of_item) const {
    std::multimap<std::pair<size_t, std::string>, T> ranked;
    for (T& item : items) {
      std::string name = name_of_item(item);
      const auto listed = ranks_.find(name);
      const size_t rank = listed != ranks_.end() ? listed->second : ranks_.size();
      ranked.emplace(std::pair(rank, std::move(name)), std::move(item));
    }
    items.clear();
    for (auto& [key, item] : ranked) items.push_back(std::move(item));
  }

  RootLayout& layout_;
  const std::vector<Path>& excluded_;
  std::map<std::string, size_t> ranks_;  // Each pack's place in the Index.
  std::vector<uint64_t> above_;          // The identities of the folders on the way down.
  size_t folders_left_ = kMaxFolders;
};

}  // namespace

Result<RootLayout> read_layout(const Path& root, const std::vector<Path>& excluded, Reach reach) {
  RootLayout layout{.root = normal_path(root), .reach = reach};
  const FileStatus status = status_of(root);
  if (is_archive(root)) {
    layout.archive = layout.root;
    layout.versions = {status.version};
    return layout;
  }
  if (status.kind == FileKind::Absent) {
    return Failure(error(kFileNotFound, "there is no such folder").in(to_text(root)));
  }
  if (status.kind != FileKind::Folder) return Failure(error(kFileUnreadable, "it is not a folder").in(to_text(root)));
  GRANARY_CHECK(real_disk().list(to_text(root), false));

  const DiskFolder top(layout.root);
  layout.has_assets = top.has_assets();
  GRANARY_CHECK(Survey(layout, excluded).run(top));
  if (const std::optional<Path> path = top.file("granary.archive")) {
    layout.archive = *path;
    layout.loose.front().hidden_files.emplace_back("granary.archive");
    layout.versions.push_back(status_of(*path).version);
  }
  return layout;
}

}  // namespace granary::client
