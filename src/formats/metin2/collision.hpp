#pragma once

// .mdatr files: what a building blocks, and where one can walk on it. They are in the building's own space.

#include <string>
#include <vector>

#include "asset/collision.hpp"
#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::metin2 {

// The numbers are the file's.
enum class ShapeKind : uint8_t { Plane, Box, Sphere, Cylinder, AlignedBox, TurnedBox };

struct CollisionShape {
  ShapeKind kind = ShapeKind::Plane;
  std::string name;
  vec3 position{0};
  vec3 size{0};  // A plane's two sides, a sphere's radius, a cylinder's radius and height, or a box's three extents.
  quat orientation{1, 0, 0, 0};

  bool operator==(const CollisionShape&) const = default;
};

struct Floor {
  std::string name;
  std::vector<vec3> corners;  // Three for each triangle.

  bool operator==(const Floor&) const = default;
};

struct CollisionFile {
  std::vector<CollisionShape> shapes;
  std::vector<Floor> floors;

  bool operator==(const CollisionFile&) const = default;
};

// Safe on any bytes. Every number in the result is finite. Fails with over kMaxSolids shapes.
Result<CollisionFile> read_collision(ByteView bytes, Diagnostics& warnings);

// What the file means. It leaves out a shape or a triangle that goes beyond kMaxCollisionReach, which
// read_collision warns of.
Collision to_collision(const CollisionFile& file);

// Names are cut to 31 bytes.
Bytes write_collision(const CollisionFile& collision);

}  // namespace granary::metin2
