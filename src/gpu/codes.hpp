#pragma once

#include "base/diagnostic.hpp"

namespace granary::gpu {

inline constexpr Code kNoAdapter{"gpu-no-adapter",
                                 "Install a Vulkan, Metal or Direct3D 12 driver. On Linux, unset VK_DRIVER_FILES to "
                                 "let Granary use its own software driver."};
inline constexpr Code kGpuFailed{"gpu-failed", "Try a smaller --size, or --software."};

}  // namespace granary::gpu
