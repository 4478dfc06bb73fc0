#include "kinds/gltf/curves.hpp"

#include <array>
#include <cmath>

#include "base/bytes.hpp"
#include "formats/gltf/keys.hpp"
#include "formats/gltf/trs.hpp"

namespace granary::kinds {
namespace {

// How far one curve may move a point, in centimetres. The errors of a chain of bones add up.
constexpr float kTolerance = 0.003f;

// Numbers that the game blends one by one.
template <size_t N>
struct Samples {
  using Value = std::array<float, N>;
  gltf::Keys<Value> keys;

  Value sample(float time) const { return keys.at(time, blend); }

  static Value blend(Value a, const Value& b, float share) {
    for (size_t i = 0; i < N; ++i) a[i] += (b[i] - a[i]) * share;
    return a;
  }

  // For a turn, which the game brings to unit length, it is about the angle.
  static float distance(const Value& a, const Value& b) {
    if constexpr (N == 4) {
      return 2 * glm::distance(glm::normalize(std::bit_cast<vec4>(a)), glm::normalize(std::bit_cast<vec4>(b)));
    } else {
      float sum = 0;
      for (size_t i = 0; i < N; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
      return std::sqrt(sum);
    }
  }

  static float error(const Value& a, const Value& b, float share, const Value& exact) {
    return distance(blend(a, b, share), exact);
  }

  void add(float time, const auto& value) { keys.add(time, std::bit_cast<Value>(value)); }

  Curve fit(float tolerance, const Value& identity) const {
    const gltf::Keys<Value> kept = gltf::KeyFitter(*this, tolerance).fit(keys.times);
    const bool moves = kept.times.size() > 1;
    if (!moves && distance(kept.values[0], identity) < tolerance / 2) return {};
    Curve curve{.degree = moves ? 1u : 0u, .knots = kept.times};
    for (const Value& value : kept.values) curve.controls.append_range(value);
    return curve;
  }
};

}  // namespace

Track fit_track(std::span<const float> times, std::span<const Transform> poses, float reach) {
  Samples<3> positions;
  Samples<4> turns;
  Samples<9> scales;
  vec4 turn(0, 0, 0, 1);
  for (size_t i = 0; i < times.size(); ++i) {
    const vec4 next = gltf::to_xyzw(poses[i].orientation);
    turn = glm::dot(next, turn) < 0 ? -next : next;
    positions.add(times[i], poses[i].position);
    turns.add(times[i], turn);
    scales.add(times[i], glm::transpose(poses[i].scale_shear));
  }
  return {.position = positions.fit(kTolerance, {}),
          .orientation = turns.fit(kTolerance / reach, {0, 0, 0, 1}),
          .scale_shear = scales.fit(kTolerance / reach, {1, 0, 0, 0, 1, 0, 0, 0, 1})};
}

}  // namespace granary::kinds
