#pragma once

// Chooses which channels a bone needs, and keeps their fitters.

#include "formats/gltf/fit/channel.hpp"
#include "formats/gltf/fit/shape.hpp"

namespace granary::gltf {

// How far a change in a bone moves what hangs from it, in metres: the greatest over the clip.
struct Levers {
  float translation = 0;
  float rotation = 0;
  float scale = 0;
};

std::vector<Levers> levers_of(std::span<const RigBone> bones, std::span<const BoneSplines> splines, float duration);

class BoneFitter {
 public:
  // The references must outlive it. `allowance` is the first, in metres.
  BoneFitter(const RigBone& bone, const BoneCurve& curve, const BoneSplines& splines, const Levers& levers,
             float duration, float allowance);

  // As ChannelFitter::fit, for each channel. Adds to `changed`.
  void fit(BoneKeys& keys, Period period, size_t margin, const Allowance& allowance, std::vector<Period>& changed);

  // For when 16 bits prove too few. The whole clip must then be fitted again.
  void stop_rounding();

 private:
  void add_fixed_shear(const RigBone& bone, const BoneCurve& curve, const BoneSplines& splines, const Levers& levers,
                       float duration);

  std::optional<ChannelFitter> translation_;
  std::optional<ChannelFitter> rotation_;
  std::optional<ChannelFitter> scale_;
  std::optional<ChannelFitter> inner_;
  std::optional<ShapeFitter> shape_;  // In the place of the three before it.
};

}  // namespace granary::gltf
