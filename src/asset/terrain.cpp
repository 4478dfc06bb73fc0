#include "asset/terrain.hpp"

#include <algorithm>

namespace granary {
namespace {

constexpr int kCells = kSectorCells;

}  // namespace

void add_cell(std::vector<uint32_t>& indices, const std::array<uint32_t, 4>& corners) {
  indices.insert(indices.end(), {corners[0], corners[2], corners[3], corners[0], corners[3], corners[1]});
}

float ground_height(const Sector& sector, vec2 point) {
  const vec2 cells = glm::clamp((point - corner_of(sector.place)) * vec2(1, -1) / kCellSize, 0.0f, float{kCells});
  const glm::ivec2 cell = glm::min(glm::ivec2(cells), kCells - 1);
  const vec2 within = cells - vec2(cell);
  const float north_west = vertex_height(sector, cell.x, cell.y);
  const float south_east = vertex_height(sector, cell.x + 1, cell.y + 1);
  const float between =
      within.x > within.y ? vertex_height(sector, cell.x + 1, cell.y) : vertex_height(sector, cell.x, cell.y + 1);
  return north_west + (between - north_west) * std::max(within.x, within.y) +
         (south_east - between) * std::min(within.x, within.y);
}

const Sector* sector_at(const World& world, vec2 point) {
  const vec2 place = glm::floor(point * vec2(1, -1) / kSectorSize);
  const auto found = std::ranges::find(world.sectors, place,
                                       [](const Sector& each) { return vec2(each.place.column, each.place.row); });
  return found == world.sectors.end() ? nullptr : &*found;
}

const GroundLayer* find_layer(const Map& map, uint8_t number) {
  const auto found = std::ranges::find(map.layers, number, &GroundLayer::number);
  return found == map.layers.end() ? nullptr : &*found;
}

Bytes layers_in(ByteView tiles) {
  std::array<bool, 256> used{};
  for (const uint8_t tile : tiles) used[tile] = true;
  Bytes layers;
  for (size_t number = 1; number < used.size(); ++number) {
    if (used[number]) layers.push_back(static_cast<uint8_t>(number));
  }
  return layers;
}

std::vector<uint32_t> ground_indices() {
  std::vector<uint32_t> indices;
  indices.reserve(size_t{6} * kSectorCells * kSectorCells);
  for (uint32_t patch = 0; patch < kSectorPatches * kSectorPatches; ++patch) {
    const uint32_t first = (patch / kSectorPatches * kVertexSide + patch % kSectorPatches) * kPatchCells;
    for (uint32_t cell = 0; cell < kPatchCells * kPatchCells; ++cell) {
      const uint32_t corner = first + cell / kPatchCells * kVertexSide + cell % kPatchCells;
      add_cell(indices, {corner, corner + 1, corner + kVertexSide, corner + kVertexSide + 1});
    }
  }
  return indices;
}

Mesh ground_vertices(const Sector& sector) {
  Mesh mesh{.name = "ground"};
  mesh.positions.reserve(size_t{kVertexSide} * kVertexSide);
  mesh.normals.reserve(size_t{kVertexSide} * kVertexSide);
  for (int row = 0; row <= kCells; ++row) {
    for (int column = 0; column <= kCells; ++column) {
      const auto height = [&](int east, int south) { return vertex_height(sector, column + east, row + south); };
      mesh.positions.push_back(vertex_position(column, row, height(0, 0)));
      mesh.normals.push_back(
          glm::normalize(vec3(height(-1, 0) - height(1, 0), height(0, 1) - height(0, -1), 2 * kCellSize)));
    }
  }
  return mesh;
}

Bounds patch_bounds(const Sector& sector, uint32_t patch) {
  const glm::ivec2 first(patch % kSectorPatches * kPatchCells, patch / kSectorPatches * kPatchCells);
  const vec3 corner(corner_of(sector.place), 0);
  Bounds bounds;
  for (int row = first.y; row <= first.y + int{kPatchCells}; ++row) {
    for (int column = first.x; column <= first.x + int{kPatchCells}; ++column) {
      bounds.add(corner + vertex_position(column, row, vertex_height(sector, column, row)));
    }
  }
  return bounds;
}

}  // namespace granary
