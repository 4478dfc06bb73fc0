#pragma once

// One point against one solid or one triangle. It is all in doubles, since a map's coordinates are large.

#include <optional>

#include "effect_math.hpp"
#include "include/granary_runtime_collision.h"

namespace granary::runtime::collision {

using effects::kEast;
using effects::kUp;
using effects::Space;
using effects::space_of;
using effects::Vector;
using effects::vector_of;

struct Triangle {
  Vector a;
  Vector b;
  Vector c;
};

inline Triangle triangle_of(const granary_triangle& triangle) {
  return {vector_of(triangle.corners[0]), vector_of(triangle.corners[1]), vector_of(triangle.corners[2])};
}

// Where a point is, as seen from the nearest point of a surface.
struct Gap {
  double distance = 0;  // Below 0 inside a solid.
  Vector away;          // Unit length.
};

Gap gap_to(const granary_solid& solid, Vector point);
Gap gap_to(const Triangle& triangle, Vector point);

// Nothing beside the triangle, or if that stands upright. No point slips between two triangles that share an edge.
std::optional<double> height_on(const Triangle& triangle, double x, double y);

// Unit length, and on the upper side.
Vector normal_of(const Triangle& triangle);

}  // namespace granary::runtime::collision
