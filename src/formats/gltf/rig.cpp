#include "formats/gltf/rig.hpp"

#include <cmath>

#include "asset/spline.hpp"
#include "base/bytes.hpp"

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

// The curve with `change` made to each control. With no knots, it has the one control `otherwise`.
template <size_t Dimension>
Piecewise carry(const Curve& curve, const std::array<float, Dimension>& otherwise, auto change) {
  const auto control = [&](size_t i) {
    return load<std::array<float, Dimension>>(memory_of(curve.controls).data() + i * sizeof otherwise);
  };
  if (curve.knots.size() <= 1) return Piecewise(change(curve.knots.empty() ? otherwise : control(0)));
  std::vector<lanes::Floats> controls(curve.knots.size());
  for (size_t i = 0; i < controls.size(); ++i) controls[i] = change(control(i));
  return {curve, controls};
}

}  // namespace

Space::Space(const mat4& basis) : to_display_(basis), mirrors_(glm::determinant(mat3(basis)) < 0) {
  const float metres = glm::length(vec3(basis[0]));
  to_joint_ = mat4(mat3(metres));
  if (mirrors_) to_joint_[0][0] = -metres;
  root_ = {vec3(basis[3]), glm::normalize(glm::quat_cast(mat3(basis * glm::inverse(to_joint_))))};
}

quat Space::convert(quat turn) const { return mirrors_ ? quat(turn.w, turn.x, -turn.y, -turn.z) : turn; }

mat3 Space::convert(const mat3& scale) const {
  constexpr mat3 kMirror(-1, 0, 0, 0, 1, 0, 0, 0, 1);
  return mirrors_ ? kMirror * scale * kMirror : scale;
}

Transform Space::convert(const Transform& local, bool is_root) const {
  const Transform result{mat3(to_joint_) * local.position, convert(local.orientation), convert(local.scale_shear)};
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
    for (const float time : scale_breaks()) {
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

// Each step from a track's value to its node's is linear, so the same steps can be taken with the controls.
BoneSplines BoneCurve::splines() const {
  const auto columns_of = [](const mat3& m) {
    return std::array{Piecewise(lanes::pack(m[0])), Piecewise(lanes::pack(m[1])), Piecewise(lanes::pack(m[2]))};
  };
  if (!track_) {
    const Transform rest = at(0);
    return {.position = Piecewise(lanes::pack(rest.position)),
            .orientation = Piecewise(lanes::pack(rest.orientation)),
            .scale = columns_of(rest.scale_shear),
            .diagonal = Piecewise(lanes::pack(to_trs(rest).scale))};
  }
  const auto placement_at = [&](float time) {
    const Transform placement = bone_ == 0 ? root_placement(*group_, duration_, time, playback_) : Transform();
    return space_->convert(placement, model_->skeleton.bones[bone_].parent == kNoBone);
  };
  const Transform placed = placement_at(0);

  const mat4 to_parent = mat4(parent_stretch_) * to_matrix(placed) * space_->to_joint();
  BoneSplines splines;
  splines.position = carry<3>(track_->position, {}, [&](const std::array<float, 3>& xyz) {
    return lanes::pack(transform_point(to_parent, std::bit_cast<vec3>(xyz)));
  });
  if (bone_ == 0 && duration_ > 0) {
    splines.position.add_drift(lanes::pack((placement_at(duration_).position - placed.position) / duration_));
  }
  splines.orientation = carry<4>(track_->orientation, {0, 0, 0, 1}, [&](const std::array<float, 4>& xyzw) {
    return lanes::pack(placed.orientation * space_->convert(quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2])) * turn_);
  });

  mat3 outer = parent_stretch_ * placed.scale_shear[0][0];
  if (!is_even(placed.scale_shear)) {
    const mat3 turn = glm::mat3_cast(placed.orientation);
    outer = parent_stretch_ * turn * placed.scale_shear * glm::transpose(turn);
  }
  mat3 before_scale = glm::transpose(glm::mat3_cast(turn_));
  if (is_even(outer)) {
    before_scale *= outer[0][0];
  } else {
    splines.outer_scale = outer;
  }
  const auto carry_scale = [&](auto part) {
    return carry<9>(track_->scale_shear, {1, 0, 0, 0, 1, 0, 0, 0, 1}, [&](const std::array<float, 9>& rows) {
      return lanes::pack(part(before_scale * space_->convert(glm::transpose(std::bit_cast<mat3>(rows))) * unstretch_));
    });
  };
  for (int i = 0; i < 3; ++i) splines.scale[i] = carry_scale([i](const mat3& scale) { return scale[i]; });
  splines.diagonal = carry_scale([](const mat3& scale) { return vec3(scale[0][0], scale[1][1], scale[2][2]); });
  return splines;
}

std::vector<float> BoneCurve::scale_breaks() const {
  std::vector<const Curve*> curves;
  if (track_) {
    curves.push_back(&track_->scale_shear);
    // Under an uneven scale that no node holds, a bone's turn changes its own scale.
    const bool is_placed_scaled = bone_ == 0 && group_->placement.scale_shear != mat3(1);
    if (is_placed_scaled || !is_even(parent_stretch_)) curves.push_back(&track_->orientation);
  }
  return breaks_of(curves, duration_);
}

float BoneCurve::shear() const {
  const std::vector<float> times = scale_breaks();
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
