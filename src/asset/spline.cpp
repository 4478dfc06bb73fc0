#include "asset/spline.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstring>
#include <unordered_map>

#include "asset/pose.hpp"

namespace granary {
namespace {

// Controls are not unit quaternions, so only the blend is normalised.
quat unit_orientation(const std::array<float, 4>& xyzw) {
  const glm::dvec4 blend(xyzw[0], xyzw[1], xyzw[2], xyzw[3]);
  const double length = glm::length(blend);
  if (length == 0) return {1, 0, 0, 0};
  const vec4 unit(blend / length);
  return {unit.w, unit.x, unit.y, unit.z};
}

// De Boor's algorithm, with the knots and controls repeated past both ends. With no controls, it gives `otherwise`.
template <size_t Dimension>
std::array<float, Dimension> de_boor(const Curve& curve, float time, const std::array<float, Dimension>& otherwise) {
  using Point = std::array<float, Dimension>;
  assert(curve.degree <= kMaxCurveDegree && curve.controls.size() == curve.knots.size() * Dimension);
  const ptrdiff_t last = std::ssize(curve.knots) - 1;
  const auto clamped = [last](ptrdiff_t index) { return std::clamp<ptrdiff_t>(index, 0, last); };
  const auto control = [&](ptrdiff_t index) {
    Point point;
    std::memcpy(point.data(), &curve.controls[index * Dimension], sizeof point);
    return point;
  };
  if (last <= 0) return last == 0 ? control(0) : otherwise;

  const ptrdiff_t degree = curve.degree;
  time = std::clamp(time, curve.knots.front(), curve.knots.back());
  // The first knot after `time`, or the last. The search has no branch to mispredict.
  ptrdiff_t next = 0;
  for (ptrdiff_t count = last; count > 1; count -= count / 2) {
    next += curve.knots[next + count / 2] <= time ? count / 2 : 0;
  }
  ++next;

  std::array<Point, kMaxCurveDegree + 1> points;
  for (ptrdiff_t j = 0; j <= degree; ++j) points[j] = control(clamped(next - degree + j));
  for (ptrdiff_t round = 1; round <= degree; ++round) {
    for (ptrdiff_t j = degree; j >= round; --j) {
      const float from = curve.knots[clamped(next - degree + j - 1)];
      const float to = curve.knots[clamped(next + j - round)];
      const float share = from == to ? 1 : (time - from) / (to - from);
      for (size_t k = 0; k < Dimension; ++k) points[j][k] = (1 - share) * points[j - 1][k] + share * points[j][k];
    }
  }
  return points[degree];
}

}  // namespace

void sample_curve(const Curve& curve, float time, std::span<float> value) {
  if (curve.knots.empty()) return;
  const auto give = [&](const auto& point) { std::ranges::copy(point, value.begin()); };
  switch (value.size()) {
    case 1: give(de_boor<1>(curve, time, {})); break;
    case 3: give(de_boor<3>(curve, time, {})); break;
    case 4: give(de_boor<4>(curve, time, {})); break;
    default:
      assert(value.size() == 9);
      give(de_boor<9>(curve, time, {}));
      break;
  }
}

quat sample_orientation(const Track& track, float time) {
  return unit_orientation(de_boor<4>(track.orientation, time, {0, 0, 0, 1}));
}

Transform sample_track(const Track& track, float time) {
  const auto position = de_boor<3>(track.position, time, {});
  const auto rows = de_boor<9>(track.scale_shear, time, {1, 0, 0, 0, 1, 0, 0, 0, 1});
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
