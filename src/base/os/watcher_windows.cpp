#ifdef _WIN32

#include <algorithm>

#include "base/bytes.hpp"
#include "base/cook_folders.hpp"
#include "base/files.hpp"
#include "base/os/windows.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "base/watcher.hpp"

namespace granary {
namespace {

using namespace std::chrono_literals;

// Some changes raise no event: those behind a junction, or through a hard link made elsewhere.
constexpr auto kMaxQuiet = 10s;
// For a root that is missing, or whose disk tells of no changes.
constexpr auto kPollInterval = 1s;

// One root, with all that is below it. The system writes into this object, which therefore never moves.
class Tree {
 public:
  Tree(std::string root, HANDLE wake, const std::vector<std::string>& excluded)
      : root_(std::move(root)), wake_(wake), excluded_(excluded) {
    restart();
  }
  ~Tree() { stop(); }
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  bool is_watched() const { return folder_ != nullptr; }
  bool has_news() const { return folder_ && HasOverlappedIoCompleted(&request_); }

  // Never waits.
  void collect(Changes& changes) {
    // The handle follows a folder that is renamed, and the watch must stay with the name.
    if (identity() != identity_) {
      changes.unknown = true;
      restart();
    }
    if (!has_news()) return;
    DWORD size = 0;
    // There is no record if more has changed than the buffer holds.
    if (!GetOverlappedResult(folder_.get(), &request_, &size, FALSE) || size == 0) changes.unknown = true;
    const Bytes records(buffer_.begin(), buffer_.begin() + size);
    listen();
    for (size_t offset = 0; offset < records.size();) {
      const auto* record = reinterpret_cast<const FILE_NOTIFY_INFORMATION*>(&records[offset]);
      take(os::narrow({record->FileName, record->FileNameLength / sizeof(wchar_t)}), record->Action, changes);
      offset = record->NextEntryOffset == 0 ? records.size() : offset + record->NextEntryOffset;
    }
  }

 private:
  uint64_t identity() const { return real_disk().status(root_).identity; }

  void restart() {
    stop();
    identity_ = identity();
    folder_ =
        os::open_handle(root_, FILE_LIST_DIRECTORY, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED);
    if (folder_) listen();
  }

  // Between two requests the system keeps the changes.
  void listen() {
    constexpr DWORD kEvents = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |
                              FILE_NOTIFY_CHANGE_LAST_WRITE | FILE_NOTIFY_CHANGE_SECURITY;
    request_ = {.hEvent = wake_};
    if (!ReadDirectoryChangesW(folder_.get(), buffer_.data(), buffer_.size(), TRUE, kEvents, nullptr, &request_,
                               nullptr)) {
      folder_.reset();
    }
  }

  void stop() {
    if (!folder_) return;
    CancelIoEx(folder_.get(), &request_);
    while (!HasOverlappedIoCompleted(&request_)) SleepEx(1, TRUE);
    folder_.reset();
  }

  bool is_left_out(std::string_view path) const {
    std::string folder = root_;
    for (const std::string_view name : split(path, '/')) {
      const std::string above = std::exchange(folder, join_name(folder, name));
      const auto is_it = [&](const std::string& other) { return is_same_file(to_path(folder), to_path(other)); };
      const bool has_cook_state = real_disk().status(join_name(above, kCookStateName)).kind == FileKind::Folder;
      if (is_bookkeeping(name) || (has_cook_state && is_cook_output(real_disk(), above, name)) ||
          std::ranges::any_of(excluded_, is_it)) {
        return true;
      }
    }
    return false;
  }

  void take(std::string path, DWORD action, Changes& changes) const {
    std::ranges::replace(path, '\\', '/');
    if ((!changes.paths.empty() && changes.paths.back() == path) || is_left_out(path)) return;
    // A folder counts as modified when its entries change, and those have records of their own.
    if (action == FILE_ACTION_MODIFIED && real_disk().status(join_name(root_, path)).kind == FileKind::Folder) return;
    // It may be a short name, such as WARRIO~1.GR2.
    if (path.contains('~')) changes.unknown = true;
    changes.paths.push_back(std::move(path));
  }

  std::string root_;
  HANDLE wake_;
  const std::vector<std::string>& excluded_;
  uint64_t identity_ = 0;
  os::Handle folder_;
  OVERLAPPED request_{};
  Bytes buffer_ = Bytes(64 << 10);  // The most that a network disk takes.
};

class WindowsWatcher final : public Watcher {
 public:
  WindowsWatcher(const std::vector<std::string>& roots, std::vector<std::string> excluded)
      : excluded_(std::move(excluded)) {
    for (const std::string& root : roots) trees_.push_back(std::make_unique<Tree>(root, wake_.get(), excluded_));
  }

  Changes wait(std::chrono::milliseconds limit) override {
    Changes changes = collect();
    if (!changes.any()) {
      // Each request resets the event, and may have hidden the news of another tree.
      if (std::ranges::none_of(trees_, &Tree::has_news))
        WaitForSingleObject(wake_.get(), static_cast<DWORD>(limit.count()));
      changes = collect();
    }
    const auto now = Clock::now();
    const bool hears_all = std::ranges::all_of(trees_, &Tree::is_watched);
    if (now - quiet_since_ >= (hears_all ? kMaxQuiet : kPollInterval)) changes.unknown = true;
    if (changes.unknown || (hears_all && changes.any())) quiet_since_ = now;
    return changes;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Changes collect() {
    Changes changes;
    ResetEvent(wake_.get());
    for (const std::unique_ptr<Tree>& tree : trees_) tree->collect(changes);
    return changes;
  }

  std::vector<std::string> excluded_;
  os::Handle wake_{CreateEventW(nullptr, TRUE, FALSE, nullptr)};  // Set when any tree has news.
  std::vector<std::unique_ptr<Tree>> trees_;
  Clock::time_point quiet_since_ = Clock::now();
};

}  // namespace

std::unique_ptr<Watcher> open_watcher(const std::vector<std::string>& roots, const std::vector<std::string>& excluded) {
  return std::make_unique<WindowsWatcher>(roots, excluded);
}

}  // namespace granary

#endif
