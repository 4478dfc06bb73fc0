#pragma once

// Reads one row of a bone's transform, from the source's polynomials or from the packed parabolas. For the clip
// compressor. Rotations are not of unit length: like that, each span of a quadratic source is exactly one parabola.

#include <algorithm>
#include <span>

#include "asset/lane_masks.hpp"
#include "asset/piecewise.hpp"

namespace granary::cooked {

using lanes::Floats;

inline bool is_same_row(Floats a, Floats b) { return !lanes::any(a != b); }

// It moves only forwards: no time may lie before the one that was asked for last. Unlike Piecewise::at it reads any
// pieces, and holds a constant with no allocation: most rows are constants.
class Cursor {
 public:
  Cursor() = default;
  explicit Cursor(Floats constant) : constant_(constant) {}

  // The last of `pieces` never ends.
  Cursor(std::span<const Piecewise::Piece> pieces, float time)
      : piece_(&*std::ranges::upper_bound(pieces, time, {}, &Piecewise::Piece::end)) {}

  bool is_constant() const { return piece_ == nullptr; }
  bool is_always(Floats row) const { return is_constant() && is_same_row(constant_, row); }

  Floats at(float time) {
    if (is_constant()) return constant_;
    // Whether the next piece has begun is all but random, so the first step takes no branch.
    piece_ += static_cast<int>(time >= piece_->end);
    while (time >= piece_->end) ++piece_;
    const auto& [constant, linear, square, cube] = piece_->terms;
    const Floats u = lanes::splat((time - piece_->start) * piece_->pace);
    return ((cube * u + square) * u + linear) * u + constant;
  }

  lanes::Vec4 at(Floats times) {
    if (is_constant()) return lanes::repeat(constant_);
    const Floats first = at(times[0]);
    const Floats second = at(times[1]);
    const Floats third = at(times[2]);
    return lanes::transpose(first, second, third, at(times[3]));
  }

 private:
  Floats constant_{};
  const Piecewise::Piece* piece_ = nullptr;
};

}  // namespace granary::cooked
