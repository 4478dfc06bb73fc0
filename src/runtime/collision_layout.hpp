#pragma once

// The root record of GRANARY_KIND_COLLISION. layout.hpp gives the rules.

#include "include/granary_runtime_collision.h"
#include "layout.hpp"

namespace granary::layout {

inline constexpr uint32_t kMaxSolids = 10'000;
inline constexpr float kMaxCollisionReach = 1e7f;  // No coordinate or size is larger: 100 km.

struct Collision {
  Array<granary_solid> solids;
  Array<granary_triangle> floors;
};

}  // namespace granary::layout
