#define GLFW_EXPOSE_NATIVE_WAYLAND
#define GLFW_NATIVE_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

#include "viewer/native/native.hpp"

namespace granary::viewer {

gpu::NativeWindow wayland_window(GLFWwindow* window) {
  return {.kind = gpu::NativeWindow::Kind::Wayland,
          .display = glfwGetWaylandDisplay(),
          .window = glfwGetWaylandWindow(window)};
}

}  // namespace granary::viewer
