#pragma once

// Makes a world of a file that the runtime has accepted, and asks it all that it answers.

#include <granary_runtime_collision.h>

#include "asset/world.hpp"
#include "formats/cooked/collision.hpp"
#include "formats/cooked/map.hpp"
#include "support/fuzz.hpp"

namespace granary::fuzz {

inline void ask_at(const granary_world* world, const float* point) {
  granary_ground ground{};
  if (granary_world_ground(world, point[0], point[1], point[2], &ground) != 0) require(std::isfinite(ground.height));
  float level = 0;
  granary_world_water(world, point[0], point[1], &level);
  granary_world_attributes(world, point[0], point[1]);
  granary_contact contact{};
  if (granary_world_hit(world, point, 300, GRANARY_TERRAIN | GRANARY_FLOORS | GRANARY_SOLIDS, &contact) != 0) {
    require(contact.depth > 0 && std::abs(glm::length(std::bit_cast<vec3>(contact.normal)) - 1) < 1e-3f);
  }
}

// Every prop of the sector gets `file`.
inline void ask_world(const granary_sector& sector, granary_file file) {
  const granary_find_file find = [](void* user, const char*) { return static_cast<const granary_file*>(user); };
  Bytes memory(granary_world_size(&sector, 1, find, &file));
  const granary_world* world = granary_world_init(memory.data(), memory.size(), &sector, 1, find, &file);
  require((world == nullptr) == memory.empty());
  if (world == nullptr) return;
  const vec3 corner(corner_of({sector.column, sector.row}), 100);
  for (const vec3 point : {corner, corner + vec3(12345, -25599, 0)}) ask_at(world, &point.x);
  const granary_collision all = granary_world_collision(world);
  for (uint32_t i = 0; i < std::min(all.solid_count, 16u); ++i) ask_at(world, all.solids[i].position);
  for (uint32_t i = 0; i < std::min(all.floor_count, 16u); ++i) ask_at(world, all.floors[i].corners[0]);
}

inline void ask_sector(const granary_sector& sector) {
  static const cooked::File kHut = *cooked::open_file(
      cooked::write_collision({.solids = {{.kind = SolidKind::Cylinder, .size = {50, 200, 0}}, {.size = {100, 100, 0}}},
                               .floors = {{vec3(0), vec3(100, 0, 10), vec3(0, 100, 20)}}}));
  ask_world(sector, kHut.view);
}

// `file` is a collision or a tree.
inline void ask_prop(const granary_file& file) {
  static const cooked::File kPlot = *cooked::open_file(cooked::write_sector(
      {.heights = std::vector<uint16_t>(size_t{kHeightSide} * kHeightSide),
       .tiles = Bytes(size_t{kTileSide} * kTileSide),
       .attributes = Bytes(size_t{kSectorTiles} * kSectorTiles),
       .props = {{.kind = PropKind::Building, .file = "hut.gr2"}, {.kind = PropKind::Tree, .file = "oak.spt"}},
       .placements = {{.prop = 0}, {.prop = 1}}}));
  ask_world(granary_file_sector(&kPlot.view), file);
}

}  // namespace granary::fuzz
