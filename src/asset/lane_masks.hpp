#pragma once

// Comparing lanes, and whole numbers in them. A comparison gives a mask: all ones in a lane where it holds, else 0.

#include <array>

#include "asset/lanes.hpp"

namespace granary::lanes {

inline bool any(Integers mask) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(mask);
  return (halves[0] | halves[1]) != 0;
}

// `b`, if either is NaN.
inline Floats min(Floats a, Floats b) { return a < b ? a : b; }
// `least`, for NaN.
inline Floats clamp(Floats a, float least, float most) { return min(max(a, splat(least)), splat(most)); }

inline Floats to_floats(Integers a) { return __builtin_convertvector(a, Floats); }
// Towards zero. The results must fit.
inline Integers truncate(Floats a) { return __builtin_convertvector(a, Integers); }

}  // namespace granary::lanes
