#include "cook/watch.hpp"

#include <algorithm>
#include <set>

#include "base/virtual_path.hpp"

namespace granary::cook {
namespace {

constexpr size_t kMaxPaths = 2000;  // Beyond this a scan is cheaper than looking at each.

// A source may mount subfolders at its root, as a client does those that stand for packs. So each path is tried
// whole, and without its first one or two parts.
std::set<std::string> names_of(const Changes& changes) {
  std::set<std::string> names;
  for (const std::string& path : changes.paths) {
    std::string name = package_name(path);
    for (int dropped = 0; dropped <= 2; ++dropped) {
      names.insert(name);
      if (!name.contains('/')) break;
      name.erase(0, name.find('/') + 1);
    }
  }
  return names;
}

// Looks again at the file or folder `name`. Fails if only a scan will do.
bool refresh(SourceScan& listing, const FileSource& source, const std::string& name) {
  const auto is_about_it = [&](const Diagnostic& d) { return d.file == name || d.file.starts_with(name + '/'); };
  if (name.empty() || name.starts_with(kScriptPrefix) || std::ranges::any_of(listing.problems, is_about_it)) {
    return false;
  }
  const auto below = source.list(name, listing.problems);
  if (!below) return false;

  std::vector<FileEntry>& files = listing.files;
  const auto first_from = [&](const std::string& key) {
    return std::ranges::lower_bound(files, key, {}, &FileEntry::name);
  };
  files.insert(files.erase(first_from(name + '/'), first_from(name + char{'/' + 1})), below->begin(), below->end());
  const auto place = first_from(name);
  const bool listed = place != files.end() && place->name == name;
  const std::optional<FileVersion> version = source.version(name);
  if (version && listed) place->version = *version;
  if (version && !listed) files.insert(place, {name, *version});
  if (!version && listed) files.erase(place);
  return true;
}

class Watch {
 public:
  Watch(WatchHost& host, CookOptions options) : host_(host), options_(std::move(options)) {}

  void start_over() {
    listing_.reset();
    const Result<const Project*> opened = host_.open();
    project_ = opened.value_or(nullptr);
    if (opened) {
      rescan();
    } else {
      host_.report(Failure(opened.error()));
    }
  }

  void follow(const Changes& changes) {
    if (host_.is_stale(changes.any()) || (project_ == nullptr && changes.any())) {
      start_over();
      return;
    }
    if (!changes.any()) return;
    const std::set<std::string> names = names_of(changes);
    const auto refreshed = [&](const std::string& name) { return refresh(*listing_, *project_->source, name); };
    if (!changes.unknown && listing_ && names.size() <= kMaxPaths && std::ranges::all_of(names, refreshed)) {
      cook_once();
      return;
    }
    if (!changes.paths.empty()) listing_.reset();
    rescan();
  }

 private:
  void rescan() {
    Result<SourceScan> scanned = scan(*project_->source);
    if (!scanned) {
      listing_.reset();
      host_.report(Failure(std::move(scanned.error())));
      return;
    }
    const auto is_same = [&](const FileEntry& a, const FileEntry& b) {
      return a.name == b.name && a.version == b.version && is_settled(a.version, cooked_at_ns_);
    };
    if (listing_ && std::ranges::equal(listing_->files, scanned->files, is_same)) return;
    listing_ = std::move(*scanned);
    cook_once();
  }

  void cook_once() {
    options_.listing = &*listing_;
    cooked_at_ns_ = project_->disk->now_ns();
    const Result<CookReport> outcome = cook(*project_, options_);
    if (!*options_.stop) host_.report(outcome);
    options_.full = false;
  }

  WatchHost& host_;
  CookOptions options_;
  const Project* project_ = nullptr;
  std::optional<SourceScan> listing_;
  int64_t cooked_at_ns_ = 0;
};

}  // namespace

void watch(WatchHost& host, Watcher& watcher, CookOptions options) {
  const std::atomic<bool>& stop = *options.stop;
  Watch session(host, std::move(options));
  session.start_over();
  while (!stop) session.follow(gather_changes(watcher));
}

}  // namespace granary::cook
