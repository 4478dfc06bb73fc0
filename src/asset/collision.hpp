#pragma once

// What a building or a tree blocks, and where one can walk on it. In centimetres, with Z up.

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "asset/actor.hpp"

namespace granary {

inline constexpr uint32_t kMaxSolids = 10'000;     // In one file.
inline constexpr float kMaxCollisionReach = 1e7f;  // No coordinate or size is larger.

// Stored in cooked files. So wide that a Solid has no padding.
enum class SolidKind : uint32_t { Plane, Box, Sphere, Cylinder };  // NOLINT(performance-enum-size)

// "plane", "box"
std::string_view to_string(SolidKind kind);

// Planes and boxes lie evenly about their position. A cylinder rises from it, along its own Z.
struct Solid {
  SolidKind kind = SolidKind::Plane;
  vec3 position{0};
  // A plane's two sides, a box's three, a sphere's radius, or a cylinder's radius and height. None is negative.
  vec3 size{0};
  mat3 axes{1};  // A turn.

  bool operator==(const Solid&) const = default;
};

using FloorTriangle = std::array<vec3, 3>;

struct Collision {
  std::vector<Solid> solids;
  std::vector<FloorTriangle> floors;

  bool empty() const { return solids.empty() && floors.empty(); }
  bool operator==(const Collision&) const = default;
};

// From the space of Actor::collision to that of the actor's body, which unlike a building on a map keeps its placement.
inline mat4 collision_placement(const Actor& actor) {
  const Transform& placement = actor.parts.front().model->placement;
  return to_matrix({.position = placement.position, .orientation = placement.orientation});
}

// The colours that they are shown in; gamma-encoded.
inline constexpr vec3 kSolidColour{1.0f, 0.28f, 0.16f};
inline constexpr vec3 kFloorColour{0.15f, 0.95f, 0.85f};

// Positions, normals and indices alone.
Mesh solids_mesh(std::span<const Solid> solids);
Mesh floors_mesh(std::span<const FloorTriangle> floors);

// The two ends of each of the few lines that show its shape.
std::vector<std::array<vec3, 2>> outline_of(const Solid& solid);

// The meshes "solids" and "floors", of those that it has, each half clear and in its colour.
Model collision_model(const Collision& collision);

}  // namespace granary
