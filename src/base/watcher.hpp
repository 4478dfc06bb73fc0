#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace granary {

struct Changes {
  // Files and folders that were written, made, removed or renamed, each relative to its root and as the disk spells
  // it. A folder stands for all that is below it.
  std::vector<std::string> paths;
  bool unknown = false;  // Anything may have changed.
  // Whether the last that happened was the end of a save: a written file was closed, or was then renamed into place.
  // Only inotify tells.
  bool ends_a_save = false;

  bool any() const { return unknown || !paths.empty(); }
};

// Tells of changes below some folders.
class Watcher {
 public:
  virtual ~Watcher() = default;

  // What has changed since the last call. Returns as soon as anything has, and at the latest after `limit`.
  virtual Changes wait(std::chrono::milliseconds limit) = 0;
};

// Waits a moment. A save is several events, so they are gathered until there is a pause, or for a second.
Changes gather_changes(Watcher& watcher);

// This is inotify on Linux and ReadDirectoryChangesW on Windows, and answers `unknown` after ten quiet seconds.
// Elsewhere, or where the system refuses a watch, it does so each second. Folders that a FolderSource leaves out are
// not watched. Paths are as to_text gives them.
std::unique_ptr<Watcher> open_watcher(const std::vector<std::string>& roots, const std::vector<std::string>& excluded);

std::unique_ptr<Watcher> open_polling_watcher();

}  // namespace granary
