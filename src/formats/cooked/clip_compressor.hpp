#pragma once

#include "formats/cooked/scene.hpp"

namespace granary::cooked {

// Error is measured at each joint, and at points that lie this far from it along each axis in the bind pose.
inline constexpr float kProbeDistanceInMetres = 0.1f;

// Packs `clip` so that, played through the runtime on each of `models`, it strays at most `tolerance` metres from
// its splines. Where that cannot be had, as at a jump, the result's `error` says what can. Tracks that none of the
// models has a bone for are packed as if each swung a long limb; with no models at all, units are taken as
// centimetres.
Result<PackedClip> compress_clip(const Clip& clip, std::span<const Model> models, float tolerance);

// How far apart two poses of a model put each bone's joint and probes, in file units.
std::vector<float> pose_errors(const Model& model, const Pose& a, const Pose& b);

}  // namespace granary::cooked
