#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

#include "viewer/native/native.hpp"

namespace granary::viewer {

gpu::NativeWindow native_window(GLFWwindow* window) {
  return {.kind = gpu::NativeWindow::Kind::Win32,
          .display = GetModuleHandleW(nullptr),
          .window = glfwGetWin32Window(window)};
}

}  // namespace granary::viewer
