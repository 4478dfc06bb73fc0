#include "client/locator.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/root_layout.hpp"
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
    return (folder == name_ ? own_ : rest_)->list(folder, problems);
  }

  std::optional<FileVersion> version(std::string_view name) const override { return holder(name).version(name); }
  Result<Bytes> read(std::string_view name) const override { return holder(name).read(name); }
  std::string origin(std::string_view name) const override { return holder(name).origin(name); }

 private:
  const FileSource& holder(std::string_view name) const {
    return name.starts_with(join_name(name_, "")) && own_->contains(name) ? *own_ : *rest_;
  }

  std::shared_ptr<const FileSource> rest_;
  std::string name_;
  std::shared_ptr<const FileSource> own_;
};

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

FileKind kind_of(const Path& path) {
  return is_archive(path) ? FileKind::Folder : real_disk().status(to_text(path)).kind;
}

bool has_files_below(const FileSource& files, std::string_view folder) {
  Diagnostics ignored;
  const Result<std::vector<FileEntry>> entries = files.list(folder, ignored);
  return entries && !entries->empty();
}

}  // namespace

struct Locator::State {
  // The roots to search for an input, and where it stands in them.
  struct Place {
    std::vector<Path> roots;
    Location location;
  };

  Result<Place> find_place(const Path& path) {
    std::error_code ignored;
    const Path real_path = std::filesystem::weakly_canonical(path, ignored);
    for (const Path& root : options.roots) {
      GRANARY_TRY(const RootLayout layout, read_layout(root, options.excluded));
      const Path within = real_path.lexically_relative(std::filesystem::weakly_canonical(root, ignored));
      for (const Path& spelling : {path, normal_path(layout.root / within)}) {
        if (auto package = layout.package_of(spelling)) return Place{options.roots, {layout.root, std::move(*package)}};
      }
    }
    Place place{options.roots, find_root(path)};
    if (!place.location.own_pack.empty()) place.roots.push_back(place.location.own_pack);
    place.roots.push_back(place.location.root);
    return place;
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
    package = join_name(folder_of(package), package_name("./" + to_text(path.filename())));
    return place;
  }

  Result<std::shared_ptr<const Client>> client_of(const std::vector<Path>& roots, Diagnostics& problems) {
    if (const auto known = clients.find(roots); known != clients.end()) return known->second;
    Diagnostics found;
    GRANARY_TRY(auto client, open_client({roots, options.keys, options.excluded, options.on_root}, found));
    report_briefly(std::move(found), problems);
    return clients[roots] = std::move(client);
  }

  Result<Input> pin(const Place& place, const Path& path, FileKind kind, Diagnostics& problems) {
    const auto& [root, package, own_pack] = place.location;
    GRANARY_TRY(std::shared_ptr<const FileSource> files, client_of(place.roots, problems));
    if (kind != FileKind::Folder) {
      files = std::make_shared<PinnedFile>(std::move(files), package, to_text(path));
    } else if (place.roots.size() > 1) {
      Diagnostics reported_already;
      GRANARY_TRY(auto own, client_of({own_pack.empty() ? root : own_pack}, reported_already));
      files = std::make_shared<PinnedFolder>(std::move(files), package, std::move(own));
    }
    return Input{.files = std::move(files), .package = package, .is_folder = kind == FileKind::Folder, .root = root};
  }

  // For a name that is not on the disk. Nothing if the client does not hold it either.
  Result<std::optional<Input>> find_within(const Place& place, Diagnostics& problems) {
    if (kind_of(place.location.root) != FileKind::Folder) return std::nullopt;
    GRANARY_TRY(const auto client, client_of(place.roots, problems));
    const std::string& package = place.location.package;
    if (package.empty() || !is_safe_name(package)) return std::nullopt;
    if (client->is_locked(package)) GRANARY_CHECK(client->read(package));
    const bool is_file = client->contains(package);
    if (!is_file && !has_files_below(*client, package)) return std::nullopt;
    return Input{.files = client, .package = package, .is_folder = !is_file, .root = place.location.root};
  }

  Result<Input> find(const Path& path, Diagnostics& problems) {
    const Path whole = normal_path(path);
    const FileKind kind = kind_of(whole);
    const std::scoped_lock lock(mutex);
    GRANARY_TRY(const Place place, place_of(whole, kind));
    if (kind != FileKind::Absent) return pin(place, whole, kind, problems);

    std::vector<Place> candidates;
    if (!options.roots.empty()) {
      const Location virtual_path{.root = normal_path(options.roots[0]), .package = package_name(to_text(path))};
      candidates.push_back({.roots = options.roots, .location = virtual_path});
    }
    candidates.push_back(place);
    for (const Place& candidate : candidates) {
      GRANARY_TRY(std::optional<Input> input, find_within(candidate, problems));
      if (input) return std::move(*input);
    }
    return Failure(error(kFileNotFound, "there is no such file").in(to_text(path)));
  }

  ClientOptions options;
  std::mutex mutex;
  std::map<std::pair<Path, Path>, Place> places;
  std::map<std::vector<Path>, std::shared_ptr<const Client>> clients;
};

Locator::Locator(ClientOptions options) : state_(std::make_unique<State>()) { state_->options = std::move(options); }

Locator::~Locator() = default;

Result<Input> Locator::locate(const Path& path, Diagnostics& problems) {
  GRANARY_TRY(Input input, state_->find(path, problems));
  input.path = path;
  input.name = repair_file_name(to_text(normal_path(path).filename()));
  return input;
}

Result<Input> Locator::locate_below(const Input& folder, const std::string& package, Diagnostics& problems) {
  const std::string relative = package.substr(join_name(folder.package, "").size());
  // Packages are in lower case, and files need not be.
  const std::string origin = folder.files->origin(package);
  const bool is_loose = file_name_of(package_name(origin)) == file_name_of(package);
  GRANARY_TRY(Input input, locate(is_loose ? to_path(origin) : folder.path / to_path(relative), problems));
  input.name = relative;
  input.is_listed = true;
  return input;
}

void Locator::refresh() {
  const std::scoped_lock lock(state_->mutex);
  state_->places.clear();
  std::erase_if(state_->clients, [](const auto& entry) { return entry.second->is_stale(); });
}

bool is_file_on_disk(const Path& path) { return real_disk().status(to_text(path)).kind == FileKind::File; }

}  // namespace granary::client
