#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "asset/math.hpp"

namespace granary {

// A non-uniform B-spline. Above degree 1 it does not pass through its controls. With no knots it is the identity.
struct Curve {
  uint32_t degree = 0;
  std::vector<float> knots;     // In seconds; never decreasing.
  std::vector<float> controls;  // As many as knots, each of the track's dimension.
};

// The whole local transform of the bone of that name; it replaces the rest transform.
struct Track {
  std::string name;
  Curve position;     // x, y, z
  Curve orientation;  // x, y, z, w
  Curve scale_shear;  // A 3x3 matrix, row by row.
};

// One animated number: the weight of the morph target of that name, if there is one.
struct ScalarTrack {
  std::string name;
  Curve value;
};

struct TextMark {
  float time = 0;  // In seconds; may lie past the end of the clip.
  std::string text;
};

// The tracks for one model.
struct TrackGroup {
  std::string name;
  std::vector<Track> tracks;
  std::vector<TextMark> marks;
  Transform placement;       // The parent of bone 0, if that has a track.
  vec3 loop_translation{0};  // The travel in one cycle that was taken out of the root's track.
  std::vector<ScalarTrack> scalars;
};

struct Clip {
  std::string name;
  float duration = 0;   // In seconds.
  float time_step = 0;  // Between the frames that the artist's tool exported.
  std::vector<TrackGroup> groups;
};

}  // namespace granary
