#pragma once

// The system's handles behind a GLFW window. Each system has one file in this folder.

#include "gpu/device.hpp"

struct GLFWwindow;

namespace granary::viewer {

gpu::NativeWindow native_window(GLFWwindow* window);

// Linux has two systems in one program, and native_window chooses.
gpu::NativeWindow wayland_window(GLFWwindow* window);

}  // namespace granary::viewer
