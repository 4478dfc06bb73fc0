#pragma once

// What a granary_world is. Its arrays follow it in the caller's memory.

#include "box_tree.hpp"

namespace granary::runtime::collision {

// The grids of one sector, as granary_sector has them.
struct Land {
  const uint16_t* heights;
  const uint8_t* attributes;
  const uint8_t* water;
  const float* water_levels;
  float height_scale;
  uint32_t place;  // As land_place gives it.

  uint32_t column() const { return place >> 16; }
  uint32_t row() const { return place & 0xFFFF; }
};

constexpr uint32_t land_place(uint32_t column, uint32_t row) { return column << 16 | row; }

}  // namespace granary::runtime::collision

struct granary_world {
  granary::runtime::collision::Land* lands;  // By rising place.
  uint32_t land_count;
  granary::runtime::collision::BoxTree<granary_solid> solids;
  granary::runtime::collision::BoxTree<granary_triangle> floors;
};
