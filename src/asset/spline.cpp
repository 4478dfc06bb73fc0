#include "asset/spline.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <unordered_map>

#include "asset/pose.hpp"

namespace granary {
namespace {

constexpr size_t kMaxDimension = 9;

// Controls are not unit quaternions, so only the blend is normalised.
quat unit_orientation(const std::array<float, 4>& xyzw) {
  const glm::dvec4 blend(xyzw[0], xyzw[1], xyzw[2], xyzw[3]);
  const double length = glm::length(blend);
  if (length == 0) return {1, 0, 0, 0};
  const vec4 unit(blend / length);
  return {unit.w, unit.x, unit.y, unit.z};
}

}  // namespace

// De Boor's algorithm, with the knots and controls repeated past both ends.
void sample_curve(const Curve& curve, float time, std::span<float> value) {
  const size_t dimension = value.size();
  assert(dimension <= kMaxDimension && curve.degree <= kMaxCurveDegree);
  assert(curve.controls.size() == curve.knots.size() * dimension);
  if (curve.knots.size() <= 1) {
    std::ranges::copy(curve.controls, value.begin());
    return;
  }

  const ptrdiff_t last = std::ssize(curve.knots) - 1;
  const ptrdiff_t degree = curve.degree;
  const auto clamped = [last](ptrdiff_t index) { return std::clamp<ptrdiff_t>(index, 0, last); };
  time = std::clamp(time, curve.knots.front(), curve.knots.back());
  const ptrdiff_t next = clamped(std::ranges::upper_bound(curve.knots, time) - curve.knots.begin());

  std::array<std::array<float, kMaxDimension>, kMaxCurveDegree + 1> points;
  for (ptrdiff_t j = 0; j <= degree; ++j) {
    std::copy_n(&curve.controls[clamped(next - degree + j) * dimension], dimension, points[j].begin());
  }
  for (ptrdiff_t round = 1; round <= degree; ++round) {
    for (ptrdiff_t j = degree; j >= round; --j) {
      const float from = curve.knots[clamped(next - degree + j - 1)];
      const float to = curve.knots[clamped(next + j - round)];
      const float share = from == to ? 1 : (time - from) / (to - from);
      for (size_t k = 0; k < dimension; ++k) points[j][k] = (1 - share) * points[j - 1][k] + share * points[j][k];
    }
  }
  std::copy_n(points[degree].begin(), dimension, value.begin());
}

quat sample_orientation(const Track& track, float time) {
  std::array<float, 4> xyzw{0, 0, 0, 1};
  sample_curve(track.orientation, time, xyzw);
  return unit_orientation(xyzw);
}

Transform sample_track(const Track& track, float time) {
  std::array<float, 3> position{};
  std::array<float, 9> rows{1, 0, 0, 0, 1, 0, 0, 0, 1};
  sample_curve(track.position, time, position);
  sample_curve(track.scale_shear, time, rows);
  return {{position[0], position[1], position[2]},
          sample_orientation(track, time),
          {rows[0], rows[3], rows[6], rows[1], rows[4], rows[7], rows[2], rows[5], rows[8]}};
}

std::vector<const Track*> bind_tracks(const TrackGroup* group, const Skeleton& skeleton) {
  std::vector<const Track*> bound(skeleton.bones.size());
  if (!group) return bound;
  std::unordered_map<std::string_view, const Track*> by_name(group->tracks.size());
  for (const Track& track : group->tracks) by_name.emplace(track.name, &track);
  for (size_t i = 0; i < bound.size(); ++i) {
    if (const auto found = by_name.find(skeleton.bones[i].name); found != by_name.end()) bound[i] = found->second;
  }
  return bound;
}

const TrackGroup* choose_group(const Clip& clip, const Model& model) {
  const auto namesakes = std::ranges::count(clip.groups, model.name, &TrackGroup::name);
  if (namesakes == 1) return &*std::ranges::find(clip.groups, model.name, &TrackGroup::name);

  const TrackGroup* best = nullptr;
  std::pair<ptrdiff_t, bool> best_score{-1, false};
  for (const TrackGroup& group : clip.groups) {
    const auto matches = std::ranges::count_if(bind_tracks(&group, model.skeleton), std::identity());
    if (const std::pair score{matches, group.name == model.name}; score > best_score) {
      best = &group;
      best_score = score;
    }
  }
  return best;
}

float loop_time(float time, float duration) {
  if (duration <= 0) return 0;
  const float within = std::fmod(time, duration);
  if (within < 0) return within + duration;
  return within == 0 && time > 0 ? duration : within;
}

Transform root_placement(const TrackGroup& group, float duration, float time, Playback playback) {
  Transform placement = group.placement;
  if (playback == Playback::InPlace) {
    placement.position = vec3(0);
  } else if (duration > 0) {
    placement.position += group.loop_translation * (time / duration);
  }
  return placement;
}

Pose SplineMotion::pose(const Model& model, float time, Playback playback) const {
  const TrackGroup* group = choose_group(clip_, model);
  const std::vector<const Track*> tracks = bind_tracks(group, model.skeleton);
  const float clip_time = loop_time(time, clip_.duration);

  Pose pose(tracks.size());
  for (size_t i = 0; i < pose.size(); ++i) {
    pose[i] = to_matrix(tracks[i] ? sample_track(*tracks[i], clip_time) : model.skeleton.bones[i].rest);
  }
  if (!pose.empty()) {
    pose[0] = to_matrix(tracks[0] ? root_placement(*group, clip_.duration, time, playback) : model.placement) * pose[0];
  }
  chain_parents(model.skeleton, pose);
  return pose;
}

}  // namespace granary
