#ifdef __linux__

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <map>
#include <utility>

#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.hpp"
#include "base/cook_folders.hpp"
#include "base/virtual_path.hpp"
#include "base/watcher.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr uint32_t kComings = IN_CREATE | IN_MOVED_TO;
constexpr uint32_t kGoings = IN_DELETE | IN_MOVED_FROM;
constexpr uint32_t kOwnEnd = IN_DELETE_SELF | IN_MOVE_SELF;
constexpr uint32_t kEvents = kComings | kGoings | kOwnEnd | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB;

// No event tells that a link leads elsewhere because something on its way has changed, so links are tried this often.
constexpr auto kLinkInterval = 500ms;
// Some changes raise no event at all: those that another machine makes, or that go through a hard link made elsewhere.
constexpr auto kMaxQuiet = 10s;

bool has_other_names(const fs::path& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink > 1;
}

// inotify watches one folder at a time, so there is a watch for each. A folder hears of a file only under the name
// that it was opened by, so a file behind a link, or with several names, has a watch of its own.
class InotifyWatcher final : public Watcher {
 public:
  InotifyWatcher(std::vector<std::string> roots, std::vector<std::string> excluded)
      : roots_(std::move(roots)), excluded_(std::move(excluded)) {
    restart();
  }
  ~InotifyWatcher() override { close(descriptor_); }

  Changes wait(std::chrono::milliseconds limit) override {
    if (fallback_) return fallback_->wait(limit);
    Changes changes;
    pollfd readable{.fd = descriptor_, .events = POLLIN};
    poll(&readable, 1, static_cast<int>(limit.count()));
    std::array<uint8_t, 1 << 16> buffer{};
    const ssize_t size = read(descriptor_, buffer.data(), buffer.size());
    for (ssize_t offset = 0; offset < size;) {
      const auto event = load<inotify_event>(&buffer[offset]);
      const std::string_view name = as_text(std::span(buffer).subspan(offset + sizeof event, event.len));
      take(event, name.substr(0, name.find('\0')), changes);
      offset += sizeof event + event.len;
    }
    if (Clock::now() - links_tried_at_ >= kLinkInterval) try_links(changes);
    // Lost events may have told of new folders.
    if (changes.unknown) restart();
    quiet_ = size > 0 ? 0ms : quiet_ + limit;
    if (quiet_ >= kMaxQuiet) {
      quiet_ = 0ms;
      changes.unknown = true;
    }
    return changes;
  }

 private:
  // Links can give one folder several of these.
  struct Place {
    size_t root = 0;
    std::string path;

    auto operator<=>(const Place&) const = default;

    bool is_within(const Place& other) const {
      if (root != other.root || !path.starts_with(other.path)) return false;
      return other.path.empty() || path.size() == other.path.size() || path[other.path.size()] == '/';
    }
  };

