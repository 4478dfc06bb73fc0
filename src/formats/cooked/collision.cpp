#include "formats/cooked/collision.hpp"

#include "formats/cooked/builder.hpp"
#include "runtime/collision_layout.hpp"

namespace granary::cooked {

static_assert(kMaxSolids == layout::kMaxSolids && kMaxCollisionReach == layout::kMaxCollisionReach);
static_assert(static_cast<int>(SolidKind::Plane) == GRANARY_SHAPE_PLANE);
static_assert(static_cast<int>(SolidKind::Cylinder) == GRANARY_SHAPE_CYLINDER);

Bytes write_collision(const Collision& collision) {
  const auto solid_record = [](const Solid& solid) { return std::bit_cast<granary_solid>(solid); };
  const auto floor_record = [](const FloorTriangle& floor) { return std::bit_cast<granary_triangle>(floor); };
  Builder builder(sizeof(layout::Collision));
  const layout::Collision root{.solids = builder.records(collision.solids, solid_record),
                               .floors = builder.records(collision.floors, floor_record)};
  return builder.finish(GRANARY_KIND_COLLISION, root);
}

Collision read_collision(const File& file) {
  const granary_collision view = granary_file_collision(&file.view);
  Collision collision;
  collision.solids.reserve(view.solid_count);
  collision.floors.reserve(view.floor_count);
  for (const granary_solid& solid : std::span(view.solids, view.solid_count)) {
    collision.solids.push_back(std::bit_cast<Solid>(solid));
  }
  for (const granary_triangle& floor : std::span(view.floors, view.floor_count)) {
    collision.floors.push_back(std::bit_cast<FloorTriangle>(floor));
  }
  return collision;
}

}  // namespace granary::cooked
