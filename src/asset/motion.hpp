#pragma once

#include <vector>

#include "asset/model.hpp"

namespace granary {

// A model-space matrix for each bone of a skeleton, in file units.
using Pose = std::vector<mat4>;

enum class Playback : uint8_t { InPlace, WithRootMotion };

// A clip that can be played. There are two kinds on purpose: exact splines from source files, and the quantised
// keys of cooked files, which the runtime samples.
class Motion {
 public:
  virtual ~Motion() = default;

  // In seconds; may be 0.
  virtual float duration() const = 0;

  // Tracks find their bones by name. A time past the duration loops; the duration itself is the last pose.
  virtual Pose pose(const Model& model, float time, Playback playback) const = 0;
};

}  // namespace granary
