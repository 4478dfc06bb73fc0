#include "geometry.hpp"

namespace granary::runtime::collision {
namespace {

double sign_of(double value) { return std::copysign(1.0, value); }

// To a box that lies evenly about the origin. With a side of 0 it is a rectangle.
Gap gap_to_box(Vector half, Vector point) {
  const Vector side{sign_of(point.x), sign_of(point.y), sign_of(point.z)};
  const Vector beyond = Vector{std::abs(point.x), std::abs(point.y), std::abs(point.z)} - half;
  const Vector outside{side.x * std::max(beyond.x, 0.0), side.y * std::max(beyond.y, 0.0),
                       side.z * std::max(beyond.z, 0.0)};
  if (const double distance = length(outside); distance > 0) return {distance, outside * (1 / distance)};
  if (beyond.z >= std::max(beyond.x, beyond.y)) return {beyond.z, {0, 0, side.z}};
  if (beyond.y >= beyond.x) return {beyond.y, {0, side.y, 0}};
  return {beyond.x, {side.x, 0, 0}};
}

// In the plane through its axis and the point, a cylinder is a rectangle.
Gap gap_to_cylinder(double radius, double height, Vector point) {
  constexpr double kEndless = 1e30;
  const Vector level{point.x, point.y, 0};
  const Gap cut = gap_to_box({radius, kEndless, height / 2}, {length(level), 0, point.z - height / 2});
  return {cut.distance, unit_or(level, kEast) * cut.away.x + kUp * cut.away.z};
}

// `point` is in the solid's own space, and so is the result.
Gap gap_to_shape(uint32_t kind, Vector size, Vector point) {
  switch (kind) {
    case GRANARY_SHAPE_PLANE: return gap_to_box({size.x / 2, size.y / 2, 0}, point);
    case GRANARY_SHAPE_SPHERE: return {length(point) - size.x, unit_or(point, kUp)};
    case GRANARY_SHAPE_CYLINDER: return gap_to_cylinder(size.x, size.y, point);
    default: return gap_to_box(size * 0.5, point);
  }
}

// From the nearest point of the edge to `point`.
Vector offset_from_edge(Vector from, Vector to, Vector point) {
  const Vector along = to - from;
  const double squared = dot(along, along);
  const double share = squared > 0 ? std::clamp(dot(point - from, along) / squared, 0.0, 1.0) : 0;
  return point - (from + along * share);
}

}  // namespace

Gap gap_to(const granary_solid& solid, Vector point) {
  const Space space{vector_of(solid.axes[0]), vector_of(solid.axes[1]), vector_of(solid.axes[2]), {}};
  const Vector offset = point - vector_of(solid.position);
  const Vector local{dot(offset, space.x), dot(offset, space.y), dot(offset, space.z)};
  const Gap gap = gap_to_shape(solid.kind, vector_of(solid.size), local);
  return {gap.distance, unit_or(space.direction(gap.away), kUp)};
}

Gap gap_to(const Triangle& triangle, Vector point) {
  const auto& [a, b, c] = triangle;
  const Vector across = cross(b - a, c - a);
  const auto is_inside = [&](Vector from, Vector to) { return dot(cross(to - from, point - from), across) > 0; };
  const Vector normal = normal_of(triangle);
  if (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)) {
    const double above = dot(point - a, normal);
    return {std::abs(above), normal * sign_of(above)};
  }
  const Vector offset =
      std::min({offset_from_edge(a, b, point), offset_from_edge(b, c, point), offset_from_edge(c, a, point)},
               [](Vector one, Vector other) { return dot(one, one) < dot(other, other); });
  return {length(offset), unit_or(offset, normal)};
}

std::optional<double> height_on(const Triangle& triangle, double x, double y) {
  // Swapping its ends changes the sign of this and no other bit, so neighbours agree on their edge.
  const auto area = [&](Vector from, Vector to) { return (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x); };
  const double a = area(triangle.b, triangle.c);
  const double b = area(triangle.c, triangle.a);
  const double c = area(triangle.a, triangle.b);
  const bool is_within = std::min(std::min(a, b), c) >= 0 || std::max(std::max(a, b), c) <= 0;
  if (!is_within || a + b + c == 0) return std::nullopt;
  return (a * triangle.a.z + b * triangle.b.z + c * triangle.c.z) / (a + b + c);
}

Vector normal_of(const Triangle& triangle) {
  const Vector normal = unit_or(cross(triangle.b - triangle.a, triangle.c - triangle.a), kUp);
  return normal * sign_of(normal.z);
}

}  // namespace granary::runtime::collision
