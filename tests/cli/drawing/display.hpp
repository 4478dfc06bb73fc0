#pragma once

// A private X server with no window manager, so a window lies at its top left.

#include "client.hpp"

struct xcb_connection_t;

namespace granary::test {

class Display {
 public:
  // `scale` is the content scale that programs will find.
  explicit Display(int scale = 1);
  ~Display();

  // "DISPLAY=:N"
  const std::string& setting() const { return setting_; }

  // Runs xdotool with these words, split at spaces, and gives what it prints.
  std::string act(std::string_view words) const;
  // The screen's top left corner.
  Image screenshot(uint32_t width, uint32_t height) const;
  // Tells the window that it is minimised or not, as a window manager does, but leaves it on the screen.
  void set_minimised(uint32_t window, bool minimised) const;
  // Drops a file on the window, as a file manager does.
  void drop(uint32_t window, const Path& file) const;

 private:
  uint32_t atom(std::string_view name) const;

  Process server_;
  std::string setting_;
  xcb_connection_t* connection_ = nullptr;
  uint32_t root_ = 0;
};

// Asks again and again, with a limit generous enough for a machine that is badly overloaded.
bool eventually(const std::function<bool()>& condition);

}  // namespace granary::test
