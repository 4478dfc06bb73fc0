#include "base/folder_source.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/cook_folders.hpp"
#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"

namespace granary {

// The names in one folder. One of them can stand for several parts of a package name ("pc\warrior.gr2", as some
// unpackers leave it) or for none ("d:").
struct FolderSource::Index {
  FileVersion version;
  bool settled = false;
  bool cooked = false;
  bool has_cook_state = false;
  std::multimap<std::string, std::string, std::less<>> spellings;
};

// A file or folder on the disk.
struct FolderSource::Place {
  std::string path;
  FileStatus status;
  std::vector<uint64_t> above;  // The identities of the folders on the way to it.

  Place child(std::string_view name, const FileStatus& child_status) const {
    Place place{join_name(path, name), child_status, above};
    place.above.push_back(status.identity);
    return place;
  }

  bool loops() const { return above.size() > kMaxDepth || std::ranges::contains(above, status.identity); }
};

// A folder in a listing.
struct FolderSource::Branch {
  Place place;
  std::string prefix;  // Its package name and a slash; empty for the root.
  std::vector<FileEntry> files;
  std::vector<Branch> branches;
  Diagnostics problems;
  std::optional<Diagnostic> failure;

  // Merges files and branches in the order of their names, which saves sorting the whole listing.
  Result<> flatten(std::vector<FileEntry>& all, Diagnostics& all_problems) {
    if (failure) return Failure(std::move(*failure));
    append(all_problems, std::move(problems), {});
    auto file = files.begin();
    for (Branch& branch : branches) {
      for (; file != files.end() && file->name < branch.prefix; ++file) all.push_back(std::move(*file));
      GRANARY_CHECK(branch.flatten(all, all_problems));
    }
    std::move(file, files.end(), std::back_inserter(all));
    files = {};
    return {};
  }

  size_t file_count() const {
    size_t count = files.size();
    for (const Branch& branch : branches) count += branch.file_count();
    return count;
  }
};

namespace {

// Appends the package name of one entry of a folder. Most are one already, and those are only copied.
std::string appended_name(const std::string& prefix, std::string_view spelling) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '\\' && c != ':' && (c < 'A' || c > 'Z'); };
  if (!std::ranges::all_of(spelling, is_plain)) return prefix + package_name(spelling);
  std::string name;
  name.reserve(prefix.size() + spelling.size());
  name.append(prefix).append(spelling);
  return name;
}

}  // namespace

FolderSource::FolderSource(std::string root, std::vector<std::string> excluded, Disk& disk)
    : root_(root.empty() ? "." : std::move(root)), excluded_(std::move(excluded)), disk_(disk) {
  while (root_.size() > 1 && root_.ends_with('/')) root_.pop_back();
}

std::vector<uint64_t> FolderSource::excluded_identities() const {
  std::vector<uint64_t> identities;
  for (const std::string& path : excluded_) {
    if (const FileStatus status = disk_.status(path); status.kind == FileKind::Folder) {
      identities.push_back(status.identity);
    }
  }
  return identities;
}

std::shared_ptr<const FolderSource::Index> FolderSource::index_of(const Place& folder) const {
  {
    const std::scoped_lock lock(mutex_);
    const auto known = indexes_.find(folder.path);
    if (known != indexes_.end() && known->second->settled && known->second->version == folder.status.version) {
      return known->second;
    }
  }
  auto index = std::make_shared<Index>();
  index->version = folder.status.version;
  index->settled = is_settled(index->version, disk_.now_ns());
  std::vector<FolderEntry> entries = disk_.list(folder.path, false).value_or(std::vector<FolderEntry>{});
  if (!folder.above.empty()) {
    index->cooked = std::ranges::contains(excluded_identities(), folder.status.identity) || is_web_catalogue(entries);
  }
  for (FolderEntry& entry : entries) {
    if (entry.name == kCookStateName && !folder.above.empty()) index->has_cook_state = true;
    std::string name = appended_name({}, entry.name);
    if (!is_bookkeeping(entry.name)) index->spellings.emplace(std::move(name), std::move(entry.name));
  }
  const std::scoped_lock lock(mutex_);
  return indexes_[folder.path] = std::move(index);
}

void FolderSource::find(const Place& folder, std::string_view rest, FileKind kind, std::vector<Place>& found) const {
  const std::shared_ptr<const Index> index = index_of(folder);
  if (index->cooked) return;
  for (size_t end = 0; end <= rest.size(); ++end) {
    if (end != 0 && end != rest.size() && rest[end] != '/') continue;
    const auto [first, last] = index->spellings.equal_range(rest.substr(0, end));
    for (auto match = first; match != last; ++match) {
      Place place = folder.child(match->second, disk_.status(join_name(folder.path, match->second)));
      const bool is_folder = place.status.kind == FileKind::Folder;
      if (is_folder && place.loops()) continue;
      if (is_folder && index->has_cook_state && is_cook_output(disk_, folder.path, match->second)) continue;
      if (end == rest.size()) {
        if (place.status.kind == kind) found.push_back(std::move(place));
      } else if (is_folder) {
        find(place, rest.substr(end == 0 ? 0 : end + 1), kind, found);
      }
    }
  }
}

