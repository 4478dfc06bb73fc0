#include "tasks/game_cook.hpp"

#include <algorithm>
#include <set>

#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "client/keys.hpp"
#include "client/pack_file.hpp"
#include "client/root_layout.hpp"
#include "platforms/game/writer.hpp"

namespace granary::tasks {
namespace {

// A pack, or a folder that stands for one.
struct Place {
  std::string name;
  Path index;
  std::shared_ptr<const client::Client> folder;
};

struct Places {
  std::vector<Place> packs;  // In the order of the search.
  Path order;                // The first root's pack/Index.
};

Result<Places> find_places(const client::ClientOptions& options) {
  Places places;
  std::set<Path> seen;
  for (const Path& root : options.roots) {
    GRANARY_TRY(const client::RootLayout layout, client::read_layout(root, options.excluded));
    if (places.order.empty()) places.order = layout.index;
    for (const client::Mount& mount : layout.unpacked) {
      if (!seen.insert(mount.pack).second) continue;
      Diagnostics none;
      GRANARY_TRY(auto folder, client::open_root(layout.only(mount.pack), {.excluded = options.excluded}, none));
      places.packs.push_back({.name = to_text(mount.pack.filename()), .folder = std::move(folder)});
    }
    for (const client::PackPlace& pack : layout.packs) {
      if (!seen.insert(pack.index).second) continue;
      places.packs.push_back({.name = to_text(pack.index.stem()), .index = pack.index});
    }
  }
  return places;
}

// The start of an entry that is wrapped with LZO; empty if there is none.
Bytes first_wrapper(const game::SourcePack& pack) {
  const auto entry = std::ranges::find_if(pack.entries, [](const metin2::PackEntry& one) {
    return one.storage == metin2::Storage::Compressed || one.storage == metin2::Storage::Encrypted;
  });
  const auto data = real_disk().open(pack.data_path, OpenMode::Read);
  if (entry == pack.entries.end() || !data) return {};
  return (*data)->read_exactly(entry->offset, metin2::kKeyProbeSize).value_or(Bytes{});
}

// Nothing for half a pair. The client has reported whatever is wrong here.
std::optional<game::SourcePack> describe_pair(const Place& place, const metin2::PackKeys& keys) {
  const Result<std::string> data_path = client::other_half_of_pack(place.index);
  if (!data_path) return std::nullopt;
  game::SourcePack pack{.name = place.name, .index_path = to_text(place.index), .data_path = *data_path};
  const FileVersion index = real_disk().status(pack.index_path).version;
  const FileVersion data = real_disk().status(pack.data_path).version;
  pack.version = {.token = hash_bytes(memory_of(std::array{index.token, data.token})).low,
                  .changed_ns = std::max(index.changed_ns, data.changed_ns)};

  const Result<client::PackFile> file = client::PackFile::open(place.index, keys);
  pack.sealed = !file;
  if (!file && !file.error().unsupported) return pack;
  if (file) pack.entries.assign_range(file->entries());
  const auto is_locked = [&](const metin2::PackEntry& entry) { return entry.needs_key() && file->is_locked(entry); };
  pack.data_key_fits = file && std::ranges::none_of(pack.entries, is_locked);
  const Bytes index_bytes = read_file(place.index).value_or(Bytes{});
  pack.is_index_encrypted = !metin2::read_pack_index(index_bytes, {});
  pack.magics = metin2::read_pack_magics(index_bytes, first_wrapper(pack), keys);
  return pack;
}

void find_hidden_files(std::span<game::SourcePack> packs) {
  const auto is_folder = [](const game::SourcePack& pack) { return pack.folder != nullptr; };
  while (!packs.empty() && !is_folder(packs.back())) packs = packs.first(packs.size() - 1);
  if (packs.size() < 2) return;
  const int64_t now = real_disk().now_ns();
  std::set<std::string> seen;
  for (game::SourcePack& pack : packs) {
    for (const metin2::PackEntry& entry : pack.entries) seen.insert(package_name(entry.path));
    if (!is_folder(pack)) continue;
    Diagnostics ignored;
    for (FileEntry& file : pack.folder->list("", ignored).value_or(std::vector<FileEntry>())) {
      if (seen.insert(file.name).second) continue;
      // It could change again and keep this version, so it must not look the same to the next cook.
      if (!is_settled(file.version, now)) file.version.token = now;
      pack.hidden.push_back(std::move(file));
    }
  }
}

game::SourcePacks describe_packs(const Places& places, const metin2::PackKeys& keys) {
  std::vector<std::optional<game::SourcePack>> found(places.packs.size());
  parallel_for(found.size(), [&](size_t i) {
    const Place& place = places.packs[i];
    if (place.folder) {
      place.folder->forget_places();
      found[i] = game::SourcePack{.name = place.name, .folder = place.folder.get()};
    } else {
      found[i] = describe_pair(place, keys);
    }
  });
  game::SourcePacks source;
  for (std::optional<game::SourcePack>& pack : found) {
    if (pack) source.packs.push_back(std::move(*pack));
  }
  find_hidden_files(source.packs);
  if (!places.order.empty()) source.order = as_text(read_file(places.order).value_or(Bytes{}));
  return source;
}

}  // namespace

Result<> add_pack_writer(cook::Project& project, const client::ClientOptions& options) {
  const auto platform = std::ranges::find(project.platforms, game::kPlatformName, &cook::Platform::name);
  if (platform == project.platforms.end()) return {};
  GRANARY_TRY(const client::Keys all_keys, client::keys_for(options));
  const metin2::PackKeys& keys = all_keys.packs;
  GRANARY_TRY(const Places places, find_places(options));
  platform->writer = std::make_shared<cook::WriterKind>(
      game::pack_writer({.source = [places, keys] { return describe_packs(places, keys); },
                         .keys = keys,
                         .config = project.config,
                         .state_folder = project.state_folder()}));
  return {};
}

}  // namespace granary::tasks
