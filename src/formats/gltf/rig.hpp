#pragma once

// A skeleton and its clips, carried into display space.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "asset/actor.hpp"
#include "asset/clip.hpp"
#include "asset/piecewise.hpp"
#include "formats/gltf/trs.hpp"

namespace granary::gltf {

// The change of basis is baked in, so that importers find no scaled or turned root. Bones keep the axes that the
// artist gave them, but for a mirror, and measure in metres.
class Space {
 public:
  explicit Space(const mat4& basis);

  const mat4& to_display() const { return to_display_; }  // For a point of the model.
  const mat4& to_joint() const { return to_joint_; }      // For a point in a bone's space.

  // `is_root` if the transform is relative to the model, and not to another bone.
  Transform convert(const Transform& local, bool is_root) const;
  // These two are of a bone that has a parent.
  quat convert(quat turn) const;
  mat3 convert(const mat3& scale) const;
  mat4 convert_inverse_bind(const mat4& inverse_bind) const;

 private:
  mat4 to_display_;
  mat4 to_joint_;
  Transform root_;
  bool mirrors_;
};

// The constant factor that a bone's node leaves out, so that it neither scales nor mirrors at rest, which Blender's
// bones cannot: bone = node * stretch. `at_rest` is the bone's matrix in display space.
mat3 stretch_of(const mat3& at_rest);

// A node's movement in a form that is quick to sample. Its matrix is outer_scale * orientation * scale.
struct BoneSplines {
  Piecewise position;
  Piecewise orientation;           // Not of unit length.
  std::array<Piecewise, 3> scale;  // The columns.
  Piecewise diagonal;              // Of the scale.
  // Only under an uneven scale that no node holds. There a bone's turn changes its own scale.
  std::optional<mat3> outer_scale;

  bool scale_moves() const { return std::ranges::any_of(scale, &Piecewise::moves); }
};

// The exact movement of one bone's node in one clip, or at rest, in display space.
class BoneCurve {
 public:
  BoneCurve(const Space& space, const Model& model, size_t bone, const mat3& stretch, const mat3& parent_stretch);

  // `track` may be null. Both must outlive this.
  void play(const Track* track, const TrackGroup* group, float duration, Playback playback);

  bool moves() const { return track_ != nullptr; }
  Transform at(float time) const;
  // They agree with `at` to within rounding.
  BoneSplines splines() const;
  // The largest term off the diagonal of its scale, at any time.
  float shear() const;

 private:
  // With both stretches in it.
  Transform bone_at(float time) const;
  // From 0 to the duration: the times between which its scale is smooth.
  std::vector<float> scale_breaks() const;

  const Space* space_;
  const Model* model_;
  size_t bone_;
  mat3 unstretch_;
  mat3 parent_stretch_;
  bool is_stretched_;
  quat turn_{1, 0, 0, 0};  // Moved from the scale into the orientation, so that the scale is positive.
  const Track* track_ = nullptr;
  const TrackGroup* group_ = nullptr;
  float duration_ = 0;
  Playback playback_ = Playback::InPlace;
};

// What the fitting of keys must know of a bone.
struct RigBone {
  int32_t parent = kNoBone;
  Bounds moved;           // Around all that it moves directly, in its own space. Never empty.
  bool is_split = false;  // Whether it takes two nodes to hold its shear.
  SplitTransform rest;
  mat3 stretch{1};

  // From the joint to the farthest corner of `moved`.
  float reach() const { return glm::length(glm::max(glm::abs(moved.min), glm::abs(moved.max))); }
};

// The times from 0 to `duration` between which all of the curves are smooth.
std::vector<float> breaks_of(std::span<const Curve* const> curves, float duration);

}  // namespace granary::gltf
