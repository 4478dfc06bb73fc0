#pragma once

// A GLFW window that feeds Dear ImGui. The interface is laid out in points, of which each is `content scale` pixels
// wide, on every system alike. A program has one at most, on its main thread.

#include <utility>

#include "base/files.hpp"
#include "gpu/device.hpp"

struct GLFWwindow;

namespace granary::viewer {

class Window {
 public:
  // Usual is X11 on Linux.
  enum class System : uint8_t { Usual, Wayland };
  // Those of this session that are worth trying, the best first.
  static std::vector<System> systems();

  // `size` is in points.
  static Result<std::unique_ptr<Window>> open(gpu::Size size, System system);
  ~Window();

  gpu::NativeWindow native() const;
  gpu::Size pixel_size() const;
  void set_title(const std::string& title);

  bool should_close() const;
  // False while it is minimised or hidden. Wayland does not tell; its compositors stop taking frames instead.
  bool can_be_seen() const;

  // Takes in events, first waiting up to that long for one. True if the window needs drawing again.
  bool poll(double seconds);
  // Ends a wait. Any thread may call it.
  static void wake();

  // The file last dropped on the window; empty if there was none since the last call.
  Path take_dropped() { return std::exchange(dropped_, {}); }

  // Starts a frame of Dear ImGui.
  void begin_frame();

 private:
  explicit Window(GLFWwindow* window);

  static Window& of(GLFWwindow* window);
  void install_callbacks();
  float pixels_per_point() const;

  GLFWwindow* window_;
  Path dropped_;
  bool damaged_ = true;
};

}  // namespace granary::viewer
