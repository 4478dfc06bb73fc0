#include "formats/cooked/channel_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "asset/spline.hpp"
#include "base/byte_writer.hpp"
#include "runtime/track_stream.hpp"

namespace granary::cooked {
namespace {

// A span lies between two ticks at which a piece may end. The source is sampled this often in each.
constexpr size_t kSamplesPerSpan = 4;
// Bounds the fit's quadratic cost.
constexpr size_t kMaxSpansPerPiece = 48;
// A longer piece can fit where a shorter one did not, so the search goes on past this many misses.
constexpr int kMissesAllowed = 2;
// The quantisation step, as a share of the tolerance.
constexpr float kStepShare = 0.5f;
// Keeps sums of values finite, and their integers within 32 bits.
constexpr float kLargestValue = 1e15f;
constexpr float kMostSteps = 1 << 24;

const Curve& curve_of(const Track& track, uint32_t part) {
  if (part == layout::kPositionPart) return track.position;
  if (part == layout::kRotationPart) return track.orientation;
  return track.scale_shear;
}

// One part of a track as a function of ticks. Rotations are left as the spline gives them, not of unit length:
// like that each span of a quadratic source is exactly one parabola.
class Signal {
 public:
  Signal(const Track& track, uint32_t part, float duration)
      : curve_(curve_of(track, part)), part_(part), duration_(duration) {}

  bool is_rotation() const { return part_ == layout::kRotationPart; }
  int lanes() const { return static_cast<int>(layout::lane_count(part_)); }

  vec4 identity() const {
    vec4 value(0);
    if (part_ != layout::kPositionPart) value[is_rotation() ? 3 : part_ - layout::kFirstScalePart] = 1;
    return value;
  }

  vec4 at(float tick) const {
    const float time = tick / layout::kLastTick * duration_;
    vec4 value = identity();
    if (part_ < layout::kFirstScalePart) {
      sample_curve(curve_, time, std::span(&value.x, lanes()));
    } else {
      std::array<float, 9> rows{1, 0, 0, 0, 1, 0, 0, 0, 1};
      sample_curve(curve_, time, rows);
      for (size_t row = 0; row < 3; ++row) value[row] = rows[3 * row + part_ - layout::kFirstScalePart];
    }
    return glm::clamp(value, -kLargestValue, kLargestValue);
  }

  // Where the source changes from one polynomial to the next; rising, from 0 to kLastTick.
  std::vector<uint32_t> knot_ticks() const {
    std::vector<uint32_t> ticks{0};
    for (const float knot : curve_.knots) {
      const float tick = duration_ > 0 ? std::round(knot / duration_ * layout::kLastTick) : 0;
      if (tick > ticks.back() && tick < layout::kLastTick) ticks.push_back(static_cast<uint32_t>(tick));
    }
    ticks.push_back(layout::kLastTick);
    return ticks;
  }

  // The value as the runtime hands it out.
  vec4 finished(vec4 value) const {
    if (!is_rotation()) return value;
    const float length = glm::length(value);
    return length > 0 ? value / length : identity();
  }

  bool within(vec4 a, vec4 b, float tolerance) const {
    const vec4 gap = finished(a) - finished(b);
    return glm::dot(gap, gap) <= tolerance * tolerance;
  }

 private:
  const Curve& curve_;
  uint32_t part_;
  float duration_;
};

vec4 parabola(vec4 from, vec4 to, vec4 bend, float u) { return from + (to - from) * u + bend * (4 * u * (1 - u)); }

struct Sample {
  float tick;
  vec4 value;
};

// Appends the samples after the last one, up to `end`. A span that one parabola cannot follow (a cubic, a kink, a
// jump) is halved.
void sample_span(std::vector<Sample>& samples, const Signal& signal, uint32_t end, float tolerance) {
  const Sample start = samples.back();
  const auto first = static_cast<uint32_t>(start.tick);
  const auto at = [&](float u) {
    const float tick = start.tick + u * (end - first);
    return Sample{tick, signal.at(tick)};
  };
  const std::array<Sample, kSamplesPerSpan> span{at(0.25f), at(0.5f), at(0.75f), at(1)};
  const vec4 bend = span[1].value - (start.value + span[3].value) * 0.5f;
  const auto follows = [&](float u, vec4 value) {
    return signal.within(parabola(start.value, span[3].value, bend, u), value, tolerance / 2);
  };
  // The outermost probes find a jump at either end, and a knot that fell between two ticks.
  if (end - first <= 1 || (follows(0.25f, span[0].value) && follows(0.75f, span[2].value) &&
                           follows(0.02f, at(0.02f).value) && follows(0.98f, at(0.98f).value))) {
    samples.insert(samples.end(), span.begin(), span.end());
    return;
  }
  sample_span(samples, signal, (first + end) / 2, tolerance);
  sample_span(samples, signal, end, tolerance);
}

// Values and bends are whole numbers of steps.
struct Pieces {
  vec4 base{0};
  float step = 0;
  std::vector<uint16_t> ends;
  std::vector<vec4> values;
  std::vector<vec4> bends;

