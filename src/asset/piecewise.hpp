#pragma once

// A spline as one polynomial for each span between its knots. That takes longer to make than one exact sample, and is
// then many times as quick to sample. `asset/spline.hpp` is its oracle.

#include <algorithm>
#include <span>
#include <vector>

#include "asset/clip.hpp"
#include "asset/lanes.hpp"

namespace granary {

// A curve of up to four numbers, for times from 0 on. It has no jumps: each becomes a ramp that ends at the jump's
// time.
class Piecewise {
 public:
  struct Piece {
    lanes::Floats terms[4];  // Of a cubic in (time - start) * pace, the constant first.
    float start = 0;
    float end = 0;  // The next one's start. The last piece never ends.
    float pace = 1;
    bool starts_at_corner = false;  // Whether the speed may change at once there.
  };

  // The length of a ramp, in seconds, unless the floats around `time` lie too far apart for that.
  static float ramp_at(float time) { return std::max(1e-5f, 4e-7f * time); }

  explicit Piecewise(lanes::Floats constant = lanes::Floats{});
  // The knots and the degree of `curve`, with one of `controls` for each knot. A spline commutes with any affine map,
  // so the controls may be in another space than the curve's own. There is at least one.
  Piecewise(const Curve& curve, std::span<const lanes::Floats> controls);

  // Adds `velocity` times the time.
  void add_drift(lanes::Floats velocity);

  // `change` is linear.
  void change_terms(auto change) {
    for (Piece& piece : pieces_) std::ranges::transform(piece.terms, piece.terms, change);
  }

  bool moves() const { return moves_; }
  std::span<const Piece> pieces() const { return pieces_; }
  size_t piece_at(float time) const;

  // `piece` is that of `time` or any before it, and becomes that of `time`. The time is finite.
  lanes::Floats at(float time, size_t& piece) const {
    while (time >= pieces_[piece].end) ++piece;
    const Piece& found = pieces_[piece];
    const lanes::Floats u = lanes::splat((time - found.start) * found.pace);
    return (found.terms[0] + found.terms[1] * u) + (found.terms[2] + found.terms[3] * u) * (u * u);
  }

  // At four times that do not fall.
  lanes::Vec4 at(lanes::Floats times, size_t& piece) const {
    const lanes::Floats first = at(times[0], piece);
    const lanes::Floats second = at(times[1], piece);
    const lanes::Floats third = at(times[2], piece);
    return lanes::transpose(first, second, third, at(times[3], piece));
  }

 private:
  void add_ramp_to(const Piece& next);

  std::vector<Piece> pieces_;
  bool moves_ = false;
};

}  // namespace granary
