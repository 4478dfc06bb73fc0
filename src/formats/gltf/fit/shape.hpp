#pragma once

// The keys of a bone whose shear changes, or whose turn changes its scale. Its turns and the scale between them mean
// nothing apart, so they share their times.

#include "formats/gltf/fit/clip.hpp"
#include "formats/gltf/fit/spacing.hpp"

namespace granary::gltf {

class ShapeFitter {
 public:
  // `lever` is how far from the joint lies anything that the bone moves. The references must outlive this, and the
  // duration is above 0.
  ShapeFitter(const RigBone& bone, const BoneCurve& curve, const BoneSplines& splines, float lever, float duration);

  // As ChannelFitter::fit, for all of `keys` but the translation.
  std::optional<Period> fit(BoneKeys& keys, Period period, size_t margin, const Allowance& allowance);

 private:
  SplitTransform shape_at(float time, const SplitTransform& before) const;
  void write(BoneKeys& keys, float slack) const;

  const RigBone* bone_;
  const BoneCurve* curve_;
  const BoneSplines* splines_;
  float lever_;
  float slack_ = 0;  // In metres: how little a channel may change and be taken for still.
  Landmarks landmarks_;
  Keys<SplitTransform> shapes_;
};

}  // namespace granary::gltf
