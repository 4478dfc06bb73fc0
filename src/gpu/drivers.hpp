#pragma once

// Steers Linux's Vulkan loader. macOS and Windows always have a driver, and these do nothing there.

#include "gpu/device.hpp"

namespace granary::gpu {

// False if it is plain that the machine has no GPU, so that loading its drivers would be time wasted.
bool may_have_gpu();

// Whether any driver in sight can draw in that kind of window. If none can, wgpu panics on making its surface.
bool drivers_can_show(NativeWindow::Kind kind);

// Stops drivers from printing what is of no concern to the user.
void quieten_drivers();

// From now on the loader sees only the lavapipe that came with Granary, unless the user has named drivers or there
// is no such lavapipe.
void use_own_software_driver();

}  // namespace granary::gpu
