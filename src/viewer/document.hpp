#pragma once

// What the window has open: its picture, its camera and its panels.

#include "viewer/open_exhibit.hpp"

namespace granary::viewer {

class UiRenderer;

struct Request {
  Path input;
  ExhibitOptions options;
  render::Shot shot;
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
  ExhibitOptions& options;
  bool reopen = false;  // Set by a panel that has changed `options`.
};

// Made on any thread, and then used by the window's alone.
class Document {
 public:
  virtual ~Document() = default;

  // The files that it was made from, and those whose coming would change it, by their names in files().
  virtual std::vector<std::string> packages() const = 0;
  virtual std::shared_ptr<const FileSource> files() const = 0;

  // Takes over the camera, and whatever else the user has set, from an earlier load of the same input.
  virtual void continue_from(Document& earlier) = 0;

  // Brings all of it into the picture.
  virtual void frame(float aspect) = 0;
  // Moves the camera and the clock. True while the picture changes with no further input.
  virtual bool update(const Viewport& viewport) = 0;
  // Sets the scene's camera and time too. `guides` asks for aids that are no part of the content.
  virtual void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) = 0;

  // The sections of the right-hand panel.
  virtual void show_panels(PanelContext& context) = 0;
  // One line of controls below the picture.
  virtual bool has_timeline() const { return false; }
  virtual void show_timeline() {}
};

// Null for a folder that is only there to be browsed.
Result<std::unique_ptr<Document>> open_document(content::Workspace& workspace, const Request& request,
                                                Diagnostics& warnings);

// The path, relative to a client's root, that a click on that package opens; empty if it is nothing to open.
std::string_view input_for(std::string_view package);

}  // namespace granary::viewer
