#include "cook/store/lock.hpp"

#include <thread>

#include "cook/codes.hpp"

namespace granary::cook {

Result<std::unique_ptr<OpenFile>> lock_output(Disk& disk, const std::string& state_folder, bool exclusive,
                                              const std::atomic<bool>* stop, const std::function<void()>& waiting) {
  if (exclusive) GRANARY_CHECK(disk.make_folders(state_folder));
  auto file = disk.open(state_folder + "/lock", exclusive ? OpenMode::Update : OpenMode::Read);
  if (!file && !exclusive) return nullptr;
  for (bool first = true; file && !(*file)->try_lock(exclusive); first = false) {
    if (first && waiting) waiting();
    if (stop != nullptr && *stop) return fail(kInterrupted, "stopped while waiting for another cook");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return file;
}

}  // namespace granary::cook
