#ifdef __linux__

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <map>

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/bytes.hpp"
#include "base/virtual_path.hpp"
#include "base/watcher.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kComings = IN_CREATE | IN_MOVED_TO;
constexpr uint32_t kGoings = IN_DELETE | IN_MOVED_FROM;
constexpr uint32_t kOwnEnd = IN_DELETE_SELF | IN_MOVE_SELF;
constexpr uint32_t kEvents = kComings | kGoings | kOwnEnd | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB;

// inotify watches one folder at a time, so there is a watch for each, and one for each link to a file.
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
    // Lost events may have told of new folders.
    if (changes.unknown || (root_missing_ && size <= 0)) {
      restart();
      changes.unknown = changes.unknown || !root_missing_;
    }
    return changes;
  }

 private:
  // Links can give one folder several of these.
  struct Place {
    size_t root = 0;
    std::string path;

    bool is_within(const Place& other) const {
      return root == other.root && (other.path.empty() || path == other.path || path.starts_with(other.path + '/'));
    }
  };

  void restart() {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor_ < 0) fallback_ = open_polling_watcher();
    places_.clear();
    root_missing_ = false;
    for (size_t root = 0; root < roots_.size(); ++root) add({root, ""});
  }

  bool is_left_out(const fs::path& path) const {
    std::error_code ignored;
    const fs::path name = path.filename();
    return name == ".git" || name == ".svn" || name == ".hg" || name == ".granary" ||
           fs::exists(path / ".granary", ignored) || std::ranges::any_of(excluded_, [&](const std::string& other) {
             return fs::equivalent(path, other, ignored);
           });
  }

  // The watch comes before the listing, so that nothing can slip in between.
  void add(const Place& place) {
    const fs::path path = fs::path(roots_[place.root]) / place.path;
    if (fallback_ || (!place.path.empty() && is_left_out(path))) return;
    const int watch = inotify_add_watch(descriptor_, path.c_str(), kEvents);
    if (watch < 0) {
      if (errno == ENOSPC || errno == ENOMEM) fallback_ = open_polling_watcher();
      if (place.path.empty()) root_missing_ = true;
      return;
    }
    std::vector<Place>& known = places_[watch];
    if (std::ranges::any_of(known, [&](const Place& other) { return place.is_within(other); })) return;
    known.push_back(place);
    std::error_code problem;
    for (fs::directory_iterator entry(path, problem), end; !problem && entry != end; entry.increment(problem)) {
      std::error_code ignored;
      if (entry->is_symlink(ignored) || entry->is_directory(ignored)) {
        add({place.root, join_name(place.path, entry->path().filename().native())});
      }
    }
  }

  void forget(const Place& gone) {
    std::erase_if(places_, [&](auto& watched) {
      std::erase_if(watched.second, [&](const Place& place) { return place.is_within(gone); });
      if (watched.second.empty()) inotify_rm_watch(descriptor_, watched.first);
      return watched.second.empty();
    });
  }

  void take(const inotify_event& event, std::string_view name, Changes& changes) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) changes.unknown = true;
    const auto watched = places_.find(event.wd);
    if (watched == places_.end()) return;
    for (Place place : std::vector(watched->second)) {
      if (!name.empty()) place.path = join_name(place.path, name);
      if (place.path.empty()) {
        changes.unknown = changes.unknown || (event.mask & kOwnEnd) != 0;
        continue;
      }
      std::error_code ignored;
      const bool is_folder = (event.mask & IN_ISDIR) != 0;
      const bool replaced = (event.mask & kOwnEnd) != 0;  // What a link led to may be back under the same name.
      if (replaced || (is_folder && (event.mask & kGoings) != 0)) forget(place);
      const bool came = (event.mask & kComings) != 0;
      if (replaced || (came && (is_folder || fs::is_symlink(fs::path(roots_[place.root]) / place.path, ignored)))) {
        add(place);
      }
      if (changes.paths.empty() || changes.paths.back() != place.path) changes.paths.push_back(std::move(place.path));
    }
  }

  std::vector<std::string> roots_;
  std::vector<std::string> excluded_;
  int descriptor_ = -1;
  bool root_missing_ = false;
  std::map<int, std::vector<Place>> places_;
  std::unique_ptr<Watcher> fallback_;
};

}  // namespace

std::unique_ptr<Watcher> open_watcher(const std::vector<std::string>& roots, const std::vector<std::string>& excluded) {
  return std::make_unique<InotifyWatcher>(roots, excluded);
}

}  // namespace granary

#endif
