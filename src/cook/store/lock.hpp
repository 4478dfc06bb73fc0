#pragma once

#include <atomic>
#include <functional>

#include "base/disk.hpp"

namespace granary::cook {

// Waits until no cook is writing to the output, and with `exclusive` until none is reading it either. The lock lasts
// while the result is open. A reader creates nothing, and gets null if no cook has been there.
Result<std::unique_ptr<OpenFile>> lock_output(Disk& disk, const std::string& state_folder, bool exclusive,
                                              const std::atomic<bool>* stop = nullptr,
                                              const std::function<void()>& waiting = {});

}  // namespace granary::cook
