#pragma once

// A clip's splines as keys that glTF blends linearly.

#include <span>
#include <vector>

#include "formats/gltf/keys.hpp"
#include "formats/gltf/rig.hpp"

namespace granary::gltf {

// No key if the channel stays at rest, and one if it stays elsewhere. More reach from 0 to the clip's end.
// Turns are x, y, z, w, and neighbours may lie in opposite hemispheres.
using BoneChannel = Keys<lanes::Floats>;

// What 1 is in glTF's signed 16-bit numbers.
inline constexpr float kShortUnit = 32767;

struct BoneKeys {
  BoneChannel translation;
  BoneChannel rotation;
  BoneChannel scale;
  BoneChannel inner;                // The turn of a split bone's second node.
  bool has_short_rotation = false;  // Whether each number in `rotation` is a whole multiple of 1 / kShortUnit.
};

struct FittedClip {
  std::vector<BoneKeys> bones;
  float error = 0;  // The greatest that was measured, in metres.
};

// The fewest keys found that keep every corner of every bone's box within `tolerance` metres of the curves,
// measured through the whole skeleton.
FittedClip fit_clip(std::span<const RigBone> bones, std::span<const BoneCurve> curves, float duration, float tolerance);

}  // namespace granary::gltf
