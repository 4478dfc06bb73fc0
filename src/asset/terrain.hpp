#pragma once

// A sector's ground as heights and meshes. Cells are split from north-west to south-east.

#include "asset/world.hpp"

namespace granary {

// The ground's triangles come in square patches of this many cells a side, row by row, so that parts can be left out.
inline constexpr uint32_t kPatchCells = 16;
inline constexpr uint32_t kSectorPatches = kSectorCells / kPatchCells;  // Along a side.

inline constexpr uint32_t kVertexSide = kSectorCells + 1;

// Relative to the sector's north-west corner.
inline vec3 vertex_position(int column, int row, float height) { return {vec2(column, -row) * kCellSize, height}; }

// Two triangles, from corners in the order north-west, north-east, south-west, south-east.
void add_cell(std::vector<uint32_t>& indices, const std::array<uint32_t, 4>& corners);

// Of a vertex. `column` and `row` run from -1 to kSectorCells + 1.
inline float vertex_height(const Sector& sector, int column, int row) {
  return static_cast<float>(sector.heights[(row + 1) * kHeightSide + column + 1]) * sector.height_scale;
}

// At a point of the map, which is clamped to the sector.
float ground_height(const Sector& sector, vec2 point);

// Null if the point is in none that was loaded.
const Sector* sector_at(const World& world, vec2 point);

// Null if the map has none of that number.
const GroundLayer* find_layer(const Map& map, uint8_t number);

// What Sector::layers holds.
Bytes layers_in(ByteView tiles);

// The same for every sector.
std::vector<uint32_t> ground_indices();

// Positions and normals alone. They are relative to the sector's north-west corner.
Mesh ground_vertices(const Sector& sector);

// In the map's space.
Bounds patch_bounds(const Sector& sector, uint32_t patch);

}  // namespace granary
