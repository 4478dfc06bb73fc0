#include "formats/cooked/parabolas.hpp"

#include <algorithm>
#include <cassert>

namespace granary::cooked {
namespace {

using lanes::repeat;
using lanes::Vec4;

// Keeps the sums of a piece exact enough.
constexpr size_t kMostSpansPerPiece = 256;
// A change of a quaternion's length turns nothing, so this much of its square is forgiven. What is left keeps a
// parabola away from zero.
constexpr float kLengthForgiven = 0.98f;

float sum_of_lanes(Floats a) { return (a[0] + a[1]) + (a[2] + a[3]); }

// From four samples of each lane to one row.
Floats merge_samples(const Vec4& samples, auto merge) {
  const auto [a, b, c, d] = lanes::transpose(samples.x, samples.y, samples.z, samples.w);
  return merge(merge(a, b), merge(c, d));
}

}  // namespace

// Running sums over the samples of a piece that grows span by span. They give its least-squares bend at any length
// without another look at the samples. x is in ticks from the start, and y is the value less the one there.
class SampledCurve::Sums {
 public:
  Sums(uint32_t tick, Floats from) : tick_(tick), from_(from) {}

  uint32_t tick() const { return tick_; }
  Floats from() const { return from_; }

  void add(const Span& span) {
    const Floats x = span.ticks - static_cast<float>(tick_);
    const Vec4 xy = (span.values - repeat(from_)) * x;
    xy_ = xy_ + xy;
    xxy_ = xxy_ + xy * x;
    xx_ += x * x;
    xxx_ += x * x * x;
    xxxx_ += (x * x) * (x * x);
    ++count_;
  }

  // `last` is the span that was added last. With u = x / length and h = u(1 - u), the bend is a quarter of
  // sum((y - rise * u) * h) / sum(h * h).
  Parabola solve(const Span& last) const {
    const Floats k = lanes::splat(1 / static_cast<float>(last.end - tick_));
    const Floats yh = merge_samples((xy_ - xxy_ * k) * k, std::plus());
    const Floats uh = (xx_ - xxx_ * k) * (k * k);
    const Floats hh = uh - (xxx_ - xxxx_ * k) * (k * k * k);
    return {.to = last.last,
            .bend = (yh - (last.last - from_) * sum_of_lanes(uh)) * (0.25f / sum_of_lanes(hh)),
            .end = static_cast<uint16_t>(last.end),
            .can_split = count_ > 1};
  }

