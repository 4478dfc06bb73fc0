#pragma once

// Keys as players blend them, and splines as they are, at four moments at once.

#include "formats/gltf/fit/clip.hpp"

namespace granary::gltf {

// Players differ. Blender blends the four numbers of two turns, and brings the result to unit length. glTF asks for a
// steady turn, and three.js does not mend its length. The first and third lanes play as three.js, and the others as
// Blender. Those that do both, such as Godot, lie between.
inline lanes::Mat3 play_turn(const lanes::Vec4& a, const lanes::Vec4& b, lanes::Floats share) {
  using lanes::Floats;
  constexpr Floats kIsSteady{1, 0, 1, 0};
  const Floats cosine = dot(a, b);
  const Floats bend = (lanes::abs(cosine) - 1) * kIsSteady;
  // The first terms of the series in portable::slerp.
  const auto weight = [bend](Floats s) {
    const Floats square = s * s;
    const Floats third = 1 + (square - 9) * (bend * (1.0f / 21));
    const Floats second = 1 + (square - 4) * (bend * (1.0f / 10)) * third;
    return s * (1 + (square - 1) * (bend * (1.0f / 3)) * second);
  };
  const Floats of_b = weight(share);
  const lanes::Vec4 turn = a * weight(1 - share) + b * (cosine < 0 ? -of_b : of_b);
  return to_matrix(turn, kIsSteady + dot(turn, turn) * (1 - kIsSteady));
}

// Reads a bone's splines at times that do not fall.
class SplineReader {
 public:
  explicit SplineReader(const BoneSplines& splines) : splines_(&splines) {}

  // Goes to any time, later or earlier.
  void seek(float time) {
    position_ = splines_->position.piece_at(time);
    orientation_ = splines_->orientation.piece_at(time);
    for (size_t i = 0; i < 3; ++i) scale_[i] = splines_->scale[i].piece_at(time);
  }

  lanes::Vec3 translation(lanes::Floats times) { return splines_->position.at(times, position_).xyz(); }

  lanes::Mat3 scale(lanes::Floats times) {
    const auto column = [&](size_t i) { return splines_->scale[i].at(times, scale_[i]).xyz(); };
    return {column(0), column(1), column(2)};
  }

  // All but the translation, given the scale at those times.
  lanes::Mat3 linear(lanes::Floats times, const lanes::Mat3& scale) {
    const lanes::Vec4 turn = splines_->orientation.at(times, orientation_);
    const lanes::Mat3 inner = to_matrix(turn, dot(turn, turn)) * scale;
    return splines_->outer_scale ? lanes::splat(*splines_->outer_scale) * inner : inner;
  }

 private:
  const BoneSplines* splines_;
  size_t position_ = 0;
  size_t orientation_ = 0;
  std::array<size_t, 3> scale_{};
};

}  // namespace granary::gltf
