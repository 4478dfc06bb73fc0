#pragma once

// A clip is a function from the phase of its cycle, 0 to 1, to a pose, sampled into quadratic splines.

#include <functional>

#include "asset/clip.hpp"
#include "asset/portable_math.hpp"
#include "sample/sample.hpp"
#include "sample/shapes.hpp"

namespace granary::sample {

// In degrees. Positive pitch tips an upright bone forwards, and swings a hanging one back.
inline quat turned(float pitch, float roll = 0, float yaw = 0) {
  return portable::from_euler(glm::radians(vec3(pitch, roll, yaw)));
}

inline float wave(float phase) { return portable::sin(phase * kTurn); }

// A transform against its parent for each bone. The root's holds the whole placement.
using LocalPose = std::vector<Transform>;

Clip sampled_clip(std::string_view name, const Model& model, float duration, int spans,
                  const std::function<LocalPose(float phase)>& pose_at);

// Adds the Granny file of that package name, and an .msa beside it that ends with `groups`.
void add_clip(std::vector<File>& all, std::string_view package, const Clip& clip, std::string_view groups = {});

}  // namespace granary::sample
