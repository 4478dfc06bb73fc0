#pragma once

// Covers a curve, whose time is in ticks, with parabolas that start and end on it at whole ticks. For channel_fit.cpp.

#include <array>
#include <span>
#include <vector>

#include "formats/cooked/cursor.hpp"

namespace granary::cooked {

struct TickRange {
  uint32_t first = 0;
  uint32_t last = 0;
};

// It starts where the one before it ends.
struct Parabola {
  Floats to{};    // The curve's value at `end`.
  Floats bend{};  // How far its middle lies from the straight line.
  uint16_t end = 0;
  bool can_split = false;  // It covers more than one span.
  bool will_split = false;
};

// A stretch of a curve, cut into spans that one parabola each can follow: at its knots, and more finely where it is
// cubic, has a kink or jumps. A distance between rotations is that between their unit quaternions.
class SampledCurve {
 public:
  // There are always two spans or more, so `ticks` must be two ticks long or more.
  SampledCurve(const Piecewise& curve, bool is_rotation, TickRange ticks, float tolerance);

  // The least and the most of each lane.
  std::pair<Floats, Floats> bounds() const;
  bool stays_near(Floats row, float distance) const;

  // Each covers as many spans as it can within the tolerance, and always one.
  std::vector<Parabola> cover() const;
  // Two that cover half of the spans each.
  std::array<Parabola, 2> halves() const;

 private:
  // Sampled at the end of each of its quarters.
  struct Span {
    Floats ticks;
    lanes::Vec4 values;
    Floats weights;  // Of a squared distance there.
    Floats last;     // The row at its end.
    uint32_t end;
  };
  class Sums;

  void add_span(Cursor& cursor, uint32_t end);
  Floats weights_of(const lanes::Vec4& values) const;
  bool is_within(const lanes::Vec4& tried, const lanes::Vec4& values, Floats weights, float distance) const;
  Sums start_at(size_t span) const;
  bool follows(const Sums& sums, const Parabola& parabola, std::span<const Span> spans) const;

  Floats start_{};
  bool is_rotation_;
  float tolerance_;
  uint32_t first_tick_;
  std::vector<Span> spans_;
};

}  // namespace granary::cooked
