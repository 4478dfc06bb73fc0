#pragma once

// Four floats in a register. Only exactly rounded operations are used, in one order, so every instruction set gives
// the same bits, as long as the compiler fuses no multiply with an add.

#include <cmath>
#include <cstdint>
#include <cstring>

#if defined(GRANARY_PORTABLE)
#elif defined(__SSE2__) || defined(_M_X64)
#define GRANARY_SSE2 1
#include <emmintrin.h>
#if defined(__AVX2__)
#define GRANARY_AVX2 1
#include <immintrin.h>
#endif
#elif defined(__aarch64__) && defined(__GNUC__)
#define GRANARY_NEON 1
#include <arm_neon.h>
#endif

namespace granary::simd {

#if defined(GRANARY_SSE2)

struct Float4 {
  __m128 v;
};

inline Float4 load(const float* source) { return {_mm_loadu_ps(source)}; }
inline void store(float* destination, Float4 a) { _mm_storeu_ps(destination, a.v); }
inline Float4 splat(float value) { return {_mm_set1_ps(value)}; }
inline float first(Float4 a) { return _mm_cvtss_f32(a.v); }
inline Float4 operator+(Float4 a, Float4 b) { return {_mm_add_ps(a.v, b.v)}; }
inline Float4 operator-(Float4 a, Float4 b) { return {_mm_sub_ps(a.v, b.v)}; }
inline Float4 operator*(Float4 a, Float4 b) { return {_mm_mul_ps(a.v, b.v)}; }
inline Float4 operator/(Float4 a, Float4 b) { return {_mm_div_ps(a.v, b.v)}; }
inline Float4 sqrt(Float4 a) { return {_mm_sqrt_ps(a.v)}; }
inline bool all_equal(Float4 a, Float4 b) { return _mm_movemask_ps(_mm_cmpneq_ps(a.v, b.v)) == 0; }

template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a) {
  return {_mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a.v), _MM_SHUFFLE(W, Z, Y, X)))};
}

// Lanes X and Y of a, then lanes Z and W of b.
template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a, Float4 b) {
  return {_mm_shuffle_ps(a.v, b.v, _MM_SHUFFLE(W, Z, Y, X))};
}

// Four signed integers of `width` bytes each: 1, 2 or 4.
inline Float4 load_integers(const uint8_t* source, uint32_t width) {
  __m128i wide;
  if (width == 2) {
    wide = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(source));
    wide = _mm_srai_epi32(_mm_unpacklo_epi16(wide, wide), 16);
  } else if (width == 1) {
    int32_t packed = 0;
    std::memcpy(&packed, source, sizeof packed);
    wide = _mm_cvtsi32_si128(packed);
    wide = _mm_unpacklo_epi8(wide, wide);
    wide = _mm_srai_epi32(_mm_unpacklo_epi16(wide, wide), 24);
  } else {
    wide = _mm_loadu_si128(reinterpret_cast<const __m128i*>(source));
  }
  return {_mm_cvtepi32_ps(wide)};
}

#elif defined(GRANARY_NEON)

struct Float4 {
  float32x4_t v;
};

inline Float4 load(const float* source) { return {vld1q_f32(source)}; }
inline void store(float* destination, Float4 a) { vst1q_f32(destination, a.v); }
inline Float4 splat(float value) { return {vdupq_n_f32(value)}; }
inline float first(Float4 a) { return vgetq_lane_f32(a.v, 0); }
inline Float4 operator+(Float4 a, Float4 b) { return {vaddq_f32(a.v, b.v)}; }
inline Float4 operator-(Float4 a, Float4 b) { return {vsubq_f32(a.v, b.v)}; }
inline Float4 operator*(Float4 a, Float4 b) { return {vmulq_f32(a.v, b.v)}; }
inline Float4 operator/(Float4 a, Float4 b) { return {vdivq_f32(a.v, b.v)}; }
inline Float4 sqrt(Float4 a) { return {vsqrtq_f32(a.v)}; }
inline bool all_equal(Float4 a, Float4 b) { return vminvq_u32(vceqq_f32(a.v, b.v)) != 0; }

template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a, Float4 b) {
  return {float32x4_t{a.v[X], a.v[Y], b.v[Z], b.v[W]}};
}

template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a) {
  return shuffle<X, Y, Z, W>(a, a);
}

inline Float4 load_integers(const uint8_t* source, uint32_t width) {
  if (width == 2) return {vcvtq_f32_s32(vmovl_s16(vreinterpret_s16_u8(vld1_u8(source))))};
  if (width == 4) return {vcvtq_f32_s32(vreinterpretq_s32_u8(vld1q_u8(source)))};
  uint32_t packed = 0;
  std::memcpy(&packed, source, sizeof packed);
  return {vcvtq_f32_s32(vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(packed)))))};
}

#else

struct Float4 {
  float x, y, z, w;
};

inline Float4 load(const float* source) { return {source[0], source[1], source[2], source[3]}; }
inline void store(float* destination, Float4 a) { std::memcpy(destination, &a, sizeof a); }
inline Float4 splat(float value) { return {value, value, value, value}; }
inline float first(Float4 a) { return a.x; }
inline Float4 operator+(Float4 a, Float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline Float4 operator-(Float4 a, Float4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline Float4 operator*(Float4 a, Float4 b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
inline Float4 operator/(Float4 a, Float4 b) { return {a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w}; }
inline Float4 sqrt(Float4 a) { return {std::sqrt(a.x), std::sqrt(a.y), std::sqrt(a.z), std::sqrt(a.w)}; }
inline bool all_equal(Float4 a, Float4 b) { return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w; }

template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a, Float4 b) {
  const float low[4] = {a.x, a.y, a.z, a.w};
  const float high[4] = {b.x, b.y, b.z, b.w};
  return {low[X], low[Y], high[Z], high[W]};
}

template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a) {
  return shuffle<X, Y, Z, W>(a, a);
}

template <class Integer>
Float4 load_integers(const uint8_t* source) {
  Integer n[4];
  std::memcpy(n, source, sizeof n);
  return {static_cast<float>(n[0]), static_cast<float>(n[1]), static_cast<float>(n[2]), static_cast<float>(n[3])};
}

inline Float4 load_integers(const uint8_t* source, uint32_t width) {
  if (width == 1) return load_integers<int8_t>(source);
  return width == 2 ? load_integers<int16_t>(source) : load_integers<int32_t>(source);
}

#endif

inline Float4 make(float x, float y, float z, float w) {
  const float lanes[4] = {x, y, z, w};
  return load(lanes);
}

template <int Lane>
Float4 lane(Float4 a) {
  return shuffle<Lane, Lane, Lane, Lane>(a);
}

// In every lane.
inline Float4 dot(Float4 a, Float4 b) {
  const Float4 products = a * b;
  const Float4 pairs = products + shuffle<1, 0, 3, 2>(products);
  return pairs + shuffle<2, 3, 0, 1>(pairs);
}

// A quaternion of no length stays so, and turns nothing.
inline Float4 normalise(Float4 q) { return q / sqrt(dot(q, q) + splat(1e-30f)); }

}  // namespace granary::simd
