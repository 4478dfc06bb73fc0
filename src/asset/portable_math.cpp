#include "asset/portable_math.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace granary::portable {
namespace {

constexpr double kRightAngle = std::numbers::pi / 2;

// The first terms of a power series in x * x. Nine reach a double's precision in the ranges that are used below.
using Series = std::array<double, 9>;

// 1/first!, -1/(first + 2)!, 1/(first + 4)!, and so on, where `first` is 0 or 1.
constexpr Series alternating_factorials(int first) {
  Series terms{1};
  for (int i = 1; i < std::ssize(terms); ++i) {
    const int power = first + 2 * i;
    terms[i] = -terms[i - 1] / (power * (power - 1));
  }
  return terms;
}

constexpr Series kCosine = alternating_factorials(0);
constexpr Series kSineOverX = alternating_factorials(1);
constexpr Series kArctangentOverX{1, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17};

double sum(const Series& terms, double x) {
  const double square = x * x;
  double total = 0;
  for (size_t i = terms.size(); i-- > 0;) total = total * square + terms[i];
  return total;
}

// An angle as right angles, from 0 to 3, and a rest of at most half of one.
struct Reduced {
  int right_angles = 0;
  double rest = 0;
};

// Cody and Waite's method: the right angle is taken away in parts, the first two so short that their multiples are
// exact.
Reduced reduce(double angle) {
  constexpr double kHigh = static_cast<float>(kRightAngle);
  constexpr double kMiddle = kRightAngle - kHigh;
  constexpr double kLow = 6.123233995736766e-17;  // What kRightAngle lacks.
  if (std::abs(angle) <= kRightAngle / 2) return {.rest = angle};
  if (!std::isfinite(angle)) return {.rest = NAN};
  const double count = std::round(angle / kRightAngle);
  return {.right_angles = static_cast<int>(count - 4 * std::floor(count / 4)),
          .rest = angle - count * kHigh - count * kMiddle - count * kLow};
}

double sine_of(int right_angles, double rest) {
  const double value = right_angles % 2 == 0 ? rest * sum(kSineOverX, rest) : sum(kCosine, rest);
  return right_angles % 4 < 2 ? value : -value;
}

// sin(share * angle) / sin(angle), as Eberly's power series in cos(angle) - 1. The angle is at most a right one, so
// each term is under half of the one before; keys that lie close together need two or three.
float arc_weight(double share, double cosine) {
  constexpr int kMostTerms = 32;
  double term = share;
  double total = term;
  for (int i = 1; i < kMostTerms && std::abs(term) > 1e-8; ++i) {
    term *= (share * share - i * i) / (i * (2 * i + 1)) * (cosine - 1);
    total += term;
  }
  return static_cast<float>(total);
}

// Newton's method, for a value from 0.008 to 1.
double fifth_root(double value) {
  constexpr int kSteps = 10;
  double root = 1;
  for (int step = 0; step < kSteps; ++step) root = (4 * root + value / (root * root * root * root)) / 5;
  return root;
}

}  // namespace

double sin(double angle) {
  const Reduced reduced = reduce(angle);
  return sine_of(reduced.right_angles, reduced.rest);
}

double cos(double angle) {
  const Reduced reduced = reduce(angle);
  return sine_of(reduced.right_angles + 1, reduced.rest);
}

double atan(double slope) {
  if (std::abs(slope) > 1) return std::copysign(kRightAngle, slope) - atan(1 / slope);
  // The angle is halved until the series is exact.
  double factor = 1;
  while (std::abs(slope) > 0.125) {
    slope /= 1 + std::sqrt(1 + slope * slope);
    factor *= 2;
  }
  return factor * slope * sum(kArctangentOverX, slope);
}

quat angle_axis(float angle, vec3 axis) { return {cos(angle / 2), axis * sin(angle / 2)}; }

quat from_euler(vec3 angles) {
  return angle_axis(angles.z, {0, 0, 1}) * angle_axis(angles.y, {0, 1, 0}) * angle_axis(angles.x, {1, 0, 0});
}

quat slerp(quat a, quat b, float share) {
  if (glm::dot(a, b) < 0) b = -b;
  const double cosine = glm::dot(a, b);
  return a * arc_weight(1 - share, cosine) + b * arc_weight(share, cosine);
}

float srgb_to_linear(float encoded) {
  if (encoded <= 0.04045f) return encoded / 12.92f;
  const double base = (encoded + 0.055) / 1.055;
  const double square = base * base;
  return static_cast<float>(square * fifth_root(square));  // The power of 2.4.
}

}  // namespace granary::portable
