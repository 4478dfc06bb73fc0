#pragma once

// What the window has open: its picture, its camera and its panels.

#include "pictures/drawables.hpp"

namespace granary::viewer {

class UiRenderer;

struct Request {
  Path input;
  Path client;  // The root that an input that is a number belongs to; empty for the default.
  pictures::Appearance appearance;
  std::optional<float> time;  // To show a clip paused at; with none it plays.
};

// The part of the window that shows the picture, in this frame. Buttons, keys and the wheel are read from ImGui.
struct Viewport {
  vec2 size{1};     // In points.
  vec2 pointer{0};  // In points from its top left.
  bool hovered = false;
  bool held = false;      // A button went down on it, and is still down.
  bool has_keys = false;  // No text box is taking them.
  float seconds = 0;      // Since the frame before.

  float aspect() const { return size.x / size.y; }
};

struct PanelContext {
  render::Renderer& renderer;
  UiRenderer& ui;
  render::Style& style;
  pictures::Appearance& appearance;
  bool reopen = false;  // Set by a panel that has changed `appearance`.
};

// Made on any thread, and then used by the window's alone.
class View {
 public:
  virtual ~View() = default;

  // Takes over the camera, and whatever else the user has set, from an earlier load of the same input.
  virtual void continue_from(View& earlier) = 0;

  // Brings all of it into the picture.
  virtual void frame(float aspect) = 0;
  // Moves the camera and the clock. True while the picture changes with no further input.
  virtual bool update(const Viewport& viewport) = 0;
  // Sets the scene's camera and time too. `guides` asks for aids that are no part of the content.
  virtual void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) = 0;

  // If it can be dressed: its race, or "" for a figure that is no player's.
  virtual std::optional<std::string> wearer() const { return std::nullopt; }

  // The sections of the right-hand panel.
  virtual void show_panels(PanelContext& context) = 0;
  // One line of controls below the picture.
  virtual bool has_timeline() const { return false; }
  virtual void show_timeline() {}
};

struct OpenedView {
  std::unique_ptr<View> view;  // Null for a folder that is only there to be browsed.
  // The files that it was made from, and those whose coming would change it, by their names in Input::files.
  std::vector<std::string> watched;
};

// `input` is the request's, located. The view must not outlive the opener.
Result<OpenedView> open_view(tasks::Opener& opener, const client::Input& input, const Request& request,
                             Diagnostics& warnings);

}  // namespace granary::viewer
