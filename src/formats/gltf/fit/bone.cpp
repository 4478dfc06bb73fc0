#include "formats/gltf/fit/bone.hpp"

#include "formats/gltf/fit/playing.hpp"

namespace granary::gltf {
namespace {

using lanes::Floats;
using Form = ChannelFitter::Form;

// The usual error of a turn in 16-bit numbers, in radians.
constexpr float kShortRounding = 2.5e-5f;

// The greatest over a clip, relative to the bone's parent.
struct Extent {
  float offset = 0;
  float stretch = 0;
};

Extent extent_of(const BoneSplines& splines, float duration) {
  SplineReader reader(splines);
  Floats offset{};
  for (const Piecewise::Piece& piece : splines.position.pieces()) {
    offset = lanes::max(lanes::square_across(piece.terms[0]), offset);
  }
  Floats stretch{};
  const auto look_at = [&](Floats times) {
    stretch = lanes::max(longest_column_squared(reader.linear(times, reader.scale(times))), stretch);
  };
  if (splines.scale_moves() || splines.outer_scale) {
    const Landmarks landmarks(std::array{&splines.orientation, &splines.scale[0], &splines.scale[1], &splines.scale[2]},
                              duration);
    for (size_t i = 0; i < landmarks.count(); i += 4) {
      const Floats times = lanes::load(&landmarks.times()[i]);
      look_at(times < duration ? times : lanes::splat(duration));
    }
  } else {
    look_at(Floats{});
  }
  return {.offset = std::sqrt(offset[0]), .stretch = std::sqrt(lanes::largest(stretch))};
}

}  // namespace

std::vector<Levers> levers_of(std::span<const RigBone> bones, std::span<const BoneSplines> splines, float duration) {
  std::vector<Extent> extents(bones.size());
  std::vector<float> outer(bones.size(), 1);  // The stretch of all the bones above.
  for (size_t i = 0; i < bones.size(); ++i) {
    extents[i] = extent_of(splines[i], duration);
    if (const int32_t parent = bones[i].parent; parent != kNoBone) outer[i] = outer[parent] * extents[parent].stretch;
  }
  std::vector<Levers> levers(bones.size());
  std::vector<float> reach(bones.size());  // In the bone's own space.
  for (size_t i = bones.size(); i-- > 0;) {
    const RigBone& bone = bones[i];
    reach[i] = std::max(reach[i], bone.reach());
    const float stretched = extents[i].stretch * reach[i];
    levers[i] = {.translation = outer[i], .rotation = outer[i] * stretched, .scale = outer[i] * reach[i]};
    if (bone.parent != kNoBone) reach[bone.parent] = std::max(reach[bone.parent], extents[i].offset + stretched);
  }
  return levers;
}

BoneFitter::BoneFitter(const RigBone& bone, const BoneCurve& curve, const BoneSplines& splines, const Levers& levers,
                       float duration, float allowance) {
  if (!curve.moves()) return;
  const Trs& rest = bone.rest.outer;
  translation_.emplace(splines.position, Form::Vector, levers.translation, lanes::pack(rest.translation), duration);

  const bool turn_changes_scale = splines.outer_scale && splines.orientation.moves();
  if (duration > 0 && (splines.scale_moves() || turn_changes_scale) && (bone.is_split || splines.outer_scale)) {
    shape_.emplace(bone, curve, splines, levers.scale, duration);
    return;
  }
  if (bone.is_split || splines.outer_scale) {
    add_fixed_shear(bone, curve, splines, levers, duration);
  } else {
    rotation_.emplace(splines.orientation, Form::Turn, levers.rotation, lanes::pack(rest.rotation), duration);
    scale_.emplace(splines.diagonal, Form::Vector, levers.scale, lanes::pack(rest.scale), duration);
  }
  rotation_->rounds = kShortRounding * levers.rotation <= allowance;
}

// The outer node turns as the bone does, and nothing else changes.
void BoneFitter::add_fixed_shear(const RigBone& bone, const BoneCurve& curve, const BoneSplines& splines,
                                 const Levers& levers, float duration) {
  const Transform local = curve.at(0);
  const SplitTransform split = bone.is_split ? split_shear(local, bone.rest) : SplitTransform{to_trs(local)};
  const quat offset = glm::conjugate(glm::normalize(local.orientation)) * split.outer.rotation;
  Piecewise turns = splines.orientation;
  turns.change_terms([&](Floats term) { return lanes::pack(lanes::to_quat(term) * offset); });
  const auto& [outer, inner] = bone.rest;
  rotation_.emplace(std::move(turns), Form::Turn, levers.rotation, lanes::pack(outer.rotation), duration);
  scale_.emplace(Piecewise(lanes::pack(split.outer.scale)), Form::Vector, levers.scale, lanes::pack(outer.scale),
                 duration);
  inner_.emplace(Piecewise(lanes::pack(split.inner)), Form::Turn, levers.rotation, lanes::pack(inner), duration);
}

void BoneFitter::fit(BoneKeys& keys, Period period, size_t margin, const Allowance& allowance,
                     std::vector<Period>& changed) {
  const auto fit_channel = [&](auto& fitter, auto& its_keys) {
    if (!fitter) return;
    if (const std::optional<Period> part = fitter->fit(its_keys, period, margin, allowance)) changed.push_back(*part);
  };
  fit_channel(translation_, keys.translation);
  fit_channel(rotation_, keys.rotation);
  fit_channel(scale_, keys.scale);
  fit_channel(inner_, keys.inner);
  fit_channel(shape_, keys);
  keys.has_short_rotation = rotation_ && rotation_->rounds && keys.rotation.times.size() > 1;
}

void BoneFitter::stop_rounding() {
  if (rotation_) rotation_->rounds = false;
}

}  // namespace granary::gltf
