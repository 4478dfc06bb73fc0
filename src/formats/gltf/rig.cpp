#include "formats/gltf/rig.hpp"

#include <cmath>

#include "asset/spline.hpp"

namespace granary::gltf {
namespace {

constexpr float kEvenEnough = 3e-4f;  // A scale that is this close to even, or to 1, is an exporter's rounding.
constexpr float kFlattest = 1e-3f;    // The least volume of a scale that can be undone, against that of an even one.

bool is_even(const mat3& scale) { return scale == mat3(scale[0][0]); }

bool is_flat(const mat3& scale) {
  const float longest = std::max({glm::length(scale[0]), glm::length(scale[1]), glm::length(scale[2])});
  const bool has_volume = longest > 1e-6f && std::abs(glm::determinant(scale / longest)) > kFlattest;
  return !has_volume;  // True of NaN too.
}

}  // namespace

Space::Space(const mat4& basis) : to_display_(basis), mirrors_(glm::determinant(mat3(basis)) < 0) {
  const float metres = glm::length(vec3(basis[0]));
  to_joint_ = mat4(mat3(metres));
  if (mirrors_) to_joint_[0][0] = -metres;
  root_ = {vec3(basis[3]), glm::normalize(glm::quat_cast(mat3(basis * glm::inverse(to_joint_))))};
}

quat Space::convert(quat turn) const { return mirrors_ ? quat(turn.w, turn.x, -turn.y, -turn.z) : turn; }

Transform Space::convert(const Transform& local, bool is_root) const {
  Transform result{mat3(to_joint_) * local.position, convert(local.orientation), local.scale_shear};
  if (mirrors_) {
    const mat3 mirror(-1, 0, 0, 0, 1, 0, 0, 0, 1);
    result.scale_shear = mirror * local.scale_shear * mirror;
  }
  return is_root ? compose(root_, result) : result;
}

mat4 Space::convert_inverse_bind(const mat4& inverse_bind) const {
  return mat4(glm::mat4x3(glm::dmat4(to_joint_) * glm::dmat4(inverse_bind) * glm::inverse(glm::dmat4(to_display_))));
}

mat3 stretch_of(const mat3& at_rest) {
  const float side = glm::determinant(at_rest) < 0 ? -1 : 1;
  if (is_flat(at_rest)) return mat3(side);
  const mat3 scale = to_transform(mat4(side * at_rest)).scale_shear;
  const float mean = (scale[0][0] + scale[1][1] + scale[2][2]) / 3;
  for (int i = 0; i < 3; ++i) {
    if (glm::distance(scale[i], mat3(mean)[i]) > kEvenEnough * mean) return side * scale;
  }
  return mat3(std::abs(mean - 1) > kEvenEnough ? side * mean : side);
}

BoneCurve::BoneCurve(const Space& space, const Model& model, size_t bone, const mat3& stretch,
                     const mat3& parent_stretch)
    : space_(&space),
      model_(&model),
      bone_(bone),
      unstretch_(glm::inverse(glm::dmat3(stretch))),
      parent_stretch_(parent_stretch),
      is_stretched_(stretch != mat3(1) || parent_stretch != mat3(1)) {}

void BoneCurve::play(const Track* track, const TrackGroup* group, float duration, Playback playback) {
  track_ = track;
  group_ = group;
  duration_ = duration;
  playback_ = playback;
  turn_ = quat(1, 0, 0, 0);
  mat3 scale = at(0).scale_shear;
  if (is_flat(scale)) {  // It starts hidden.
    for (const float time : breaks({&Track::scale_shear})) {
      if (is_flat(scale)) scale = at(time).scale_shear;
    }
  }
  if (is_stretched_ || std::min({scale[0][0], scale[1][1], scale[2][2]}) < 0) {
    turn_ = glm::normalize(to_transform(mat4(scale)).orientation);
  }
}

Transform BoneCurve::at(float time) const {
  Transform local = bone_at(time);
  if (is_stretched_) {
    local = compose({.scale_shear = parent_stretch_}, local);
    local.scale_shear *= unstretch_;
  }
  if (turn_ != quat(1, 0, 0, 0)) {
    local.orientation *= turn_;
    local.scale_shear = glm::transpose(glm::mat3_cast(turn_)) * local.scale_shear;
  }
  return local;
}

Transform BoneCurve::bone_at(float time) const {
  const Bone& bone = model_->skeleton.bones[bone_];
  Transform local = track_ ? sample_track(*track_, time) : bone.rest;
  // A stored orientation that is not of unit length also scales.
  if (!track_ && std::abs(glm::length(local.orientation) - 1) > 1e-5f) local = to_transform(to_matrix(local));
  if (bone_ == 0) {
    local = compose(track_ ? root_placement(*group_, duration_, time, playback_) : model_->placement, local);
  }
  return space_->convert(local, bone.parent == kNoBone);
}

quat BoneCurve::turn_at(float time) const {
  if (!track_ || model_->skeleton.bones[bone_].parent == kNoBone) return glm::normalize(at(time).orientation);
  return space_->convert(sample_orientation(*track_, time)) * turn_;
}

std::vector<float> BoneCurve::breaks(std::initializer_list<Curve Track::*> parts) const {
  std::vector<const Curve*> curves;
  if (track_) {
    for (const auto part : parts) curves.push_back(&(track_->*part));
    // Under an uneven scale that no node holds, a bone's turn changes its own scale.
    const bool is_placed_scaled = bone_ == 0 && group_->placement.scale_shear != mat3(1);
    if (is_placed_scaled || !is_even(parent_stretch_)) curves.push_back(&track_->orientation);
  }
  return breaks_of(curves, duration_);
}

float BoneCurve::shear() const {
  const std::vector<float> times = breaks({&Track::scale_shear});
  float largest = 0;
  for (size_t i = 0; i < 2 * times.size() - 1; ++i) {
    const mat3 scale = at((times[i / 2] + times[(i + 1) / 2]) / 2).scale_shear;
    for (int k = 0; k < 3; ++k) {
      largest = std::max({largest, std::abs(scale[k][(k + 1) % 3]), std::abs(scale[k][(k + 2) % 3])});
    }
  }
  return largest;
}

std::vector<float> breaks_of(std::span<const Curve* const> curves, float duration) {
  std::vector<float> times{0, duration};
  for (const Curve* curve : curves) {
    for (const float knot : curve->knots) times.push_back(std::clamp(knot, 0.0f, duration));
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  times[0] = 0;  // Never -0.
  return times;
}

}  // namespace granary::gltf
