#include "asset/piecewise.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <limits>

#include "asset/spline.hpp"

namespace granary {
namespace {

using lanes::Floats;
using Piece = Piecewise::Piece;

constexpr float kNever = std::numeric_limits<float>::infinity();

bool are_equal(Floats a, Floats b) { return lanes::largest(lanes::abs(a - b)) == 0; }

// De Boor's algorithm on polynomials: the piece from `start` to the knot `next`.
template <ptrdiff_t Degree>
Piece expand_span(std::span<const float> knots, std::span<const Floats> controls, ptrdiff_t next, float start) {
  const auto clamped = [last = std::ssize(knots) - 1](ptrdiff_t i) { return std::clamp<ptrdiff_t>(i, 0, last); };
  const float length = knots[next] - start;
  std::array<std::array<Floats, kMaxCurveDegree + 1>, Degree + 1> points{};
#pragma GCC unroll 4
  for (ptrdiff_t j = 0; j <= Degree; ++j) points[j][0] = controls[clamped(next - Degree + j)];
#pragma GCC unroll 4
  for (ptrdiff_t round = 1; round <= Degree; ++round) {
#pragma GCC unroll 4
    for (ptrdiff_t j = Degree; j >= round; --j) {
      const float from = knots[clamped(next - Degree + j - 1)];
      const float to = knots[clamped(next + j - round)];
      const float share_at_start = from == to ? 1 : (start - from) / (to - from);
      const float share_gained = from == to ? 0 : length / (to - from);
      Floats lower_step{};
#pragma GCC unroll 4
      for (ptrdiff_t power = 0; power <= round; ++power) {
        const Floats step = points[j][power] - points[j - 1][power];
        points[j][power] = points[j - 1][power] + step * share_at_start + lower_step * share_gained;
        lower_step = step;
      }
    }
  }
  const auto& [constant, linear, square, cube] = points[Degree];
  const float pace = length > std::numeric_limits<float>::min() ? 1 / length : 1;
  return {.terms = {constant, linear, square, cube}, .start = start, .end = knots[next], .pace = pace};
}

constexpr std::array kExpanders{expand_span<0>, expand_span<1>, expand_span<2>, expand_span<3>};

}  // namespace

Piecewise::Piecewise(Floats constant) : pieces_{{.terms = {constant}, .end = kNever}} {}

Piecewise::Piecewise(const Curve& curve, std::span<const Floats> controls) {
  assert(curve.degree <= kMaxCurveDegree && !controls.empty() && controls.size() == curve.knots.size());
  moves_ = !std::ranges::all_of(controls, [&](Floats control) { return are_equal(control, controls[0]); });
  if (!moves_) {
    *this = Piecewise(controls[0]);
    return;
  }
  const std::vector<float>& knots = curve.knots;
  const auto expand = kExpanders[curve.degree];
  pieces_.reserve(knots.size() + 1);
  // Each repeat of a knot costs the curve one order of smoothness there.
  uint32_t repeats = 1;
  for (ptrdiff_t next = 1; next < std::ssize(knots); ++next) {
    if (knots[next] == knots[next - 1]) {
      ++repeats;
      continue;
    }
    Piece piece = expand(knots, controls, next, knots[next - 1]);
    piece.starts_at_corner = repeats >= curve.degree || pieces_.empty();
    if (repeats > curve.degree) add_ramp_to(piece);
    pieces_.push_back(piece);
    repeats = 1;
  }

  // Outside its knots the curve stands still.
  const Floats last_value = expand(knots, controls, std::ssize(knots) - 1, knots.back()).terms[0];
  const Piece after{.terms = {last_value}, .start = knots.back(), .end = kNever, .starts_at_corner = true};
  if (repeats > 1) add_ramp_to(after);
  pieces_.push_back(after);
  if (const Piece first = pieces_.front(); first.start > 0) {
    pieces_.insert(pieces_.begin(), {.terms = {first.terms[0]}, .end = first.start});
  }
}

void Piecewise::add_ramp_to(const Piece& next) {
  if (pieces_.empty()) return;
  const float earliest = pieces_.back().start;
  const float start = std::max(next.start - ramp_at(next.start), (earliest + next.start) / 2);
  if (start <= earliest || next.start - start <= std::numeric_limits<float>::min()) return;
  size_t piece = pieces_.size() - 1;
  const Floats before = at(start, piece);
  if (are_equal(before, next.terms[0])) return;
  pieces_.back().end = start;
  pieces_.push_back({.terms = {before, next.terms[0] - before},
                     .start = start,
                     .end = next.start,
                     .pace = 1 / (next.start - start),
                     .starts_at_corner = true});
}

void Piecewise::add_drift(Floats velocity) {
  if (are_equal(velocity, Floats{})) return;
  moves_ = true;
  for (Piece& piece : pieces_) {
    piece.terms[0] += velocity * piece.start;
    piece.terms[1] += velocity / piece.pace;
  }
}

size_t Piecewise::piece_at(float time) const {
  return std::ranges::upper_bound(pieces_, time, {}, &Piece::end) - pieces_.begin();
}

}  // namespace granary