Result<std::vector<FolderSource::Place>> FolderSource::find(std::string_view name, FileKind kind) const {
  const Place root{root_, disk_.status(root_), {}};
  if (root.status.kind != FileKind::Folder) return Failure(error(kFileNotFound, "there is no such folder").in(root_));
  std::vector<Place> found;
  if (!name.empty()) find(root, name, kind, found);
  if (name.empty() && kind == FileKind::Folder) found.push_back(root);
  std::ranges::sort(found, {}, &Place::path);
  return found;
}

std::string FolderSource::spelling_of(const Place& file) const { return file.path.substr(root_.size() + 1); }

void FolderSource::explore(Branch& branch, std::span<const uint64_t> excluded) const {
  const bool is_root = branch.place.above.empty();
  if (!is_root && std::ranges::contains(excluded, branch.place.status.identity)) return;
  auto entries = disk_.list(branch.place.path, true);
  if (!entries) {
    // A folder that went away while the tree was being listed is merely absent.
    if (is_root) {
      branch.failure = std::move(entries.error());
    } else if (!entries.error().is(kFileNotFound)) {
      entries.error().file = folder_of(branch.prefix);
      branch.problems.push_back(std::move(entries.error()));
    }
    return;
  }
  if (!is_root && (is_cache_area(branch.place.path, *entries) || is_web_catalogue(*entries))) return;
  if (!is_root && std::ranges::contains(*entries, kCookStateName, &FolderEntry::name)) {
    std::erase_if(*entries, [&](const FolderEntry& entry) {
      return entry.status.kind == FileKind::Folder && is_cook_output(disk_, branch.place.path, entry.name);
    });
  }

  branch.files.reserve(entries->size());
  for (const FolderEntry& entry : *entries) {
    if (is_bookkeeping(entry.name)) continue;
    std::string name = appended_name(branch.prefix, entry.name);
    const bool named = name.size() > branch.prefix.size();
    if (entry.status.kind == FileKind::File) {
      if (named) branch.files.push_back({std::move(name), entry.status.version});
    } else if (entry.status.kind != FileKind::Folder) {
      branch.problems.push_back(warning(kNotAFile, "skipped: it is a broken link, a pipe or a device").in(name));
    } else if (Place place = branch.place.child(entry.name, entry.status); place.loops()) {
      branch.problems.push_back(
          warning(kLinkLoop, "skipped: it leads back to a folder above it, or is over {} deep", kMaxDepth).in(name));
    } else {
      branch.branches.push_back({.place = std::move(place), .prefix = named ? name + '/' : name});
    }
  }
  std::ranges::sort(branch.files, {}, &FileEntry::name);
  std::ranges::sort(branch.branches, {}, &Branch::prefix);
  std::ranges::sort(branch.problems, {}, &Diagnostic::file);
  parallel_for(branch.branches.size(), [&](size_t i) { explore(branch.branches[i], excluded); });
}

void FolderSource::drop_clashes(std::vector<FileEntry>& files, Diagnostics& problems) const {
  std::ranges::sort(files, {}, &FileEntry::name);
  for (size_t i = 0; i + 1 < files.size(); ++i) {
    if (files[i].name != files[i + 1].name || (i > 0 && files[i - 1].name == files[i].name)) continue;
    const auto places = find(files[i].name, FileKind::File);
    if (!places || places->empty()) continue;
    files[i].version = places->front().status.version;
    for (const Place& loser : std::span(*places).subspan(1)) {
      problems.push_back(error(kNameClash, "both '{}' and '{}' have this name; the first is used",
                               to_utf8(spelling_of(places->front())), to_utf8(spelling_of(loser)))
                             .in(files[i].name));
    }
  }
  files.erase(std::ranges::unique(files, {}, &FileEntry::name).begin(), files.end());
}

Result<std::vector<FileEntry>> FolderSource::list(std::string_view folder, Diagnostics& problems) const {
  GRANARY_TRY(std::vector<Place> places, find(folder, FileKind::Folder));
  if (places.empty()) return {};
  const std::vector<uint64_t> excluded = excluded_identities();
  std::vector<FileEntry> files;
  for (Place& place : places) {
    Branch top{.place = std::move(place), .prefix = join_name(folder, "")};
    explore(top, excluded);
    files.reserve(files.size() + top.file_count());
    GRANARY_CHECK(top.flatten(files, problems));
  }
  if (std::ranges::adjacent_find(files, std::greater_equal<>(), &FileEntry::name) != files.end()) {
    drop_clashes(files, problems);
  }
  return files;
}

std::optional<FileVersion> FolderSource::version(std::string_view name) const {
  const auto places = find(name, FileKind::File);
  if (!places || places->empty()) return std::nullopt;
  return places->front().status.version;
}

Result<Bytes> FolderSource::read(std::string_view name) const {
  const auto places = find(name, FileKind::File);
  if (!places || places->empty()) return Failure(error(kFileNotFound, "there is no such file").in(name));
  Result<Bytes> bytes = disk_.read(places->front().path);
  if (!bytes) bytes.error().file = name;
  return bytes;
}

std::string FolderSource::origin(std::string_view name) const {
  const auto places = find(name, FileKind::File);
  return places && !places->empty() ? places->front().path : join_name(root_, name);
}

Provenance FolderSource::provenance(std::string_view name) const {
  const auto places = find(name, FileKind::File);
  if (!places || places->empty()) return FileSource::provenance(name);
  return {.spelling = spelling_of(places->front())};
}

}  // namespace granary
