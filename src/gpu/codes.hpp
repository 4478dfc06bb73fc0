#pragma once

#include "base/diagnostic.hpp"

namespace granary::gpu {

inline constexpr Code kNoAdapter{"gpu-no-adapter",
                                 "Install a Vulkan, Metal or Direct3D 12 driver. On Linux, unset VK_DRIVER_FILES to "
                                 "let Granary use its own software driver; on Wayland, that one needs XWayland."};
inline constexpr Code kGpuFailed{"gpu-failed", "Try --software or a smaller --size, or update the graphics driver."};

}  // namespace granary::gpu
