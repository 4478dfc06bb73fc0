#pragma once

// Writes what an autopatcher serves for a client's folder: a list, and each file in the form that players download.

#include <functional>

#include "base/files.hpp"
#include "formats/metin2/patch_list.hpp"

namespace granary::tasks {

struct PatchRequest {
  Path folder;  // A client, or a cook's OUT/game.
  Path output;
  metin2::PatchFormat format = metin2::PatchFormat::Crclist;
  std::function<void(size_t done, size_t total)> progress;  // Any thread may call it.
};

// Names are paths in the client's folder, and each list is sorted. Sizes are in bytes, as served.
struct PatchReport {
  Path list;
  bool is_first = false;  // The output had no list yet.
  size_t files = 0;
  std::vector<std::string> changed;  // Since the list before; new files too.
  std::vector<std::string> removed;
  std::vector<std::string> left_out;  // Not for players: keys, settings and artists' sources.
  uint64_t download_size = 0;         // For a player who has all of the list before.
  uint64_t total_size = 0;
};

// It touches only what has changed, and writes the list last. A list must be whole, so if any file cannot be served
// that is an error in `problems`, the old list stays, and this fails.
Result<PatchReport> write_patch(const PatchRequest& request, Diagnostics& problems);

}  // namespace granary::tasks
