#include "formats/metin2/collision.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "base/encoding.hpp"
#include "formats/metin2/map_codes.hpp"

namespace granary::metin2 {
namespace {

constexpr std::string_view kMagic{"AttributeData\0", 14};
constexpr size_t kNameWidth = 32;
// How many floats give the size of each ShapeKind.
constexpr std::array<int, 6> kSizeFloats{2, 3, 1, 2, 3, 3};

bool is_finite(vec3 value) { return std::isfinite(value.x + value.y + value.z); }

Result<CollisionShape> read_shape(ByteReader& reader, uint32_t index) {
  const auto kind = reader.read<uint32_t>();
  if (kind >= kSizeFloats.size()) return fail(kBadCollision, "shape {} is of the unknown kind {}", index, kind);
  CollisionShape shape{static_cast<ShapeKind>(kind), to_utf8(reader.padded_text(kNameWidth)), reader.read<vec3>()};
  for (int i = 0; i < kSizeFloats[kind]; ++i) shape.size[i] = reader.read<float>();
  const auto turn = reader.read<vec4>();
  shape.orientation = quat(turn.w, turn.x, turn.y, turn.z);
  if (!reader.ok()) return fail(kBadCollision, "it is cut short within shape {}", index);
  if (is_finite(shape.position) && is_finite(shape.size) && is_finite(turn) && std::isfinite(turn.w)) return shape;
  return fail(kBadCollision, "shape {} holds a value that is not a number", index);
}

Result<Floor> read_floor(ByteReader& reader, uint32_t index) {
  Floor floor{to_utf8(reader.padded_text(kNameWidth)), reader.read_array<vec3>(reader.read<uint32_t>())};
  if (!reader.ok()) return fail(kBadCollision, "it is cut short within floor {}", index);
  floor.corners.resize(floor.corners.size() / 3 * 3);
  if (std::ranges::all_of(floor.corners, is_finite)) return floor;
  return fail(kBadCollision, "floor {} holds a value that is not a number", index);
}

void write_name(ByteWriter& out, std::string_view name) {
  name = name.substr(0, kNameWidth - 1);
  out.text(name);
  out.zeros(kNameWidth - name.size());
}

bool is_within_reach(vec3 value) { return glm::all(glm::lessThanEqual(glm::abs(value), vec3(kMaxCollisionReach))); }

bool is_near_shape(const CollisionShape& shape) {
  return is_within_reach(shape.position) && is_within_reach(shape.size);
}

// A quaternion of no length is no turn.
mat3 axes_of(const CollisionShape& shape) {
  const glm::dquat turn(shape.orientation);
  if (shape.kind == ShapeKind::AlignedBox || glm::length(turn) < 1e-6) return mat3(1);
  return {glm::mat3_cast(glm::normalize(turn))};
}

SolidKind solid_kind(ShapeKind kind) {
  switch (kind) {
    case ShapeKind::Plane: return SolidKind::Plane;
    case ShapeKind::Sphere: return SolidKind::Sphere;
    case ShapeKind::Cylinder: return SolidKind::Cylinder;
    default: return SolidKind::Box;
  }
}

}  // namespace

Collision to_collision(const CollisionFile& file) {
  Collision collision;
  for (const CollisionShape& shape : file.shapes) {
    if (!is_near_shape(shape)) continue;
    collision.solids.push_back({.kind = solid_kind(shape.kind),
                                .position = shape.position,
                                .size = glm::abs(shape.size),
                                .axes = axes_of(shape)});
  }
  for (const Floor& floor : file.floors) {
    for (size_t first = 0; first + 3 <= floor.corners.size(); first += 3) {
      const FloorTriangle triangle{floor.corners[first], floor.corners[first + 1], floor.corners[first + 2]};
      if (std::ranges::all_of(triangle, is_within_reach)) collision.floors.push_back(triangle);
    }
  }
  return collision;
}

Result<CollisionFile> read_collision(ByteView bytes, Diagnostics& warnings) {
  ByteReader reader(bytes);
  if (reader.text(kMagic.size()) != kMagic) return fail(kBadCollision, "it does not start with AttributeData");
  const auto shape_count = reader.read<uint32_t>();
  const auto floor_count = reader.read<uint32_t>();
  if (!reader.ok()) return fail(kBadCollision, "it ends within its header");
  if (shape_count > kMaxSolids) {
    return fail(kBadCollision, "it has {} shapes; the limit is {}", shape_count, kMaxSolids);
  }
  CollisionFile collision;
  for (uint32_t i = 0; i < shape_count; ++i) {
    GRANARY_TRY(collision.shapes.emplace_back(), read_shape(reader, i));
  }
  for (uint32_t i = 0; i < floor_count; ++i) {
    GRANARY_TRY(collision.floors.emplace_back(), read_floor(reader, i));
  }
  const auto is_near_floor = [](const Floor& floor) { return std::ranges::all_of(floor.corners, is_within_reach); };
  if (!std::ranges::all_of(collision.shapes, is_near_shape) || !std::ranges::all_of(collision.floors, is_near_floor)) {
    warnings.push_back(warning(kBadCollision, "a shape or a floor reaches further than {:g} km, and is left out",
                               kMaxCollisionReach / 1e5f));
  }
  return collision;
}

Bytes write_collision(const CollisionFile& collision) {
  ByteWriter out;
  out.text(kMagic);
  out.write(static_cast<uint32_t>(collision.shapes.size()));
  out.write(static_cast<uint32_t>(collision.floors.size()));
  for (const CollisionShape& shape : collision.shapes) {
    const auto kind = static_cast<uint32_t>(shape.kind);
    out.write(kind);
    write_name(out, shape.name);
    out.write(shape.position);
    for (int i = 0; i < kSizeFloats[kind]; ++i) out.write(shape.size[i]);
    out.write(vec4(shape.orientation.x, shape.orientation.y, shape.orientation.z, shape.orientation.w));
  }
  for (const Floor& floor : collision.floors) {
    write_name(out, floor.name);
    out.write(static_cast<uint32_t>(floor.corners.size()));
    out.bytes(memory_of(floor.corners));
  }
  return out.take();
}

}  // namespace granary::metin2
