// What a world answers. Of two equal answers the choice goes by their values, never by the order of the parts, which
// differs between standard libraries.

#include <limits>
#include <tuple>

#include "map_layout.hpp"
#include "world.hpp"

namespace granary::runtime::collision {
namespace {

constexpr uint32_t kCells = GRANARY_SECTOR_CELLS;
constexpr double kCellSize = double{GRANARY_SECTOR_SIZE} / kCells;
constexpr double kMapSize = double{GRANARY_SECTOR_SIZE} * layout::kMaxMapSide;
constexpr float kLargestRadius = 1e9f;

// A binary search whose steps are no branches.
const Land* find_land(const granary_world& world, uint32_t column, uint32_t row) {
  if (world.land_count == 0) return nullptr;
  const uint32_t place = land_place(column, row);
  const Land* first = world.lands;
  for (uint32_t count = world.land_count; count > 1; count -= count / 2) {
    first += first[count / 2].place <= place ? count / 2 : 0;
  }
  return first->place == place ? first : nullptr;
}

// A square of one of a sector's grids.
struct Square {
  const Land* land;
  uint32_t column;
  uint32_t row;
};

// Of a grid with that many squares along a sector.
template <uint32_t Side>
std::optional<Square> square_at(const granary_world& world, double x, double y) {
  const bool is_on_a_map = x >= 0 && x < kMapSize && -y >= 0 && -y < kMapSize;
  if (!is_on_a_map) return std::nullopt;
  constexpr uint32_t kSize = GRANARY_SECTOR_SIZE / Side;
  const uint32_t column = static_cast<uint32_t>(x) / kSize;
  const uint32_t row = static_cast<uint32_t>(-y) / kSize;
  const Land* land = find_land(world, column / Side, row / Side);
  if (land == nullptr) return std::nullopt;
  return Square{land, column % Side, row % Side};
}

// Of one of a cell's corners, as is the next: `east` and `south` are 0 or 1.
double height_of(const Square& cell, uint32_t east, uint32_t south) {
  return cell.land->heights[(cell.row + south + 1) * GRANARY_HEIGHT_SIDE + cell.column + east + 1] *
         double{cell.land->height_scale};
}

Vector corner_of(const Square& cell, uint32_t east, uint32_t south) {
  return {(cell.land->column() * kCells + cell.column + east) * kCellSize,
          (cell.land->row() * kCells + cell.row + south) * -kCellSize, height_of(cell, east, south)};
}

// Half 0 is the south-western one.
Triangle half_of(const Square& cell, uint32_t half) {
  return {corner_of(cell, 0, 0), corner_of(cell, half, 1 - half), corner_of(cell, 1, 1)};
}

// `normal` has any length but 0.
granary_ground ground_of(double height, Vector normal, uint32_t part) {
  granary_ground ground{static_cast<float>(height), {}, part};
  store(normal * (1 / length(normal)), ground.normal);
  return ground;
}

// Its `part` is 0 outside the sectors.
granary_ground terrain_at(const granary_world& world, double x, double y) {
  const std::optional<Square> cell = square_at<kCells>(world, x, y);
  if (!cell) return {};
  const double east = x - (cell->land->column() * kCells + cell->column) * kCellSize;
  const double south = -y - (cell->land->row() * kCells + cell->row) * kCellSize;
  // Each half has one edge that runs east, and one that runs south.
  const uint32_t half = east > south ? 1 : 0;
  const double rise_east = height_of(*cell, 1, 1 - half) - height_of(*cell, 0, 1 - half);
  const double rise_south = height_of(*cell, half, 1) - height_of(*cell, half, 0);
  const double height = height_of(*cell, 0, 0) + (rise_east * east + rise_south * south) / kCellSize;
  return ground_of(height, {-rise_east, rise_south, kCellSize}, GRANARY_TERRAIN);
}

bool is_higher(const granary_ground& one, const granary_ground& other) {
  const auto rank = [](const granary_ground& it) { return std::tie(it.height, it.part, it.normal[0], it.normal[1]); };
  return rank(one) > rank(other);
}

// Its `part` is 0 if there is none.
granary_ground floor_below(const granary_world& world, float x, float y, float from) {
  granary_ground highest{};
  world.floors.search({{x, y, std::numeric_limits<float>::lowest()}, {x, y, from}}, [&](const granary_triangle& it) {
    const Triangle triangle = triangle_of(it);
    const std::optional<double> height = height_on(triangle, x, y);
    if (!height || static_cast<float>(*height) > from) return;
    const granary_ground floor = ground_of(*height, normal_of(triangle), GRANARY_FLOORS);
    if (highest.part == 0 || is_higher(floor, highest)) highest = floor;
  });
  return highest;
}

// Keeps the deepest of a sphere's contacts.
class Probe {
 public:
  Probe(Vector centre, double radius) : centre_(centre), radius_(radius) {}

  const granary_contact& deepest() const { return deepest_; }

  void touch_solids(const granary_world& world) {
    world.solids.search(box(), [&](const granary_solid& solid) { keep(gap_to(solid, centre_), GRANARY_SOLIDS); });
  }

