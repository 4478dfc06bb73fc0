#pragma once

// The keys of one channel, which can be fitted again for any part of the clip.

#include "formats/gltf/fit/clip.hpp"
#include "formats/gltf/fit/spacing.hpp"

namespace granary::gltf {

class ChannelFitter {
 public:
  enum class Form : uint8_t { Vector, Turn };

  // `lever` is the metres that an error of one unit, or one radian, moves anything.
  ChannelFitter(Piecewise curve, Form form, float lever, lanes::Floats rest, float duration);

  // Makes the keys of `period` and of `margin` lines around it anew. `keys` is empty, or is from the last call. Gives
  // the period in which they changed, if any.
  std::optional<Period> fit(BoneChannel& keys, Period period, size_t margin, const Allowance& allowance);

  // Whether the keys that it makes from here on are rounded to 16 bits.
  bool rounds = false;

 private:
  lanes::Floats value_at(float time, size_t& piece) const;
  float distance(lanes::Floats a, lanes::Floats b) const;
  void sample_landmarks();
  template <Form Kind>
  std::vector<float> space_keys(Period period, float first_guess, const Allowance& allowance) const;
  void place_values(BoneChannel& keys, KeyRange range) const;

  Piecewise curve_;
  Form form_;
  float lever_;  // For a distance between two values.
  lanes::Floats rest_;
  float duration_;
  bool has_fitted_ = false;
  std::optional<Landmarks> landmarks_;  // Only if the curve moves.
  std::vector<float> numbers_;          // The first number at each landmark, then the second at each, and so on.
  float spread_ = 0;                    // How far the curve gets from its first value.
  float rounding_ = 0;                  // Of its largest value.
};

}  // namespace granary::gltf
