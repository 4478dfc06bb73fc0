// A line between two points of a curve errs to one side only. So each key is moved off the curve, towards the bulges
// beside it, and the error falls on both sides. The same error then takes about 0.7 of the keys.

#include "formats/gltf/fit/channel.hpp"

namespace granary::gltf {
namespace {

using lanes::Floats;
using lanes::Vec4;

constexpr float kShift = 0.66f;  // Of the bulge, by which a key is moved.
constexpr float kBulge = 2;      // A line's greatest error before that, against the allowance.
// Where a line is tried. The last is its end.
constexpr Floats kProbes{0.2f, 0.5f, 0.8f, 1};
// Moving the keys does not mend an S-shaped error, so the probes beside the middle count for more. These are squares.
constexpr Floats kProbeWeights{2.8f, 1, 2.8f, 0};
// The two ways to blend turns part by up to 0.032 times the cube of the distance between the keys. That error is
// S-shaped too.
constexpr float kBlendGap = 0.07f;
constexpr float kFarthestTurns = 1;  // Between two keys. Beyond a half turn, players would go the other way round.

Vec4 last_lane(const Vec4& v) {
  return {lanes::splat(v.x[3]), lanes::splat(v.y[3]), lanes::splat(v.z[3]), lanes::splat(v.w[3])};
}

// The squared distances of `exact` from a line's values at `shares`.
template <ChannelFitter::Form Kind>
Floats squared_errors(const Vec4& from, const Vec4& step, Floats shares, const Vec4& exact) {
  const Vec4 error = from + step * shares - exact;
  if constexpr (Kind == ChannelFitter::Form::Vector) return dot(error, error);
  const Floats in_length = dot(error, exact);  // Which is no part of a turn.
  return dot(error, error) - in_length * in_length;
}

Floats round_to_shorts(Floats turn) {
  constexpr float kNoFractions = 1.5f * (1 << 23);  // Floats this large are whole numbers.
  return ((turn * kShortUnit + kNoFractions) - kNoFractions) / kShortUnit;
}

}  // namespace

ChannelFitter::ChannelFitter(Piecewise curve, Form form, float lever, Floats rest, float duration)
    : curve_(std::move(curve)),
      form_(form),
      lever_(form == Form::Turn ? 2 * lever : lever),
      rest_(rest),
      duration_(duration) {
  size_t piece = 0;
  rounding_ = kFloatRounding * std::sqrt(lanes::square_across(value_at(0, piece))[0]);
  if (curve_.moves() && duration > 0) sample_landmarks();
}

Floats ChannelFitter::value_at(float time, size_t& piece) const {
  const Floats value = curve_.at(time, piece);
  return form_ == Form::Turn ? lanes::normalise(value) : value;
}

float ChannelFitter::distance(Floats a, Floats b) const {
  const float direct = lanes::square_across(a - b)[0];
  return std::sqrt(form_ == Form::Turn ? std::min(direct, lanes::square_across(a + b)[0]) : direct);
}

void ChannelFitter::sample_landmarks() {
  const std::span<const float> times = landmarks_.emplace(std::array{&std::as_const(curve_)}, duration_).times();
  numbers_.resize(4 * times.size());
  size_t piece = 0;
  const Vec4 first = lanes::repeat(value_at(0, piece));
  Floats farthest{};
  Floats longest{};
  for (size_t i = 0; i < landmarks_->count(); i += 4) {
    const Floats four = lanes::load(&times[i]);
    Vec4 values = curve_.at(four < duration_ ? four : lanes::splat(duration_), piece);
    if (form_ == Form::Turn) values = normalise(values);
    lanes::store(&numbers_[i], values.x);
    lanes::store(&numbers_[times.size() + i], values.y);
    lanes::store(&numbers_[2 * times.size() + i], values.z);
    lanes::store(&numbers_[3 * times.size() + i], values.w);
    farthest = lanes::max(dot(values - first, values - first), farthest);
    longest = lanes::max(dot(values, values), longest);
  }
  spread_ = std::sqrt(lanes::largest(farthest));
  rounding_ = kFloatRounding * std::sqrt(lanes::largest(longest));
}

template <ChannelFitter::Form Kind>
[[gnu::flatten]] std::vector<float> ChannelFitter::space_keys(Period period, float first_guess,
                                                              const Allowance& allowance) const {
  const std::span<const float> marks = landmarks_->times();
  const auto at_landmarks = [&](size_t i) {
    const auto row = [&](size_t number) { return lanes::load(&numbers_[number * marks.size() + i]); };
    return Vec4{row(0), row(1), row(2), row(3)};
  };
  const bool has_corners = !landmarks_->corners_within(period).empty();
  const float per_metre = kBulge / lever_;
  size_t first_piece = curve_.piece_at(period.start);
  Vec4 from = lanes::repeat(value_at(period.start, first_piece));

  const auto strain = [&](Period line, size_t landmark) {
    const float length = line.end - line.start;
    Floats times = line.start + kProbes * length;
    times[3] = line.end;
    size_t piece = first_piece;
    Vec4 exact = curve_.at(times, piece);
    if constexpr (Kind == Form::Turn) exact = normalise(exact);
    const Vec4 step = last_lane(exact) - from;
    Floats errors = squared_errors<Kind>(from, step, kProbes, exact) * kProbeWeights;
    // Three probes are enough for two pieces that meet smoothly.
    if (piece > first_piece + (has_corners ? 0 : 1)) {
      for (size_t i = landmark; marks[i] < line.end; i += 4) {
        const Floats shares = (lanes::load(&marks[i]) - line.start) / length;
        errors = lanes::max(shares < 1 ? squared_errors<Kind>(from, step, shares, at_landmarks(i)) : Floats{}, errors);
      }
    }
    const float allowed = std::max(allowance.least(line) * per_metre, kBulge * rounding_);
    const float worst = lanes::largest(errors);
    if constexpr (Kind == Form::Vector) return worst / (allowed * allowed);
    const float apart = dot(step, step)[0];
    const float gap = kBlendGap * kBlendGap * apart * apart * apart;
    return std::max(std::max(worst, gap) / (allowed * allowed), apart * apart / kFarthestTurns);
  };

  std::vector<float> times;
  KeySpacer spacer(*landmarks_, period, first_guess);
  while (const std::optional<float> time = spacer.next(strain)) {
    times.push_back(*time);
    from = lanes::repeat(value_at(*time, first_piece));
  }
  return times;
}

// A clip's first and last keys stay on the curve, so that a loop closes.
[[gnu::flatten]] void ChannelFitter::place_values(BoneChannel& keys, KeyRange range) const {
  const std::vector<float>& times = keys.times;
  const size_t first = range.first - std::min<size_t>(range.first, 1);
  size_t piece = curve_.piece_at(times[first]);
  Floats value = value_at(times[first], piece);
  // Of the line before the key. A long line has more say than a short one.
  Floats bulge_before{};
  float length_before = 0;
  for (size_t key = first; key <= range.last; ++key) {
    Floats placed = value;
    if (key + 1 < times.size()) {
      const float length = times[key + 1] - times[key];
      const Floats middle = value_at(times[key] + length / 2, piece);
      const Floats next = value_at(times[key + 1], piece);
      const bool is_ramp = length < 2 * Piecewise::ramp_at(times[key]);
      const Floats on_line = form_ == Form::Turn ? lanes::normalise(value + next) : (value + next) / 2;
      const Floats bulge = is_ramp ? Floats{} : middle - on_line;
      if (key > 0) placed += (bulge_before * length_before + bulge * length) * (kShift / (length_before + length));
      value = next;
      bulge_before = bulge;
      length_before = length;
    }
    if (key < range.first) continue;
    if (form_ == Form::Turn) placed = lanes::normalise(placed);
    keys.values[key] = rounds ? round_to_shorts(placed) : placed;
  }
}

std::optional<Period> ChannelFitter::fit(BoneChannel& keys, Period period, size_t margin, const Allowance& allowance) {
  const Period whole{.end = duration_};
  const bool is_first = !std::exchange(has_fitted_, true);
  if (keys.times.size() < 2) {
    if (!is_worth_fitting(whole, period, margin)) return std::nullopt;
    const float allowed = allowance.least(period) / lever_ + rounding_;
    // The first fit is strict, since keys that come later change the whole clip.
    if (!(spread_ > (is_first ? allowed / 2 : allowed))) {
      size_t piece = 0;
      const Floats value = value_at(0, piece);
      const float slack = (is_first ? allowed / 8 : allowed / 2) + rounding_;
      if (!keys.times.empty() || distance(value, rest_) <= slack) return std::nullopt;
      keys.add(0, value);
      return whole;
    }
    keys = {.times = {0, duration_}, .values = {Floats{}, Floats{}}};
  }

  KeyRange range = keys_around(keys.times, period, margin);
  const Period around{keys.times[range.first], keys.times[range.last]};
  // The two keys at the ends move too, and so do the lines beyond them.
  const Period changed{keys.times[range.first - std::min<size_t>(range.first, 1)],
                       keys.times[std::min(range.last + 1, keys.times.size() - 1)]};
  if (!is_worth_fitting(changed, period, margin)) return std::nullopt;
  const float guess = std::min(keys.times[range.first + 1] - around.start, 0.05f);
  const std::vector<float> times = form_ == Form::Turn ? space_keys<Form::Turn>(around, guess, allowance)
                                                       : space_keys<Form::Vector>(around, guess, allowance);
  replace_between(keys.times, range, times);
  replace_between(keys.values, range, std::vector<Floats>(times.size()));
  range.last = range.first + times.size() + 1;
  place_values(keys, range);
  return changed;
}

}  // namespace granary::gltf
