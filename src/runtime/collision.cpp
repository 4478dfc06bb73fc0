// Collision files. Worlds are made of them in world.cpp.

#include "checker.hpp"
#include "collision_layout.hpp"
#include "geometry.hpp"

namespace granary::runtime::collision {
namespace {

bool is_within_reach(const float (&values)[3]) {
  return std::all_of(values, values + 3, [](float value) { return std::abs(value) <= layout::kMaxCollisionReach; });
}

bool is_turn(const float (&axes)[3][3]) {
  constexpr double kTolerance = 1e-3;
  const Vector x = vector_of(axes[0]);
  const Vector y = vector_of(axes[1]);
  const double worst = std::max({std::abs(dot(x, x) - 1), std::abs(dot(y, y) - 1), std::abs(dot(x, y))});
  return worst < kTolerance && length(cross(x, y) - vector_of(axes[2])) < kTolerance;
}

bool is_solid(const granary_solid& solid) {
  return solid.kind <= GRANARY_SHAPE_CYLINDER && Checker::finite(solid) && is_within_reach(solid.position) &&
         is_within_reach(solid.size) && *std::min_element(solid.size, solid.size + 3) >= 0 && is_turn(solid.axes);
}

bool is_floor(const granary_triangle& floor) {
  return Checker::finite(floor) && std::all_of(floor.corners, floor.corners + 3, is_within_reach);
}

}  // namespace
}  // namespace granary::runtime::collision

bool granary::runtime::check_collision(Checker& check) {
  const auto* root = check.root<layout::Collision>();
  return root != nullptr && root->solids.count <= layout::kMaxSolids && check.each(root->solids, collision::is_solid) &&
         check.each(root->floors, collision::is_floor);
}

using namespace granary;

granary_collision granary_file_collision(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_COLLISION);
  const auto& record = layout::root<layout::Collision>(file->bytes);
  return {record.solids.in(file->bytes), record.solids.count, record.floors.in(file->bytes), record.floors.count};
}
