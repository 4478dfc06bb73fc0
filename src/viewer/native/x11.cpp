#include <GLFW/glfw3.h>

#include "viewer/native/native.hpp"

// As glfw3native.h declares them, which would need X11's development headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* glfwGetX11Display();
extern "C" unsigned long glfwGetX11Window(GLFWwindow* window);
// NOLINTEND(readability-identifier-naming)

namespace granary::viewer {

gpu::NativeWindow native_window(GLFWwindow* window) {
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return wayland_window(window);
  return {.kind = gpu::NativeWindow::Kind::X11, .display = glfwGetX11Display(), .x11_window = glfwGetX11Window(window)};
}

}  // namespace granary::viewer
