#include "client/locator.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/layers.hpp"
#include "client/root_finder.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::client {
namespace {

// A client in which one name means one file of the disk, whatever else holds that name.
class PinnedFile final : public FileSource {
 public:
  PinnedFile(std::shared_ptr<const FileSource> rest, std::string name, std::string path)
      : rest_(std::move(rest)), name_(std::move(name)), path_(std::move(path)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    return rest_->list(folder, problems);
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    if (name != name_) return rest_->version(name);
    const FileStatus status = real_disk().status(path_);
    return status.kind == FileKind::Absent ? std::nullopt : std::optional(status.version);
  }

  Result<Bytes> read(std::string_view name) const override {
    if (name != name_) return rest_->read(name);
    Result<Bytes> bytes = real_disk().read(path_);
    if (!bytes) bytes.error().file = name_;
    return bytes;
  }

  std::string origin(std::string_view name) const override { return name == name_ ? path_ : rest_->origin(name); }
  Provenance provenance(std::string_view name) const override { return rest_->provenance(name); }

 private:
  std::shared_ptr<const FileSource> rest_;
  std::string name_;
  std::string path_;
};

// The same for a folder: what its own root holds there comes first, and is all that the folder lists.
class PinnedFolder final : public FileSource {
 public:
  PinnedFolder(std::shared_ptr<const FileSource> rest, std::string name, std::shared_ptr<const FileSource> own)
      : rest_(std::move(rest)), name_(std::move(name)), own_(std::move(own)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    const FileSource& lister = folder == name_ ? *own_ : *rest_;
    return lister.list(folder, problems);
  }

  std::optional<FileVersion> version(std::string_view name) const override { return holder(name).version(name); }
  Result<Bytes> read(std::string_view name) const override { return holder(name).read(name); }
  std::string origin(std::string_view name) const override { return holder(name).origin(name); }
  Provenance provenance(std::string_view name) const override { return holder(name).provenance(name); }

 private:
  const FileSource& holder(std::string_view name) const {
    return name.starts_with(join_name(name_, "")) && own_->contains(name) ? *own_ : *rest_;
  }

  std::shared_ptr<const FileSource> rest_;
  std::string name_;
  std::shared_ptr<const FileSource> own_;
};

using Clients = std::vector<std::shared_ptr<const Client>>;

// Clients that are open already, of which the first to hold a name wins.
class Chain final : public FileSource {
 public:
  explicit Chain(Clients clients) : clients_(std::move(clients)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    std::vector<std::vector<FileEntry>> listings;
    for (const auto& client : clients_) {
      GRANARY_TRY(listings.emplace_back(), client->list(folder, problems));
    }
    return merge_listings(std::move(listings));
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    for (const auto& client : clients_) {
      if (const auto found = client->version(name)) return found;
    }
    return std::nullopt;
  }

  Result<Bytes> read(std::string_view name) const override { return holder(name).read(name); }
  std::string origin(std::string_view name) const override { return holder(name).origin(name); }
  Provenance provenance(std::string_view name) const override { return holder(name).provenance(name); }

 private:
  // Failing that, one that can say why the name is locked.
  const Client& holder(std::string_view name) const {
    auto found = std::ranges::find_if(clients_, [&](const auto& client) { return client->contains(name); });
    if (found != clients_.end()) return **found;
    found = std::ranges::find_if(clients_, [&](const auto& client) { return client->is_locked(name); });
    return found != clients_.end() ? **found : *clients_.front();
  }

  Clients clients_;
};

std::shared_ptr<const FileSource> chain_of(Clients clients) {
  if (clients.size() == 1) return clients[0];
  return std::make_shared<Chain>(std::move(clients));
}

// A pack that cannot be read fails only the inputs in it. A client has hundreds, so those that lack a key share a line.
void report_briefly(Diagnostics found, Diagnostics& problems) {
  const auto lacks_key = [](const Diagnostic& problem) { return problem.is(metin2::kPackNoKey); };
  std::vector<std::string> locked;
  for (const Diagnostic& problem : found) {
    if (lacks_key(problem)) locked.emplace_back(file_name_of(problem.file));
  }
  if (locked.size() > 1) {
    std::erase_if(found, lacks_key);
    found.push_back(
        warning(metin2::kPackNoKey, "{} packs need a key that was not given: {}", locked.size(), join(locked, ", ")));
  }
  for (Diagnostic& problem : found) problems.push_back(std::move(problem).as(Severity::Warning));
}

FileKind kind_of(const Path& path) { return is_archive(path) ? FileKind::Folder : status_of(path).kind; }

bool has_files_below(const FileSource& files, std::string_view folder) {
  Diagnostics ignored;
  const Result<std::vector<FileEntry>> entries = files.list(folder, ignored);
  return entries && !entries->empty();
}

}  // namespace

