#include "formats/cooked/channel_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "runtime/track_stream.hpp"

namespace granary::cooked {
namespace {

// Shares of the tolerance: for the parabolas, and the coarsest quantisation step, which bounds the error of rounding.
constexpr float kCurveShare = 0.42f;
constexpr float kStepShare = 0.58f;
// A constant's error is there in every frame, so it gets less.
constexpr float kConstantShare = 0.33f;
constexpr float kIdentityShare = 0.1f;
// Tightening stops at this share of the first tolerance.
constexpr float kTightestShare = 0.02f;
// These keep sums and squares finite.
constexpr float kLargestValue = 1e15f;
constexpr double kLargestKnot = 1e30;
// Keeps the integers within 32 bits.
constexpr float kMostSteps = 1 << 24;

constexpr TickRange kAllTicks{0, layout::kLastTick};

Floats identity_of(uint32_t part) {
  constexpr Floats kRows[layout::kPartCount] = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
  return kRows[part];
}

const Curve& curve_of(const Track& track, uint32_t part) {
  if (part == layout::kPositionPart) return track.position;
  if (part == layout::kRotationPart) return track.orientation;
  return track.scale_shear;
}

Floats control_of(const Curve& curve, uint32_t part, size_t index) {
  const auto pick = [&](size_t dimension, size_t first, size_t stride) {
    const float* numbers = &curve.controls[index * dimension + first];
    return Floats{numbers[0], numbers[stride], numbers[2 * stride], dimension == 4 ? numbers[3] : 0};
  };
  // The source has its scale row by row, and a part is a column.
  const bool is_scale = part >= layout::kFirstScalePart;
  const Floats row = is_scale ? pick(9, part - layout::kFirstScalePart, 3) : pick(layout::lane_count(part), 0, 1);
  return lanes::clamp(row, -kLargestValue, kLargestValue);
}

// In ticks, so that the ramp which stands for a jump is far shorter than one.
Piecewise polynomials_of(const Curve& curve, uint32_t part, float duration) {
  Curve timing{.degree = curve.degree, .knots = curve.knots};
  const double ticks_per_second = layout::kLastTick / (duration > 0 ? double{duration} : 1);
  for (float& knot : timing.knots) {
    knot = static_cast<float>(std::clamp(knot * ticks_per_second, -kLargestKnot, kLargestKnot));
  }
  std::vector<Floats> controls(curve.knots.size());
  for (size_t i = 0; i < controls.size(); ++i) controls[i] = control_of(curve, part, i);
  return {timing, controls};
}

// No tolerance is finer than floats can tell apart, or rounding noise would be followed tick by tick.
float noise_of(Floats row) { return std::max(lanes::largest(lanes::abs(row)) * 2e-6f, 1e-7f); }

float length_of(Floats a) { return std::sqrt(lanes::square_across(a)[0]); }

Floats unit_rotation(Floats rotation) {
  const float length = length_of(rotation);
  return length > 0 ? rotation / length : identity_of(layout::kRotationPart);
}

// To the nearest whole number.
Floats whole_steps(Floats steps) {
  steps = lanes::clamp(steps, -8 * kMostSteps, 8 * kMostSteps);
  const Floats away = steps < 0 ? steps - 0.5f : steps + 0.5f;
  return lanes::to_floats(lanes::truncate(away));
}

// The finest step that stores numbers up to `largest` in as few bytes as `coarsest` does.
float finest_step(float largest, float coarsest) {
  // Rounding the ends can add half a step to a bend.
  for (const float most : {INT8_MAX - 1.0f, INT16_MAX - 1.0f}) {
    if (largest <= most * coarsest) return largest / most;
  }
  return coarsest;
}

uint8_t width_for(std::span<const Floats> integers) {
  Floats most{};
  for (const Floats row : integers) most = lanes::max(most, lanes::abs(row));
  const float largest = lanes::largest(most);
  if (largest <= INT8_MAX) return 1;
  if (largest <= INT16_MAX) return 2;
  return 4;
}

template <class Integer>
void write_as(ByteWriter& out, std::span<const Floats> rows, uint32_t lane_count) {
  std::vector<Integer> integers(rows.size() * lane_count);
  Integer* next = integers.data();
  for (const Floats row : rows) {
    for (uint32_t lane = 0; lane < lane_count; ++lane) *next++ = static_cast<Integer>(row[lane]);
  }
  out.bytes(memory_of(integers));
}

void write_integers(ByteWriter& out, std::span<const Floats> rows, uint32_t lane_count, uint8_t width) {
  switch (width) {
    case 1: write_as<int8_t>(out, rows, lane_count); break;
    case 2: write_as<int16_t>(out, rows, lane_count); break;
    default: write_as<int32_t>(out, rows, lane_count); break;
  }
}

}  // namespace

ChannelFit::ChannelFit(const Track& track, uint32_t part, float duration) : part_(part) {
  const Curve& curve = curve_of(track, part);
  start_ = curve.knots.empty() ? identity_of(part) : control_of(curve, part, 0);
  if (curve.knots.size() <= 1) return;
  source_ = polynomials_of(curve, part, duration);
  start_ = source(0).at(0.0f);
  if (!source_->moves() || duration <= 0) source_.reset();
}

Cursor ChannelFit::source(float tick) const { return source_ ? Cursor(source_->pieces(), tick) : Cursor(start_); }

Cursor ChannelFit::packed(float tick) const { return pieces_.empty() ? Cursor(base_) : Cursor(unpacked_, tick); }

bool ChannelFit::is_rotation() const { return part_ == layout::kRotationPart; }

void ChannelFit::fit(float tolerance) {
  tolerance_ = std::max(tolerance, noise_of(start_));
  least_tolerance_ = std::max(tolerance * kTightestShare, noise_of(start_));
  refit();
}

SampledCurve ChannelFit::sample(const Piecewise& curve, TickRange ticks) const {
  return {curve, is_rotation(), ticks, std::max(tolerance_ * kCurveShare, noise_of(start_))};
}

void ChannelFit::refit() {
  pieces_.clear();
  const Floats identity = identity_of(part_);
  if (!source_) {
    base_ = is_rotation() ? unit_rotation(start_) : start_;
    if (length_of(base_ - identity) <= tolerance_ * kIdentityShare) base_ = identity;
    return;
  }

  const SampledCurve sampled = sample(*source_, kAllTicks);
  const auto [least, most] = sampled.bounds();
  base_ = (least + most) * 0.5f;
  if (sampled.stays_near(identity, tolerance_ * kIdentityShare)) {
    base_ = identity;
  } else if (!sampled.stays_near(base_, tolerance_ * kConstantShare)) {
    pieces_ = sampled.cover();
    choose_step(lanes::largest(most - least) / 2);
    unpack();
  } else if (is_rotation()) {
    base_ = unit_rotation(base_);
  }
}

void ChannelFit::choose_step(float largest_value) {
  Floats bends{};
  for (const Parabola& piece : pieces_) bends = lanes::max(bends, lanes::abs(piece.bend));
  const float coarsest = tolerance_ * kStepShare;
  step_ = std::max({finest_step(largest_value, coarsest), finest_step(lanes::largest(bends), coarsest),
                    largest_value / kMostSteps, std::numeric_limits<float>::min()});
}

template <class Visit>
void ChannelFit::for_each_quantised(Visit visit) const {
  const float per_step = 1 / step_;
  Floats from = (start_ - base_) * per_step, whole_from = whole_steps(from);
  for (const Parabola& piece : pieces_) {
    const Floats to = (piece.to - base_) * per_step, whole_to = whole_steps(to);
    // The bend takes up the rounding of the ends, so that the middle stays where it is.
    const Floats lost = ((from - whole_from) + (to - whole_to)) * 0.5f;
    visit(piece, whole_from, whole_to, whole_steps(piece.bend * per_step + lost));
    whole_from = whole_to;
    from = to;
  }
}

void ChannelFit::unpack() {
  unpacked_.clear();
  unpacked_.reserve(pieces_.size() + 1);
  Piecewise::Piece after{.terms = {}, .end = std::numeric_limits<float>::infinity()};
  for_each_quantised([&](const Parabola& piece, Floats from, Floats to, Floats bend) {
    const float start = after.start, end = piece.end;
    const Floats hump = bend * 4;
    unpacked_.push_back({.terms = {base_ + from * step_, (to - from + hump) * step_, -hump * step_},
                         .start = start,
                         .end = end,
                         .pace = 1 / (end - start)});
    after.start = end;
    after.terms[0] = base_ + to * step_;
  });
  unpacked_.push_back(after);
}

float ChannelFit::error_at(float tick) const {
  const Floats wanted = source(tick).at(tick), played = packed(tick).at(tick);
  return length_of(is_rotation() ? unit_rotation(wanted) - unit_rotation(played) : wanted - played);
}

size_t ChannelFit::piece_at(float tick) const {
  const auto span = std::ranges::upper_bound(unpacked_, tick, {}, &Piecewise::Piece::end);
  return std::min<size_t>(span - unpacked_.begin(), pieces_.size() - 1);
}

bool ChannelFit::can_split(float tick) const { return !pieces_.empty() && pieces_[piece_at(tick)].can_split; }

void ChannelFit::plan_split(float tick) {
  assert(can_split(tick));
  pieces_[piece_at(tick)].will_split = true;
  will_split_ = true;
}

void ChannelFit::plan_tightening(float share) {
  assert(can_tighten());
  planned_share_ = std::min(planned_share_, share);
}

void ChannelFit::refine(std::vector<TickRange>& changed) {
  const bool will_split = std::exchange(will_split_, false);
  if (const float share = std::exchange(planned_share_, 1); share < 1) {
    tolerance_ = std::max(tolerance_ * share, least_tolerance_);
    refit();
    changed.push_back(kAllTicks);
    return;
  }
  if (!will_split || !source_) return;

  std::vector<Parabola> pieces;
  pieces.reserve(pieces_.size() + std::ranges::count_if(pieces_, &Parabola::will_split));
  TickRange ticks;
  for (const Parabola& piece : pieces_) {
    ticks = {ticks.last, piece.end};
    if (piece.will_split) {
      pieces.append_range(sample(*source_, ticks).halves());
      changed.push_back(ticks);
    } else {
      pieces.push_back(piece);
    }
  }
  pieces_ = std::move(pieces);
  unpack();
}

bool ChannelFit::write(ByteWriter& out) const {
  if (pieces_.empty() && is_same_row(base_, identity_of(part_))) return false;
  const uint32_t lane_count = layout::lane_count(part_);
  const auto base = std::bit_cast<std::array<float, 4>>(base_);
  const ByteView base_bytes = memory_of(std::span(base.data(), lane_count));
  if (pieces_.empty()) {
    out.write<uint8_t>(0);
    out.bytes(base_bytes);
    return true;
  }

  std::vector<uint16_t> ends(pieces_.size());
  std::vector<Floats> values(pieces_.size() + 1), bends(pieces_.size());
  for_each_quantised([&](const Parabola& piece, Floats from, Floats to, Floats bend) {
    const size_t i = &piece - pieces_.data();
    ends[i] = piece.end;
    values[i] = from;
    values[i + 1] = to;
    bends[i] = bend;
  });
  const uint8_t value_width = width_for(values), bend_width = width_for(bends);
  out.write<uint8_t>(value_width | bend_width << 4);
  out.bytes(base_bytes);
  out.write(step_);
  out.write(static_cast<uint16_t>(ends.size()));
  out.bytes(memory_of(ends));
  write_integers(out, values, lane_count, value_width);
  write_integers(out, bends, lane_count, bend_width);
  return true;
}

}  // namespace granary::cooked
