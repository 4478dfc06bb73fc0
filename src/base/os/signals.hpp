#pragma once

// Ctrl-C, and the system's request to end.

#include <atomic>

namespace granary::os {

// From here on, the first such signal only sets the flag that this gives. A second one ends the program.
const std::atomic<bool>& catch_stop_signals();

// The exit status by which shells report the signal that set the flag.
int stopped_status();

}  // namespace granary::os