struct Locator::State {
  // Where an input stands, and whether that is in one of the roots that were given.
  struct Place {
    Location location;
    bool is_given = false;
  };

  Result<> read_given_roots() {
    while (given.size() < options.roots.size()) {
      GRANARY_TRY(RootLayout layout, read_layout(options.roots[given.size()], options.excluded));
      given.push_back(std::make_shared<const RootLayout>(std::move(layout)));
    }
    return {};
  }

  Result<Place> find_place(const Path& path) {
    for (const auto& layout : given) {
      const Path within = real_path(path).lexically_relative(real_path(layout->root));
      for (const Path& spelling : {path, normal_path(layout->root / within)}) {
        if (layout->package_of(spelling)) return Place{.location = location_in(layout, spelling), .is_given = true};
      }
    }
    GRANARY_TRY(Location location, finder.find(path));
    return Place{.location = std::move(location)};
  }

  // Files of one kind in one folder have one root, which a batch need find only once.
  Result<Place> place_of(const Path& path, FileKind kind) {
    if (kind == FileKind::Folder) return find_place(path);
    const std::pair key(path.parent_path(), path.extension());
    auto known = places.find(key);
    if (known == places.end()) {
      GRANARY_TRY(Place place, find_place(path));
      known = places.emplace(key, std::move(place)).first;
    }
    Place place = known->second;
    std::string& package = place.location.package;
    package = join_name(folder_of(package), name_of(path));
    return place;
  }

  Result<std::shared_ptr<const Client>> client_of(const RootLayout& layout) {
    if (const auto known = clients.find(layout.root); known != clients.end()) return known->second;
    Diagnostics found;
    GRANARY_TRY(auto client, open_root(layout, options, found));
    if (options.on_root) options.on_root(summarise(layout));
    report_briefly(std::move(found), pack_problems);
    return clients[layout.root] = std::move(client);
  }

  // The pack folder of a location, alone.
  Result<std::shared_ptr<const Client>> pack_of(const Location& location) {
    if (const auto known = packs.find(location.pack_folder); known != packs.end()) return known->second;
    Diagnostics none;
    GRANARY_TRY(auto pack, open_root(location.layout->only(location.pack_folder), options, none));
    return packs[location.pack_folder] = std::move(pack);
  }

  static bool prefers_own_pack(const Place& place) {
    return !place.is_given && !place.location.pack_folder.empty() && place.location.layout->index.empty();
  }

  // In the order of the search.
  Result<Clients> clients_of(const Place& place) {
    Clients all;
    for (const auto& layout : given) {
      GRANARY_TRY(all.emplace_back(), client_of(*layout));
    }
    if (prefers_own_pack(place)) {
      GRANARY_TRY(all.emplace_back(), pack_of(place.location));
    }
    if (!place.is_given) {
      GRANARY_TRY(all.emplace_back(), client_of(*place.location.layout));
    }
    return all;
  }

  Result<Input> pin(const Place& place, const Path& path, FileKind kind) {
    const auto& [layout, package, pack_folder] = place.location;
    GRANARY_TRY(const Clients all, clients_of(place));
    std::shared_ptr<const FileSource> files = chain_of(all);
    if (kind != FileKind::Folder) {
      files = std::make_shared<PinnedFile>(std::move(files), package, to_text(path));
    } else if (const bool in_pack = prefers_own_pack(place) || path == pack_folder; in_pack || all.size() > 1) {
      GRANARY_TRY(auto own, in_pack ? pack_of(place.location) : client_of(*layout));
      files = std::make_shared<PinnedFolder>(std::move(files), package, std::move(own));
    }
    return Input{
        .files = std::move(files), .package = package, .is_folder = kind == FileKind::Folder, .root = layout->root};
  }

