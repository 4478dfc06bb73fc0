#pragma once

// Turns a curve of any shape into keys that glTF blends linearly.

#include <algorithm>
#include <span>
#include <vector>

namespace granary::gltf {

template <class Value>
struct Keys {
  std::vector<float> times;  // Rising.
  std::vector<Value> values;

  void add(float time, const Value& value) {
    times.push_back(time);
    values.push_back(value);
  }

  // `blend(a, b, share)` is the channel's interpolation.
  Value at(float time, auto blend) const {
    const size_t next = std::ranges::upper_bound(times, time) - times.begin();
    if (next == 0) return values.front();
    if (next == times.size()) return values.back();
    return blend(values[next - 1], values[next], (time - times[next - 1]) / (times[next] - times[next - 1]));
  }
};

// For morph weights and imported clips; bones have the quicker fit/. A Channel has a type Value and three functions:
//
//   Value sample(float time)
//   float distance(a, b)
//   float error(a, b, share, exact)  how far from `exact` players may be, `share` of the way from a to b
//
// The curve is first traced with many more keys than it needs. Then each key that is kept reaches as far ahead as it
// can.
template <class Channel>
class KeyFitter {
 public:
  using Value = Channel::Value;

  KeyFitter(const Channel& channel, float tolerance) : channel_(channel), tolerance_(tolerance) {}

  // `breaks` are rising times, between which the curve is smooth. A constant gives one key.
  Keys<Value> fit(std::span<const float> breaks) {
    trace_.add(breaks[0], channel_.sample(breaks[0]));
    for (const float time : breaks.subspan(1)) trace_to(time, kMaxSplits);

    Keys<Value> keys;
    keys.add(trace_.times[0], trace_.values[0]);
    const auto is_first = [&](const Value& value) { return is_small(channel_.distance(value, trace_.values[0])); };
    if (std::ranges::all_of(trace_.values, is_first)) return keys;
    for (size_t key = 0; key + 1 < trace_.times.size();) {
      key = farthest_from(key);
      keys.add(trace_.times[key], trace_.values[key]);
    }
    return keys;
  }

 private:
  static constexpr float kTraceShare = 1.0f / 8;  // Of the tolerance.
  static constexpr float kShortestStep = 1e-5f;   // A jump becomes a ramp this short.
  static constexpr int kMaxSplits = 1024;         // Between two breaks.

  // Gives the splits that it left unused. The first half of a piece gets only half, so that it cannot starve the rest.
  int trace_to(float end, int splits) {
    const float start = trace_.times.back();
    const Value first = trace_.values.back();
    const Value last = channel_.sample(end);
    const auto strays = [&](float share) {
      const Value exact = channel_.sample(start + share * (end - start));
      return channel_.error(first, last, share, exact) > kTraceShare * tolerance_;
    };
    // An S-shaped piece passes through its own middle, so two other places are tried.
    const float middle = (start + end) / 2;
    if (splits > 0 && end - start > kShortestStep && start < middle && middle < end && (strays(0.3f) || strays(0.7f))) {
      const int unused = trace_to(middle, splits / 2);
      return trace_to(end, (splits - 1) / 2 + unused);
    }
    trace_.add(end, last);
    return splits;
  }

  bool is_small(float error) const { return error <= (1 - kTraceShare) * tolerance_; }

  bool can_join(size_t from, size_t to) const {
    const auto& [times, values] = trace_;
    for (size_t i = from + 1; i < to; ++i) {
      const float share = (times[i] - times[from]) / (times[to] - times[from]);
      if (!is_small(channel_.error(values[from], values[to], share, values[i]))) return false;
    }
    return true;
  }

  // Doubles its stride until a line fails, then bisects.
  size_t farthest_from(size_t from) const {
    size_t good = from + 1;
    size_t bad = trace_.times.size();
    while (good + 1 < bad) {
      const size_t next = bad == trace_.times.size() ? std::min(2 * good - from, bad - 1) : (good + bad) / 2;
      if (can_join(from, next)) {
        good = next;
      } else {
        bad = next;
      }
    }
    return good;
  }

  const Channel& channel_;
  float tolerance_;
  Keys<Value> trace_;
};

}  // namespace granary::gltf
