#include "render/footing.hpp"

#include <bit>

#include <granary_runtime_collision.h>

#include "asset/collision.hpp"
#include "asset/scenery.hpp"

namespace granary::render {
namespace {

std::vector<granary_obstacle> placed_floors(const World& world) {
  static_assert(sizeof(FloorTriangle) == sizeof(granary_triangle));
  std::vector<granary_obstacle> obstacles;
  for_each_collision(world, [&](const Collision& collision, const mat4& transform) {
    obstacles.push_back({.collision = {.floors = reinterpret_cast<const granary_triangle*>(collision.floors.data()),
                                       .floor_count = static_cast<uint32_t>(collision.floors.size())},
                         .transform = std::bit_cast<granary_matrix>(transform)});
  });
  return obstacles;
}

}  // namespace

std::optional<float> standing_height(const World& world, vec2 point, float wading, float from) {
  const std::optional<float> ground = floor_height(world, point, wading);
  if (!ground) return std::nullopt;
  const std::vector<granary_obstacle> obstacles = placed_floors(world);
  const auto count = static_cast<uint32_t>(obstacles.size());
  Bytes memory(granary_obstacles_size(obstacles.data(), count));
  const granary_world* floors = granary_obstacles_init(memory.data(), memory.size(), obstacles.data(), count);
  granary_ground floor{};
  if (floors == nullptr || granary_world_ground(floors, point.x, point.y, from, &floor) == 0) return ground;
  return std::max(*ground, floor.height);
}

}  // namespace granary::render