  // For a name that is not on the disk. Nothing if the client does not hold it either.
  Result<std::optional<Input>> find_within(const Place& place) {
    const std::string& package = place.location.package;
    if (package.empty() || !is_safe_name(package)) return std::nullopt;
    GRANARY_TRY(const Clients all, clients_of(place));
    const std::shared_ptr<const FileSource> files = chain_of(all);
    const bool is_file = files->contains(package);
    if (!is_file && std::ranges::any_of(all, [&](const auto& client) { return client->is_locked(package); })) {
      GRANARY_CHECK(files->read(package));
    }
    if (!is_file && !has_files_below(*files, package)) return std::nullopt;
    return Input{.files = files, .package = package, .is_folder = !is_file, .root = place.location.layout->root};
  }

  Result<Input> find_absent(const Path& path, const Path& whole) {
    std::vector<Place> candidates;
    if (!given.empty()) {
      candidates.push_back(
          {.location = {.layout = given[0], .package = package_name(to_text(path))}, .is_given = true});
    }
    if (Result<Place> place = place_of(whole, FileKind::Absent)) candidates.push_back(std::move(*place));
    for (const Place& candidate : candidates) {
      GRANARY_TRY(std::optional<Input> input, find_within(candidate));
      if (input) return std::move(*input);
    }
    for (Location& location : finder.find_above_absent(whole)) {
      GRANARY_TRY(std::optional<Input> input, find_within({.location = std::move(location)}));
      if (input) return std::move(*input);
    }
    return Failure(error(kFileNotFound, "there is no such file").in(to_text(path)));
  }

  Result<Input> find(const Path& path) {
    const Path whole = normal_path(path);
    const FileKind kind = kind_of(whole);
    const std::scoped_lock lock(mutex);
    GRANARY_CHECK(read_given_roots());
    if (kind == FileKind::Absent) return find_absent(path, whole);
    GRANARY_TRY(const Place place, place_of(whole, kind));
    return pin(place, whole, kind);
  }

  ClientOptions options;
  std::mutex mutex;
  RootFinder finder{options.excluded};
  std::vector<std::shared_ptr<const RootLayout>> given;
  std::map<std::pair<Path, Path>, Place> places;
  std::map<Path, std::shared_ptr<const Client>> clients;  // By root.
  std::map<Path, std::shared_ptr<const Client>> packs;    // By pack folder.
  Diagnostics pack_problems;                              // Those not yet told.
};

Locator::Locator(ClientOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Locator::~Locator() = default;

Result<Input> Locator::locate(const Path& path, Diagnostics& problems) {
  Result<Input> input = state_->find(path);
  if (!input) {
    if (input.error().is(kFileNotFound)) mention_packs(problems);
    return input;
  }
  input->path = path;
  input->name = repair_file_name(to_text(normal_path(path).filename()));
  return input;
}

Result<Input> Locator::locate_below(const Input& folder, const std::string& package, Diagnostics& problems) {
  GRANARY_TRY(Input input, locate(path_of(folder, package), problems));
  input.name = package.substr(join_name(folder.package, "").size());
  input.is_listed = true;
  return input;
}

void Locator::mention_packs(Diagnostics& problems) {
  const std::scoped_lock lock(state_->mutex);
  append(problems, std::exchange(state_->pack_problems, {}), {});
}

void Locator::refresh() {
  const std::scoped_lock lock(state_->mutex);
  state_->finder = RootFinder(state_->options.excluded);
  state_->given.clear();
  state_->places.clear();
  const size_t stale = std::erase_if(state_->clients, [](const auto& entry) { return entry.second->is_stale(); });
  if (stale != 0) state_->packs.clear();
  for (const auto* open : {&state_->clients, &state_->packs}) {
    for (const auto& [path, client] : *open) client->forget_places();
  }
}

Path path_of(const Input& near, const std::string& package) {
  // Packages are in lower case, and files need not be.
  const std::string origin = near.files->origin(package);
  const bool is_loose = file_name_of(package_name(origin)) == file_name_of(package) && is_file_on_disk(to_path(origin));
  return is_loose ? to_path(origin) : near.root / to_path(package);
}

bool is_file_on_disk(const Path& path) { return status_of(path).kind == FileKind::File; }

}  // namespace granary::client
