#pragma once

// Four floats that are worked on together, and vectors and matrices of them: one value for each of four moments.
//
// The compiler makes SSE2 or NEON of these. Every operation is exactly rounded, so all give the same bits.

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "asset/math.hpp"

namespace granary::lanes {

using Floats = float __attribute__((vector_size(16)));
using Integers = int32_t __attribute__((vector_size(16)));

inline Floats splat(float value) { return Floats{value, value, value, value}; }
inline Floats pack(vec3 v) { return Floats{v.x, v.y, v.z, 0}; }
inline Floats pack(quat q) { return Floats{q.x, q.y, q.z, q.w}; }
inline vec3 to_vec3(Floats v) { return {v[0], v[1], v[2]}; }
inline quat to_quat(Floats q) { return {q[3], q[0], q[1], q[2]}; }

inline Floats load(const float* first) {
  Floats four;
  std::memcpy(&four, first, sizeof four);
  return four;
}

inline void store(float* first, Floats four) { std::memcpy(first, &four, sizeof four); }

// `b`, if either is NaN.
inline Floats max(Floats a, Floats b) { return a > b ? a : b; }
inline Floats abs(Floats a) { return std::bit_cast<Floats>(std::bit_cast<Integers>(a) & INT32_MAX); }

inline Floats load_bytes(const uint8_t* first) {
  // Widened in two steps, of which compilers make one instruction each.
  using Octets = uint8_t __attribute__((vector_size(16)));
  using Shorts = uint16_t __attribute__((vector_size(16)));
  int32_t word = 0;
  std::memcpy(&word, first, sizeof word);
  const auto bytes = std::bit_cast<Octets>(Integers{word, 0, 0, 0});
  const auto shorts = std::bit_cast<Shorts>(
      __builtin_shufflevector(bytes, Octets{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  const auto integers = std::bit_cast<Integers>(__builtin_shufflevector(shorts, Shorts{}, 0, 8, 1, 9, 2, 10, 3, 11));
  return __builtin_convertvector(integers, Floats);
}

// Drops the fractions, and stops at 255. None is negative.
inline void store_bytes(uint8_t* first, Floats four) {
  const Integers whole = __builtin_convertvector(four < 255 ? four : splat(255), Integers);
  for (int i = 0; i < 4; ++i) first[i] = static_cast<uint8_t>(whole[i]);
}

inline Floats sqrt(Floats a) {
#ifdef __SSE2__
  return _mm_sqrt_ps(a);
#else
  return Floats{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
#endif
}

inline float largest(Floats a) {
  const Floats pairs = max(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
  return max(pairs, __builtin_shufflevector(pairs, pairs, 1, 0, 3, 2))[0];
}

// The sum of the four squares, in every lane.
inline Floats square_across(Floats a) {
  const Floats squares = a * a;
  const Floats pairs = squares + __builtin_shufflevector(squares, squares, 1, 0, 3, 2);
  return pairs + __builtin_shufflevector(pairs, pairs, 2, 3, 0, 1);
}

struct Vec3 {
  Floats x, y, z;
};

inline Vec3 splat(vec3 v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(const Vec3& a, Floats factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline Floats dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct Vec4 {
  Floats x, y, z, w;

  Vec3 xyz() const { return {x, y, z}; }
};

// The same four numbers at each moment.
inline Vec4 repeat(Floats v) { return {splat(v[0]), splat(v[1]), splat(v[2]), splat(v[3])}; }
inline Vec4 operator+(const Vec4& a, const Vec4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline Vec4 operator-(const Vec4& a, const Vec4& b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline Vec4 operator*(const Vec4& a, Floats f) { return {a.x * f, a.y * f, a.z * f, a.w * f}; }
inline Floats dot(const Vec4& a, const Vec4& b) { return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w); }

// From the values at four moments, each in a Floats of its own.
inline Vec4 transpose(Floats a, Floats b, Floats c, Floats d) {
  const Floats ab_xy = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Floats ab_zw = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Floats cd_xy = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Floats cd_zw = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return {__builtin_shufflevector(ab_xy, cd_xy, 0, 1, 4, 5), __builtin_shufflevector(ab_xy, cd_xy, 2, 3, 6, 7),
          __builtin_shufflevector(ab_zw, cd_zw, 0, 1, 4, 5), __builtin_shufflevector(ab_zw, cd_zw, 2, 3, 6, 7)};
}

// Added to a squared length, so that a quaternion of no length stays so, and turns nothing.
inline constexpr float kLeastSquare = 1e-30f;

inline Floats normalise(Floats q) { return q / sqrt(square_across(q) + kLeastSquare); }
inline Vec4 normalise(const Vec4& q) { return q * (1 / sqrt(dot(q, q) + kLeastSquare)); }

// Its columns.
struct Mat3 {
  Vec3 x, y, z;
};

inline Mat3 splat(const mat3& m) { return {splat(m[0]), splat(m[1]), splat(m[2])}; }
inline Mat3 operator-(const Mat3& a, const Mat3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(const Mat3& m, const Vec3& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
inline Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
inline Mat3 scale_columns(const Mat3& m, const Vec3& scale) { return {m.x * scale.x, m.y * scale.y, m.z * scale.z}; }
inline Floats longest_column_squared(const Mat3& m) { return max(max(dot(m.x, m.x), dot(m.y, m.y)), dot(m.z, m.z)); }

// The turn of a quaternion whose squared length is taken to be `square`.
inline Mat3 to_matrix(const Vec4& q, Floats square) {
  const Vec3 twice = q.xyz() * (2 / (square + kLeastSquare));
  const Floats xx = q.x * twice.x, yy = q.y * twice.y, zz = q.z * twice.z;
  const Floats xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z;
  const Vec3 w = twice * q.w;
  return {{1 - yy - zz, xy + w.z, xz - w.y}, {xy - w.z, 1 - xx - zz, yz + w.x}, {xz + w.y, yz - w.x, 1 - xx - yy}};
}

struct Affine {
  Mat3 linear;
  Vec3 translation;
};

inline Affine operator*(const Affine& a, const Affine& b) {
  return {a.linear * b.linear, a.linear * b.translation + a.translation};
}

}  // namespace granary::lanes
