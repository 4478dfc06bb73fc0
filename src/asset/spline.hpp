#pragma once

// Exact playback of source clips. It is the oracle for the runtime's quantised sampler and for exported keys.

#include <span>
#include <string_view>
#include <vector>

#include "asset/clip.hpp"
#include "asset/motion.hpp"

namespace granary {

inline constexpr uint32_t kMaxCurveDegree = 3;

// Fills `value`, whose size is the curve's dimension: 1, 3, 4 or 9. A curve with no knots leaves it as it is. A time
// outside the knots is clamped.
void sample_curve(const Curve& curve, float time, std::span<float> value);

// The bone's transform relative to its parent, with a unit orientation. The time is clamped, never looped.
Transform sample_track(const Track& track, float time);
quat sample_orientation(const Track& track, float time);

// The group named like the model; if none or several are, the one with most tracks for its bones. Null only if the
// clip has no groups.
const TrackGroup* choose_group(const Clip& clip, const Model& model);

// For each bone, the first track of its name, or null. `group` may be null.
std::vector<const Track*> bind_tracks(const TrackGroup* group, const Skeleton& skeleton);

// Where `time` falls within a looping clip. The duration itself, and each multiple of it, is the end.
float loop_time(float time, float duration);

// The parent of bone 0 while that has a track. `time` is not looped, so the travel adds up over the cycles.
Transform root_placement(const TrackGroup& group, float duration, float time, Playback playback);

class SplineMotion final : public Motion {
 public:
  explicit SplineMotion(Clip clip) : clip_(std::move(clip)) {}

  const Clip& clip() const { return clip_; }
  float duration() const override { return clip_.duration; }
  Pose pose(const Model& model, float time, Playback playback) const override;

 private:
  Clip clip_;
};

}  // namespace granary