  void restart() {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor_ < 0) fallback_ = open_polling_watcher();
    places_.clear();
    links_.clear();
    for (size_t root = 0; root < roots_.size(); ++root) add({root, ""}, true);
  }

  fs::path path_of(const Place& place) const { return fs::path(roots_[place.root]) / place.path; }

  // The same number for as long as the path leads to the same file; negative if it leads nowhere.
  int watch_of(const Place& place) {
    const int watch = inotify_add_watch(descriptor_, path_of(place).c_str(), kEvents | IN_MASK_ADD);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) fallback_ = open_polling_watcher();
    return watch;
  }

  bool is_left_out(const fs::path& path) const {
    std::error_code ignored;
    const fs::path name = path.filename();
    const fs::path above = path.parent_path();
    const auto is_it = [&](const std::string& other) { return fs::equivalent(path, other, ignored); };
    return is_bookkeeping(name.native()) ||
           (fs::exists(above / kCookStateName, ignored) && is_cook_output(real_disk(), above, name.native())) ||
           std::ranges::any_of(excluded_, is_it);
  }

  // Whether the place was not being watched yet. A root counts as a link, since one may lie on the way to it.
  bool add_watch(const Place& place, bool is_link) {
    const int watch = watch_of(place);
    if (is_link) links_[place] = watch;
    if (watch < 0) return false;
    std::vector<Place>& known = places_[watch];
    if (std::ranges::any_of(known, [&](const Place& other) { return place.is_within(other); })) return false;
    known.push_back(place);
    return true;
  }

  // The watch comes before the listing, so that nothing can slip in between.
  void add(const Place& place, bool is_link) {
    const fs::path path = path_of(place);
    if (fallback_ || (!place.path.empty() && is_left_out(path)) || !add_watch(place, is_link)) return;
    std::error_code problem;
    for (fs::directory_iterator entry(path, problem), end; !problem && entry != end; entry.increment(problem)) {
      std::error_code ignored;
      const Place inner{place.root, join_name(place.path, entry->path().filename().native())};
      if (entry->is_symlink(ignored) || entry->is_directory(ignored)) {
        add(inner, entry->is_symlink(ignored));
      } else if (!fallback_ && has_other_names(entry->path())) {
        add_watch(inner, false);
        met_hard_link_ = true;
      }
    }
  }

  void try_links(Changes& changes) {
    std::vector<Place> moved;
    for (const auto& [place, watch] : links_) {
      if (watch_of(place) != watch) moved.push_back(place);
    }
    for (const Place& place : moved) {
      if (place.path.empty()) {
        changes.unknown = true;
        break;
      }
      renew(place, changes);
      changes.paths.push_back(place.path);
    }
    links_tried_at_ = Clock::now();
  }

  // Watches whatever has that name now. The other names of a hard link are not known, and only a restart finds them.
  void renew(const Place& place, Changes& changes) {
    forget(place);
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path_of(place), ignored);
    met_hard_link_ = has_other_names(path_of(place));
    if (fs::is_symlink(status) || fs::is_directory(status)) add(place, fs::is_symlink(status));
    changes.unknown = changes.unknown || met_hard_link_;
  }

  void forget(const Place& gone) {
    std::erase_if(links_, [&](const auto& link) { return link.first.is_within(gone); });
    std::erase_if(places_, [&](auto& watched) {
      std::erase_if(watched.second, [&](const Place& place) { return place.is_within(gone); });
      if (watched.second.empty()) inotify_rm_watch(descriptor_, watched.first);
      return watched.second.empty();
    });
  }

  bool changes_watches(const inotify_event& event, const Place& place) const {
    if ((event.mask & kOwnEnd) != 0) return true;  // What a link led to may be back under the same name.
    if ((event.mask & (kComings | kGoings)) == 0) return false;
    std::error_code ignored;
    return (event.mask & IN_ISDIR) != 0 || links_.contains(place) || fs::is_symlink(path_of(place), ignored) ||
           has_other_names(path_of(place));
  }

  // Renaming another file than the one just written is often the start of a save, which keeps the old one as a backup.
  bool ends_a_save(const inotify_event& event, std::string_view name) {
    const std::pair file(event.wd, std::string(name));
    if ((event.mask & IN_CLOSE_WRITE) != 0) last_written_ = file;
    if ((event.mask & IN_MOVED_FROM) != 0) renames_written_ = file == std::exchange(last_written_, {});
    return (event.mask & IN_CLOSE_WRITE) != 0 ||
           ((event.mask & IN_MOVED_TO) != 0 && std::exchange(renames_written_, false));
  }

  void take(const inotify_event& event, std::string_view name, Changes& changes) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) changes.unknown = true;
    const auto watched = places_.find(event.wd);
    if (watched == places_.end()) return;
    changes.ends_a_save = ends_a_save(event, name);
    for (Place place : std::vector(watched->second)) {
      if (!name.empty()) place.path = join_name(place.path, name);
      if (place.path.empty()) {
        changes.unknown = changes.unknown || (event.mask & kOwnEnd) != 0;
        continue;
      }
      if (!changes.unknown && changes_watches(event, place)) renew(place, changes);
      if (changes.paths.empty() || changes.paths.back() != place.path) changes.paths.push_back(std::move(place.path));
    }
  }

  std::vector<std::string> roots_;
  std::vector<std::string> excluded_;
  int descriptor_ = -1;
  std::map<int, std::vector<Place>> places_;
  std::map<Place, int> links_;  // With the watch of what each led to.
  Clock::time_point links_tried_at_ = Clock::now();
  std::chrono::milliseconds quiet_{0};
  bool met_hard_link_ = false;
  std::pair<int, std::string> last_written_;  // Its folder's watch, and its name.
  bool renames_written_ = false;
  std::unique_ptr<Watcher> fallback_;
};

}  // namespace

std::unique_ptr<Watcher> open_watcher(const std::vector<std::string>& roots, const std::vector<std::string>& excluded) {
  return std::make_unique<InotifyWatcher>(roots, excluded);
}

}  // namespace granary

#endif