 private:
  uint32_t tick_;
  uint32_t count_ = 0;
  Floats from_;
  Vec4 xy_{}, xxy_{};
  Floats xx_{}, xxx_{}, xxxx_{};
};

SampledCurve::SampledCurve(const Piecewise& curve, bool is_rotation, TickRange ticks, float tolerance)
    : is_rotation_(is_rotation), tolerance_(tolerance), first_tick_(ticks.first) {
  assert(ticks.last > ticks.first + 1);
  const auto start = static_cast<float>(ticks.first);
  const size_t first_piece = curve.piece_at(start), last_piece = curve.piece_at(static_cast<float>(ticks.last));
  const auto pieces = curve.pieces().subspan(first_piece, last_piece - first_piece);
  Cursor cursor(curve.pieces(), start);
  start_ = cursor.at(start);
  spans_.reserve(pieces.size() + 2);
  uint32_t reached = ticks.first;
  for (const Piecewise::Piece& piece : pieces) {
    const auto nearest_tick = (static_cast<uint32_t>(2 * piece.end) + 1) / 2;
    if (nearest_tick <= reached || nearest_tick >= ticks.last) continue;
    add_span(cursor, nearest_tick);
    reached = nearest_tick;
  }
  if (spans_.empty()) add_span(cursor, (ticks.first + ticks.last) / 2);
  add_span(cursor, ticks.last);
}

inline Floats SampledCurve::weights_of(const Vec4& values) const {
  return is_rotation_ ? 1 / lanes::max(dot(values, values), lanes::splat(1e-6f)) : lanes::splat(1);
}

inline bool SampledCurve::is_within(const Vec4& tried, const Vec4& values, Floats weights, float distance) const {
  const Vec4 gaps = tried - values;
  Floats squares = dot(gaps, gaps);
  if (is_rotation_) {
    const Floats along = dot(gaps, values);
    squares = (squares - along * weights * along * kLengthForgiven) * weights;
  }
  return !lanes::any(squares > distance * distance);
}

// Appends the span up to `end`, or its halves if one parabola cannot follow it.
[[gnu::flatten]] void SampledCurve::add_span(Cursor& cursor, uint32_t end) {
  const uint32_t start = spans_.empty() ? first_tick_ : spans_.back().end;
  const Floats from = spans_.empty() ? start_ : spans_.back().last;
  const auto ticks_at = [&](Floats u) { return static_cast<float>(start) + u * static_cast<float>(end - start); };
  // The outer two find a jump at either end, and a knot that fell between two ticks.
  const Floats u{0.02f, 0.25f, 0.75f, 0.98f};
  const Floats probes = ticks_at(u), quarters = ticks_at(Floats{0.25f, 0.5f, 0.75f, 1});
  Cursor ahead = cursor;
  const Floats early = ahead.at(probes[0]), first_quarter = ahead.at(quarters[0]), middle = ahead.at(quarters[1]);
  const Floats third_quarter = ahead.at(quarters[2]), late = ahead.at(probes[3]), to = ahead.at(quarters[3]);

  const Vec4 probed = lanes::transpose(early, first_quarter, third_quarter, late);
  const Vec4 parabola = repeat(from) + repeat(to - from) * u + repeat(middle - (from + to) * 0.5f) * (4 * u * (1 - u));
  if (end - start > 1 && !is_within(parabola, probed, weights_of(probed), tolerance_ / 2)) {
    add_span(cursor, (start + end) / 2);
    add_span(cursor, end);
    return;
  }
  const Vec4 values = lanes::transpose(first_quarter, middle, third_quarter, to);
  spans_.push_back({.ticks = quarters, .values = values, .weights = weights_of(values), .last = to, .end = end});
  cursor = ahead;
}

std::pair<Floats, Floats> SampledCurve::bounds() const {
  const auto extreme = [&](auto choose) {
    Vec4 best = repeat(start_);
    for (const Span& span : spans_) {
      const auto& [x, y, z, w] = span.values;
      best = {choose(best.x, x), choose(best.y, y), choose(best.z, z), choose(best.w, w)};
    }
    return merge_samples(best, choose);
  };
  return {extreme([](Floats a, Floats b) { return lanes::min(a, b); }),
          extreme([](Floats a, Floats b) { return lanes::max(a, b); })};
}

bool SampledCurve::stays_near(Floats row, float distance) const {
  const auto is_near = [&](const Span& span) { return is_within(repeat(row), span.values, span.weights, distance); };
  return is_within(repeat(row), repeat(start_), weights_of(repeat(start_)), distance) &&
         std::ranges::all_of(spans_, is_near);
}

SampledCurve::Sums SampledCurve::start_at(size_t span) const {
  return span == 0 ? Sums(first_tick_, start_) : Sums(spans_[span - 1].end, spans_[span - 1].last);
}

inline bool SampledCurve::follows(const Sums& sums, const Parabola& parabola, std::span<const Span> spans) const {
  const float per_tick = 1 / static_cast<float>(parabola.end - sums.tick());
  const Floats hump = parabola.bend * 4;
  const Vec4 from = repeat(sums.from()), linear = repeat(parabola.to - sums.from() + hump), square = repeat(hump);
  return std::ranges::all_of(spans, [&](const Span& span) {
    const Floats u = (span.ticks - static_cast<float>(sums.tick())) * per_tick;
    return is_within(from + (linear - square * u) * u, span.values, span.weights, tolerance_);
  });
}

[[gnu::flatten]] std::vector<Parabola> SampledCurve::cover() const {
  std::vector<Parabola> parabolas;
  parabolas.reserve(spans_.size());
  for (size_t first = 0; first < spans_.size();) {
    const auto spans = std::span(spans_).subspan(first, std::min(spans_.size() - first, kMostSpansPerPiece));
    Sums sums = start_at(first);
    sums.add(spans[0]);
    Parabola best = sums.solve(spans[0]);
    size_t covered = 1;
    while (covered < spans.size()) {
      // Each try looks at all of its spans, so the lengths grow by a share, and the cost stays linear.
      const size_t length = std::min(covered + 1 + covered / 8, spans.size());
      for (size_t i = covered; i < length; ++i) sums.add(spans[i]);
      const Parabola parabola = sums.solve(spans[length - 1]);
      if (!follows(sums, parabola, spans.first(length))) break;
      best = parabola;
      covered = length;
    }
    parabolas.push_back(best);
    first += covered;
  }
  return parabolas;
}

std::array<Parabola, 2> SampledCurve::halves() const {
  const auto over = [&](size_t first, size_t end) {
    Sums sums = start_at(first);
    for (size_t i = first; i < end; ++i) sums.add(spans_[i]);
    return sums.solve(spans_[end - 1]);
  };
  return {over(0, spans_.size() / 2), over(spans_.size() / 2, spans_.size())};
}

}  // namespace granary::cooked
