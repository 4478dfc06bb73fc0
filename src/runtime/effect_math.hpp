#pragma once

// The arithmetic of effects. It calls no mathematics library, so that every system plays an effect alike.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "include/granary_runtime.h"

namespace granary::runtime::effects {

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

inline constexpr Vector kEast{1, 0, 0};
inline constexpr Vector kNorth{0, 1, 0};
inline constexpr Vector kUp{0, 0, 1};

inline Vector vector_of(const float* xyz) { return {xyz[0], xyz[1], xyz[2]}; }
inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vector a) { return std::sqrt(dot(a, a)); }
inline Vector mix(Vector a, Vector b, double share) { return a + (b - a) * share; }

inline Vector unit_or(Vector a, Vector otherwise) {
  const double size = length(a);
  return size > 1e-9 ? a * (1 / size) : otherwise;
}

// Within 10,000 km, which also rules out all that is not finite.
inline bool is_sane(Vector a) { return dot(a, a) < 1e18; }

inline void store(Vector a, float* xyz) {
  xyz[0] = static_cast<float>(a.x);
  xyz[1] = static_cast<float>(a.y);
  xyz[2] = static_cast<float>(a.z);
}

// From 0 to 1; 0 for what is no number.
inline float saturate(double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; }

// An affine matrix.
struct Space {
  Vector x = kEast;
  Vector y = kNorth;
  Vector z = kUp;
  Vector origin;

  Vector direction(Vector a) const { return x * a.x + y * a.y + z * a.z; }
  Vector point(Vector a) const { return direction(a) + origin; }
};

inline Space space_of(const granary_matrix& matrix) {
  return {vector_of(matrix.m), vector_of(matrix.m + 4), vector_of(matrix.m + 8), vector_of(matrix.m + 12)};
}

// A turn and a scale in a plane, as a complex number.
struct Turn {
  double cosine = 0;
  double sine = 0;
};

inline Turn operator*(Turn a, Turn b) {
  return {a.cosine * b.cosine - a.sine * b.sine, a.cosine * b.sine + a.sine * b.cosine};
}

// Counter-clockwise, and within 1e-11 of the truth. An angle too large to have a fraction gives no turn.
inline Turn turn_by(double degrees) {
  const bool has_fraction = degrees > -1e15 && degrees < 1e15;
  if (!has_fraction) return {1, 0};
  const auto quarters = static_cast<int64_t>(degrees * (1.0 / 90) + (degrees < 0 ? -0.5 : 0.5));
  const double x = (degrees - static_cast<double>(quarters) * 90) * 0.017453292519943295;
  const double square = x * x;
  // Taylor's series, from the highest power down.
  constexpr double kSine[] = {-1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
  constexpr double kCosine[] = {1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1};
  Turn rest;
  for (const double term : kSine) rest.sine = rest.sine * square + term;
  for (const double term : kCosine) rest.cosine = rest.cosine * square + term;
  rest.sine *= x;
  constexpr Turn kQuarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  return rest * kQuarters[static_cast<uint64_t>(quarters) % 4];
}

// The natural logarithm of a number from 1 up, within 1e-8.
inline double logarithm(double value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const auto exponent = static_cast<double>(bits >> 52) - 1023;
  bits = (bits & 0x000FFFFFFFFFFFFF) | 0x3FF0000000000000;
  double mantissa = 0;
  std::memcpy(&mantissa, &bits, sizeof bits);

  const double ratio = (mantissa - 1) / (mantissa + 1);
  constexpr double kAreaTangent[] = {1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1};
  double series = 0;
  for (const double term : kAreaTangent) series = series * ratio * ratio + term;
  return exponent * 0.6931471805599453 + 2 * ratio * series;
}

// Random numbers with no stream: each is a hash of all that it is for.
class Dice {
 public:
  explicit Dice(uint64_t seed) : bits_(seed) {}

  // SplitMix64's finaliser.
  Dice of(uint64_t number) const {
    uint64_t mixed = bits_ + (number + 1) * 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return Dice(mixed ^ (mixed >> 31));
  }

  // Each of these uses the same bits, so ask a Dice for one thing only.
  uint32_t below(uint32_t count) const { return static_cast<uint32_t>((bits_ >> 32) * count >> 32); }
  double fraction() const { return part(0); }
  // From -1 to 1 on each axis, and never 0.
  Vector in_cube() const { return {2 * part(0) - 1, 2 * part(1) - 1, 2 * part(2) - 1}; }

 private:
  double part(int third) const { return (static_cast<int32_t>(bits_ >> (21 * third) & 0x1FFFFF) + 0.5) / 0x200000; }

  uint64_t bits_;
};

}  // namespace granary::runtime::effects
