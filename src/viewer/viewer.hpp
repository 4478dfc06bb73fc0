#pragma once

#include "viewer/view.hpp"

namespace granary::viewer {

struct ViewerOptions {
  Request request;
  client::ClientOptions client;
  render::Style style;
  gpu::Size size{1280, 800};  // In points.
  bool panels = true;
  bool software = false;

  std::function<void(const std::string& adapter)> on_started;
  std::function<void(const Diagnostics&)> on_loaded;  // With the problems of each load.
  gpu::LastWords last_words;
};

// Shows the window until the user closes it. Only the main thread may call it. A bad input is shown in the window;
// the error is for a window that cannot be opened or drawn.
Result<> run_viewer(const ViewerOptions& options);

}  // namespace granary::viewer
