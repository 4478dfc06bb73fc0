#pragma once

// The inner loops of the two codecs. Each vector routine has a portable twin that gives the same result.

#include <algorithm>
#include <bit>
#include <cstddef>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define GRANARY_GRANNY_SSE2
#endif

#include "base/bytes.hpp"

// A coder's state stays in registers only if every function that touches it is inlined.
#ifdef _MSC_VER
#define GRANARY_INLINE __forceinline
#define GRANARY_NOINLINE __declspec(noinline)
#else
#define GRANARY_INLINE [[gnu::always_inline]] inline
#define GRANARY_NOINLINE [[gnu::noinline]]
#endif

namespace granary::granny {

// A copy with zeros after it, so that a decoder can check its position once a token and not once a read.
inline Bytes with_padding(ByteView payload) {
  constexpr size_t kPadding = 64;
  Bytes padded;
  padded.reserve(payload.size() + kPadding);
  padded.assign(payload.begin(), payload.end());
  padded.resize(payload.size() + kPadding);
  return padded;
}

// `value < limit ? below : otherwise`, for a test that cannot be predicted. Left to itself, GCC makes a branch of it.
GRANARY_INLINE uint32_t if_below(uint32_t value, uint32_t limit, uint32_t below, uint32_t otherwise) {
#if defined(__x86_64__) && defined(__GNUC__)
  asm("cmpl %2, %1; cmovb %3, %0" : "+r"(otherwise) : "r"(value), "ri"(limit), "r"(below) : "cc");
  return otherwise;
#else
  return value < limit ? below : otherwise;
#endif
}

// Repeats the bytes that lie `distance` before `to`. May scribble past the match, but never past `limit`.
GRANARY_INLINE void copy_match(uint8_t* to, size_t length, size_t distance, const uint8_t* limit) {
  const uint8_t* from = to - distance;
  const uint8_t* const end = to + length;
  if (limit - end < 16) [[unlikely]] {
    while (to < end) *to++ = *from++;
  } else if (distance >= std::min<size_t>(length, 16)) [[likely]] {
    do {
      std::memmove(to, from, 16);
      from += 16;
      to += 16;
    } while (to < end);
  } else {
    // Each step doubles the run of whole periods behind `to`, and so the size of the next step.
    while (to < end && to - from < 16) {
      std::memmove(to, from, 16);
      to += to - from;
    }
    for (; to < end; from += 16, to += 16) std::memcpy(to, from, 16);
  }
}

inline constexpr uint32_t kSearchWidth = 32;

// How many of kSearchWidth rising edges are at most `value`. All are below 2^15.
inline uint32_t count_edges_portably(const uint16_t* edges, uint32_t value) {
  uint16_t count = 0;
  for (size_t i = 0; i < kSearchWidth; ++i) count += edges[i] <= static_cast<uint16_t>(value) ? 1 : 0;
  return count;
}

GRANARY_INLINE uint32_t count_edges(const uint16_t* edges, uint32_t value) {
#ifdef GRANARY_GRANNY_SSE2
  const __m128i wanted = _mm_set1_epi16(static_cast<int16_t>(value));
  const auto above = [&](size_t first) {
    const auto* vectors = reinterpret_cast<const __m128i*>(edges + first);
    const __m128i low = _mm_cmpgt_epi16(_mm_loadu_si128(vectors), wanted);
    const __m128i high = _mm_cmpgt_epi16(_mm_loadu_si128(vectors + 1), wanted);
    return uint64_t{static_cast<uint32_t>(_mm_movemask_epi8(_mm_packs_epi16(low, high)))} << first;
  };
  return std::countr_zero(above(0) | above(16) | uint64_t{1} << kSearchWidth);
#else
  return count_edges_portably(edges, value);
#endif
}

}  // namespace granary::granny
