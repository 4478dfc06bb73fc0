#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include "base/os/system.hpp"
#include "viewer/codes.hpp"
#include "viewer/native/native.hpp"

namespace granary::viewer {
namespace {

Failure no_display() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  const Failure failure =
      fail(kNoDisplay, "there is no display to open a window on ({})", reason ? reason : "no reason given");
  glfwTerminate();
  return failure;
}

}  // namespace

// Wayland's library prints a complaint when it is tried where there is no session.
std::vector<Window::System> Window::systems() {
#ifdef __linux__
  if (!os::variable("WAYLAND_DISPLAY").empty()) return {System::Wayland, System::Usual};
#endif
  return {System::Usual};
}

Result<std::unique_ptr<Window>> Window::open(gpu::Size size, [[maybe_unused]] System system) {
#ifdef __linux__
  glfwInitHint(GLFW_PLATFORM, system == System::Wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
#endif
  glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
  if (!glfwInit()) return no_display();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "granary");
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "granary");
  GLFWwindow* window =
      glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "Granary", nullptr, nullptr);
  if (!window) return no_display();
  return std::unique_ptr<Window>(new Window(window));
}

Window::Window(GLFWwindow* window) : window_(window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOther(window_, true);
  install_callbacks();
}

Window::~Window() {
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

Window& Window::of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

void Window::install_callbacks() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { of(window).damaged_ = true; });
  glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { of(window).damaged_ = true; });
  glfwSetWindowContentScaleCallback(window_, [](GLFWwindow* window, float, float) { of(window).damaged_ = true; });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) of(window).dropped_ = to_path(paths[0]);
  });
  // A slow frame can hold both the press of Q and the release of Ctrl, and ImGui would then see a plain Q.
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    const char* name = action == GLFW_PRESS ? glfwGetKeyName(key, scancode) : nullptr;
    if ((modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0 && name && std::string_view(name) == "q") {
      glfwSetWindowShouldClose(window, GLFW_TRUE);
    }
    ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, modifiers);
  });

  // The system's units are pixels on X11 and Windows, and points on Wayland and macOS. ImGui's back end would pass
  // them on as they are, so it is told that the pointer never leaves, which stops it from asking for itself.
  ImGui_ImplGlfw_CursorEnterCallback(window_, GLFW_TRUE);
  glfwSetCursorEnterCallback(window_, [](GLFWwindow*, int entered) {
    if (!entered && !ImGui::IsAnyMouseDown()) ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    int units = 0;
    glfwGetWindowSize(window, &units, nullptr);
    const double points = static_cast<double>(of(window).pixel_size().width) / of(window).pixels_per_point();
    if (units > 0) ImGui_ImplGlfw_CursorPosCallback(window, x * points / units, y * points / units);
  });
}

gpu::NativeWindow Window::native() const { return native_window(window_); }

gpu::Size Window::pixel_size() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

float Window::pixels_per_point() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return scale > 0 ? scale : 1;
}

void Window::set_title(const std::string& title) { glfwSetWindowTitle(window_, title.c_str()); }

bool Window::should_close() const { return glfwWindowShouldClose(window_) != 0; }

bool Window::can_be_seen() const {
  const gpu::Size size = pixel_size();
  if (size.width == 0 || size.height == 0) return false;
  return glfwGetWindowAttrib(window_, GLFW_VISIBLE) != 0 && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == 0;
}

bool Window::poll(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(damaged_, false) || !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::begin_frame() {
  ImGui_ImplGlfw_NewFrame();
  const float scale = pixels_per_point();
  const gpu::Size pixels = pixel_size();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(pixels.width) / scale, static_cast<float>(pixels.height) / scale};
  io.DisplayFramebufferScale = {scale, scale};
  ImGui::NewFrame();
}

}  // namespace granary::viewer
