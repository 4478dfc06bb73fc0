#pragma once

#include <optional>
#include <span>

#include "render/renderer.hpp"

namespace granary::render {

// Where the user wants the camera. What is left open, the drawable chooses.
struct Shot {
  std::optional<float> yaw;  // In degrees, as in Orbit.
  std::optional<float> pitch;
  // In degrees, by which the subject leans clockwise. A drawable only leaves room for it: see `rolled`.
  std::optional<float> roll;
  bool portrait = false;  // An actor is framed by its head and hair.
  float distance = 1;     // A factor on the fitted one.
  bool top = false;       // Straight down, with north up.
  // For a map: stand here and look along yaw and pitch. In metres east, south, and above the ground.
  std::optional<vec3> eye;
  bool floor_shadow = false;  // Leave room for Style::floor_shadow.
};

// One picture of a series.
struct Moment {
  float time = 0;  // In seconds.
  float turn = 0;  // In degrees, added to the yaw.
};

// Anything that can be framed and drawn: an actor, or a map. It is made, and framed, without the device.
class Drawable {
 public:
  virtual ~Drawable() = default;

  // Of the clip, in seconds; 0 if nothing moves.
  virtual float duration() const { return 0; }

  // Whether it shows effects that go on past its duration, so that the end of a series does not meet the start.
  virtual bool has_running_effects() const { return false; }

  // The time at which a series of that many pictures starts, if the user asks for that one, or for none.
  virtual float start_time(std::optional<float> asked, uint32_t /*frames*/) const { return asked.value_or(0); }

  // The seconds that pass between two pictures of a turntable.
  virtual float turntable_step() const { return 0; }

  // The picture's size where the user gives none.
  virtual gpu::Size natural_size(const Shot& /*shot*/) const { return {800, 800}; }

  // One for each moment. They keep one distance and one target, so that a series does not shake.
  virtual std::vector<Camera> cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const = 0;

  // Adds itself to a scene whose camera, style and time are set. The first call uploads it, so every call must have
  // the same renderer. The scene points into the drawable.
  virtual void add_to(Scene& scene, Renderer& renderer) = 0;
};

}  // namespace granary::render