  void touch_floors(const granary_world& world) {
    world.floors.search(
        box(), [&](const granary_triangle& floor) { keep(gap_to(triangle_of(floor), centre_), GRANARY_FLOORS); });
  }

  void touch_terrain(const granary_world& world) {
    const granary_ground terrain = terrain_at(world, centre_.x, centre_.y);
    if (terrain.part != 0 && centre_.z < terrain.height) {
      keep({centre_.z - terrain.height, kUp}, GRANARY_TERRAIN);
      return;
    }
    const Span columns = cells_about(centre_.x);
    const Span rows = cells_about(-centre_.y);
    for (uint32_t column = columns.first / kCells; column * kCells < columns.end; ++column) {
      for (uint32_t row = rows.first / kCells; row * kCells < rows.end; ++row) {
        const Land* land = find_land(world, column, row);
        if (land != nullptr) touch_cells(*land, columns.within(column), rows.within(row));
      }
    }
  }

 private:
  // Of cells, along one axis.
  struct Span {
    uint32_t first;
    uint32_t end;

    Span within(uint32_t sector) const {
      const uint32_t start = sector * kCells;
      return {std::max(first, start) - start, std::min(end - start, kCells)};
    }
  };

  Box box() const { return box_about(centre_, {radius_, radius_, radius_}); }

  // `place` is to the east or to the south of the map's corner.
  Span cells_about(double place) const {
    const auto cell_at = [](double at) { return static_cast<uint32_t>(std::clamp(at, 0.0, kMapSize) / kCellSize); };
    return {cell_at(place - radius_), cell_at(place + radius_ + kCellSize)};
  }

  void touch_cells(const Land& land, Span columns, Span rows) {
    for (uint32_t row = rows.first; row < rows.end; ++row) {
      for (uint32_t column = columns.first; column < columns.end; ++column) {
        const Square cell{&land, column, row};
        for (const Triangle& half : {half_of(cell, 0), half_of(cell, 1)}) {
          if (std::max({half.a.z, half.b.z, half.c.z}) < centre_.z - radius_) continue;
          keep(gap_to(half, centre_), GRANARY_TERRAIN);
        }
      }
    }
  }

  void keep(const Gap& gap, uint32_t part) {
    granary_contact contact{{}, static_cast<float>(radius_ - gap.distance), part};
    if (contact.depth <= 0) return;
    store(gap.away, contact.normal);
    const auto rank = [](const granary_contact& it) {
      return std::tie(it.depth, it.part, it.normal[0], it.normal[1], it.normal[2]);
    };
    if (rank(contact) > rank(deepest_)) deepest_ = contact;
  }

  Vector centre_;
  double radius_;
  granary_contact deepest_{};
};

}  // namespace
}  // namespace granary::runtime::collision

namespace worlds = granary::runtime::collision;

int granary_world_ground(const granary_world* world, float x, float y, float from, granary_ground* ground) {
  const granary_ground terrain = worlds::terrain_at(*world, x, y);
  const granary_ground floor = worlds::floor_below(*world, x, y, from);
  if (terrain.part == 0 && floor.part == 0) return 0;
  const bool is_buried = terrain.part != 0 && floor.height < terrain.height && terrain.height <= from;
  *ground = floor.part == 0 || is_buried ? terrain : floor;
  return 1;
}

uint32_t granary_world_attributes(const granary_world* world, float x, float y) {
  const std::optional<worlds::Square> tile = worlds::square_at<GRANARY_SECTOR_TILES>(*world, x, y);
  if (!tile) return GRANARY_BLOCKED;
  const uint32_t attribute = tile->land->attributes[tile->row * GRANARY_SECTOR_TILES + tile->column];
  return attribute & (GRANARY_BLOCKED | GRANARY_UNDER_WATER | GRANARY_SAFE_ZONE);
}

int granary_world_water(const granary_world* world, float x, float y, float* level) {
  const std::optional<worlds::Square> cell = worlds::square_at<GRANARY_SECTOR_CELLS>(*world, x, y);
  if (!cell || cell->land->water == nullptr) return 0;
  const uint8_t index = cell->land->water[cell->row * GRANARY_SECTOR_CELLS + cell->column];
  if (index == GRANARY_DRY) return 0;
  *level = cell->land->water_levels[index];
  return 1;
}

int granary_world_hit(const granary_world* world, const float centre[3], float radius, uint32_t parts,
                      granary_contact* contact) {
  const bool is_sphere = is_sane(worlds::vector_of(centre)) && radius >= 0;
  if (!is_sphere) return 0;
  worlds::Probe probe(worlds::vector_of(centre), std::min(radius, worlds::kLargestRadius));
  if ((parts & GRANARY_SOLIDS) != 0) probe.touch_solids(*world);
  if ((parts & GRANARY_FLOORS) != 0) probe.touch_floors(*world);
  if ((parts & GRANARY_TERRAIN) != 0) probe.touch_terrain(*world);
  if (probe.deepest().depth == 0) return 0;
  if (contact != nullptr) *contact = probe.deepest();
  return 1;
}