  vec4 steps_to(vec4 value) const { return glm::round((value - base) / step); }
};

// The least-squares bend of the piece through `samples`, and whether that piece is near enough to them all.
std::pair<vec4, bool> fit_piece(const Pieces& pieces, const Signal& signal, std::span<const Sample> samples,
                                float tolerance) {
  const vec4 from = pieces.base + pieces.values.back() * pieces.step;
  const vec4 to = pieces.base + pieces.steps_to(samples.back().value) * pieces.step;
  const float per_tick = 1 / (samples.back().tick - samples.front().tick);
  const auto place = [&](const Sample& sample) { return (sample.tick - samples.front().tick) * per_tick; };
  vec4 pull(0);
  float total = 0;
  for (const Sample& sample : samples) {
    const float u = place(sample);
    const float hump = 4 * u * (1 - u);
    pull += (sample.value - parabola(from, to, vec4(0), u)) * hump;
    total += hump * hump;
  }
  const vec4 bend = glm::clamp(glm::round(pull / (total * pieces.step)), -4 * kMostSteps, 4 * kMostSteps);
  return {bend, std::ranges::all_of(samples, [&](const Sample& sample) {
            return signal.within(parabola(from, to, bend * pieces.step, place(sample)), sample.value, tolerance);
          })};
}

// Each piece covers as many spans as it can, and always one.
void fit_pieces(Pieces& pieces, const Signal& signal, std::span<const Sample> samples, float tolerance) {
  pieces.values.push_back(pieces.steps_to(samples.front().value));
  while (samples.size() > 1) {
    const size_t most = std::min((samples.size() - 1) / kSamplesPerSpan, kMaxSpansPerPiece);
    size_t covered = 1;
    vec4 bend(0);
    for (size_t spans = 1; spans <= std::min(most, covered + 1 + kMissesAllowed); ++spans) {
      const auto [tried, fits] = fit_piece(pieces, signal, samples.first(spans * kSamplesPerSpan + 1), tolerance);
      if (!fits && spans > 1) continue;
      covered = spans;
      bend = tried;
    }
    samples = samples.subspan(covered * kSamplesPerSpan);
    pieces.ends.push_back(static_cast<uint16_t>(samples.front().tick));
    pieces.values.push_back(pieces.steps_to(samples.front().value));
    pieces.bends.push_back(bend);
  }
}

float largest_lane(vec4 value) {
  value = glm::abs(value);
  return std::max({value.x, value.y, value.z, value.w});
}

uint8_t width_for(std::span<const vec4> integers) {
  float largest = 0;
  for (const vec4& value : integers) largest = std::max(largest, largest_lane(value));
  if (largest <= INT8_MAX) return 1;
  if (largest <= INT16_MAX) return 2;
  return 4;
}

void write_integers(ByteWriter& out, std::span<const vec4> integers, int lanes, uint8_t width) {
  for (const vec4& value : integers) {
    for (int lane = 0; lane < lanes; ++lane) {
      const auto integer = static_cast<int32_t>(value[lane]);
      out.bytes(memory_of(std::span(&integer, 1)).first(width));
    }
  }
}

Bytes write_channel(const Pieces& pieces, int lanes) {
  const uint8_t value_width = width_for(pieces.values);
  const uint8_t bend_width = width_for(pieces.bends);
  ByteWriter out;
  out.write<uint8_t>(pieces.ends.empty() ? 0 : value_width | bend_width << 4);
  out.bytes(memory_of(std::span(&pieces.base.x, lanes)));
  if (pieces.ends.empty()) return out.take();
  out.write(pieces.step);
  out.write(static_cast<uint16_t>(pieces.ends.size()));
  out.bytes(memory_of(pieces.ends));
  write_integers(out, pieces.values, lanes, value_width);
  write_integers(out, pieces.bends, lanes, bend_width);
  return out.take();
}

}  // namespace

Bytes fit_channel(const Track& track, uint32_t part, float duration, float tolerance) {
  const Signal signal(track, part, duration);
  std::vector<Sample> samples{{0, signal.at(0)}};
  // No finer than floats can tell apart, or rounding noise would be followed tick by tick.
  tolerance = std::max({tolerance, largest_lane(samples[0].value) * 2e-6f, 1e-7f});
  const std::vector<uint32_t> knots = signal.knot_ticks();
  for (const uint32_t end : std::span(knots).subspan(1)) sample_span(samples, signal, end, tolerance);

  vec4 least = samples[0].value, most = least;
  for (const Sample& sample : samples) {
    least = glm::min(least, sample.value);
    most = glm::max(most, sample.value);
  }
  const auto stays_near = [&](vec4 value, float distance) {
    return std::ranges::all_of(samples,
                               [&](const Sample& sample) { return signal.within(value, sample.value, distance); });
  };
  // A constant's error is there in every frame, so it gets less of the budget.
  if (stays_near(signal.identity(), tolerance / 8)) return {};
  Pieces pieces{.base = (least + most) * 0.5f};
  if (stays_near(pieces.base, tolerance / 2)) {
    pieces.base = signal.finished(pieces.base);
  } else {
    pieces.step = std::max(tolerance * kStepShare, largest_lane(most - least) / kMostSteps);
    fit_pieces(pieces, signal, samples, tolerance);
  }
  return write_channel(pieces, signal.lanes());
}

}  // namespace granary::cooked
