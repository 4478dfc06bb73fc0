#pragma once

#include "base/diagnostic.hpp"

namespace granary::gpu {

inline constexpr Code kNoAdapter{"gpu-no-adapter",
                                 "Install a Vulkan, Metal or Direct3D 12 driver. On Linux, unset VK_DRIVER_FILES to "
                                 "let Granary use its own software driver; on Wayland, that one needs XWayland."};
inline constexpr Code kNoWgpu{"gpu-no-library",
                              "Get that version from https://github.com/gfx-rs/wgpu-native/releases. On Windows, put "
                              "its wgpu_native.dll beside granary.exe."};
inline constexpr Code kGpuFailed{"gpu-failed", "Try --software or a smaller --size, or update the graphics driver."};

}  // namespace granary::gpu
