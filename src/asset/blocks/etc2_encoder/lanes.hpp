#pragma once

// Vectors of 16-bit numbers, with one block in each lane. They are the compiler's own, so arithmetic and comparisons
// are written as usual. On ARM they become NEON.
//
// Vectors are passed in registers, so every function that takes or gives one must be compiled for the same instruction
// set. Those of the standard library are not, and nor are implicit constructors: a member's default calls nothing.

#include <array>
#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

#ifdef GRANARY_ETC2_AVX2
#define GRANARY_ETC2_PATH avx2
#define GRANARY_ETC2_LANES 16
#else
#define GRANARY_ETC2_PATH baseline
#define GRANARY_ETC2_LANES 8
#endif

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

inline constexpr size_t kLanes = GRANARY_ETC2_LANES;

using Lanes = int16_t __attribute__((vector_size(2 * kLanes)));
using Unsigned = uint16_t __attribute__((vector_size(2 * kLanes)));
using Mask = Lanes;  // As comparisons give it: -1 for true, and 0 for false.

inline Lanes all(int value) { return Lanes{} + static_cast<int16_t>(value); }
inline Unsigned as_unsigned(Lanes a) { return reinterpret_cast<Unsigned>(a); }
inline Lanes as_signed(Unsigned a) { return reinterpret_cast<Lanes>(a); }

inline Lanes min(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes clamp(Lanes a, int low, int high) { return min(max(a, all(low)), all(high)); }
inline Lanes abs(Lanes a) { return a < 0 ? -a : a; }

inline Lanes select(Mask mask, Lanes yes, Lanes no) { return (yes & mask) | (no & ~mask); }
inline Unsigned select(Mask mask, Unsigned yes, Unsigned no) {
  return as_unsigned(select(mask, as_signed(yes), as_signed(no)));
}
template <class T, size_t N>
inline std::array<T, N> select(Mask mask, const std::array<T, N>& yes, const std::array<T, N>& no) {
  std::array<T, N> chosen;
  for (size_t i = 0; i < N; ++i) chosen[i] = select(mask, yes[i], no[i]);
  return chosen;
}

// Only for skipping work that would change no lane.
inline bool any(Mask mask) {
  int16_t found = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) found |= mask[lane];
  return found != 0;
}

// Exact from -255 to 255.
inline Unsigned square(Lanes a) { return as_unsigned(a) * as_unsigned(a); }

// A sum that stops at 65535.
inline Unsigned capped_sum(Unsigned a, Unsigned b) {
#if defined(GRANARY_ETC2_AVX2)
  return reinterpret_cast<Unsigned>(_mm256_adds_epu16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
#elif defined(__SSE2__)
  return reinterpret_cast<Unsigned>(_mm_adds_epu16(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
#elif defined(__ARM_NEON)
  return reinterpret_cast<Unsigned>(vqaddq_u16(reinterpret_cast<uint16x8_t>(a), reinterpret_cast<uint16x8_t>(b)));
#else
  return (a < ~b ? a : ~b) + b;
#endif
}

inline Unsigned min(Unsigned a, Unsigned b) {
#if defined(__SSE2__) && !defined(GRANARY_ETC2_AVX2)
  return a - reinterpret_cast<Unsigned>(_mm_subs_epu16(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
#else
  return a < b ? a : b;
#endif
}

// Long division, rounded down and kept within `bits` bits. The divisor is positive, and fits when shifted so far.
inline Lanes divide(Lanes dividend, Lanes divisor, int bits) {
  Lanes quotient{};
  for (int bit = bits - 1; bit >= 0; --bit) {
    const Mask goes = dividend >= divisor << bit;
    dividend -= divisor << bit & goes;
    quotient += quotient - goes;
  }
  return quotient;
}

template <size_t N>
inline Lanes look_up(const std::array<int, N>& table, Lanes index) {
  Lanes found{};
  for (size_t i = 0; i < N; ++i) found |= all(table[i]) & (index == all(i));
  return found;
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
