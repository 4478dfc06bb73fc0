// What a world answers. Of two equal answers the choice goes by their values, never by the order of the parts, which
// differs between standard libraries.

#include <array>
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

const Land* find_land(const granary_world& world, uint32_t column, uint32_t row) {
  const uint32_t place = land_place(column, row);
  const Land* end = world.lands + world.land_count;
  const Land* found =
      std::partition_point<const Land*>(world.lands, end, [&](const Land& it) { return it.place < place; });
  return found != end && found->place == place ? found : nullptr;
}

// A square of one of a sector's grids.
struct Square {
  const Land* land;
  uint32_t column;
  uint32_t row;
};

// `side` is the number of squares along a sector.
std::optional<Square> square_at(const granary_world& world, double x, double y, uint32_t side) {
  const bool is_on_a_map = x >= 0 && x < kMapSize && -y >= 0 && -y < kMapSize;
  if (!is_on_a_map) return std::nullopt;
  const double size = double{GRANARY_SECTOR_SIZE} / side;
  const auto column = static_cast<uint32_t>(x / size);
  const auto row = static_cast<uint32_t>(-y / size);
  const Land* land = find_land(world, column / side, row / side);
  if (land == nullptr) return std::nullopt;
  return Square{land, column % side, row % side};
}

std::array<Triangle, 2> triangles_of(const Square& cell) {
  const Land& land = *cell.land;
  const auto corner = [&](uint32_t east, uint32_t south) {
    const uint32_t column = cell.column + east;
    const uint32_t row = cell.row + south;
    return Vector{(land.column() * kCells + column) * kCellSize, (land.row() * kCells + row) * -kCellSize,
                  land.heights[(row + 1) * GRANARY_HEIGHT_SIDE + column + 1] * double{land.height_scale}};
  };
  return {{{corner(0, 0), corner(0, 1), corner(1, 1)}, {corner(0, 0), corner(1, 1), corner(1, 0)}}};
}

std::optional<granary_ground> ground_on(const Triangle& triangle, double x, double y, uint32_t part) {
  const std::optional<double> height = height_on(triangle, x, y);
  if (!height) return std::nullopt;
  granary_ground ground{static_cast<float>(*height), {}, part};
  store(normal_of(triangle), ground.normal);
  return ground;
}

std::optional<granary_ground> terrain_at(const granary_world& world, double x, double y) {
  const std::optional<Square> cell = square_at(world, x, y, kCells);
  if (!cell) return std::nullopt;
  const std::array<Triangle, 2> halves = triangles_of(*cell);
  const std::optional<granary_ground> south_west = ground_on(halves[0], x, y, GRANARY_TERRAIN);
  return south_west ? south_west : ground_on(halves[1], x, y, GRANARY_TERRAIN);
}

bool is_higher(const granary_ground& one, const granary_ground& other) {
  const auto rank = [](const granary_ground& it) { return std::tie(it.height, it.part, it.normal[0], it.normal[1]); };
  return rank(one) > rank(other);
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
    const Box reach = box();
    world.floors.search(reach, [&](const granary_triangle& floor) {
      if (box_of(floor).meets(reach)) keep(gap_to(triangle_of(floor), centre_), GRANARY_FLOORS);
    });
  }

  void touch_terrain(const granary_world& world) {
    const std::optional<granary_ground> terrain = terrain_at(world, centre_.x, centre_.y);
    if (terrain && centre_.z < terrain->height) {
      keep({centre_.z - terrain->height, kUp}, GRANARY_TERRAIN);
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
        for (const Triangle& half : triangles_of({&land, column, row})) {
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
  const std::optional<granary_ground> terrain = worlds::terrain_at(*world, x, y);
  std::optional<granary_ground> highest;
  if (terrain && terrain->height <= from) highest = terrain;
  const float lowest = highest ? highest->height : std::numeric_limits<float>::lowest();
  world->floors.search({{x, y, lowest}, {x, y, from}}, [&](const granary_triangle& triangle) {
    const std::optional<granary_ground> floor = worlds::ground_on(worlds::triangle_of(triangle), x, y, GRANARY_FLOORS);
    if (floor && floor->height <= from && (!highest || worlds::is_higher(*floor, *highest))) highest = floor;
  });
  if (!highest) highest = terrain;
  if (!highest) return 0;
  *ground = *highest;
  return 1;
}

uint32_t granary_world_attributes(const granary_world* world, float x, float y) {
  const std::optional<worlds::Square> tile = worlds::square_at(*world, x, y, GRANARY_SECTOR_TILES);
  if (!tile) return GRANARY_BLOCKED;
  const uint32_t attribute = tile->land->attributes[tile->row * GRANARY_SECTOR_TILES + tile->column];
  return attribute & (GRANARY_BLOCKED | GRANARY_UNDER_WATER | GRANARY_SAFE_ZONE);
}

int granary_world_water(const granary_world* world, float x, float y, float* level) {
  const std::optional<worlds::Square> cell = worlds::square_at(*world, x, y, GRANARY_SECTOR_CELLS);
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
