// Making a world. Every placement gets its own copy of its solids and floors, in the map's space: a question then
// needs no matrix, and the collision files may be closed.

#include "world.hpp"

#include <string_view>

#include "checker.hpp"

namespace granary::runtime::collision {
namespace {

constexpr size_t kLongestPackage = 1023;

// One prop's parts, and its placements. Trees have shapes, and all else has a collision.
struct Placed {
  granary_collision collision{};
  const granary_shape* shapes = nullptr;
  uint32_t shape_count = 0;
  const granary_placement* placements = nullptr;
  uint32_t placement_count = 0;
};

struct Sectors {
  const granary_sector* sectors;
  uint32_t land_count;
  granary_find_file find;
  void* user;

  const granary_file* find_kind(const char* package, granary_kind kind) const {
    const granary_file* file = is_package_name(package) ? find(user, package) : nullptr;
    return file != nullptr && file->kind == kind ? file : nullptr;
  }

  const granary_file* find_collision(std::string_view model) const {
    constexpr char kEnding[] = ".mdatr";
    const size_t dot = model.find_last_of("./");
    const size_t stem = dot != std::string_view::npos && model[dot] == '.' ? dot : model.size();
    char package[kLongestPackage + 1];
    if (stem + sizeof kEnding > sizeof package) return nullptr;
    std::memcpy(package, model.data(), stem);
    std::memcpy(package + stem, kEnding, sizeof kEnding);
    return find_kind(package, GRANARY_KIND_COLLISION);
  }

  Placed parts_of(const granary_prop& prop) const {
    Placed placed;
    placed.placements = prop.placements;
    placed.placement_count = prop.placement_count;
    if (prop.file[0] == '\0') return placed;
    if (prop.kind == GRANARY_PROP_BUILDING || prop.kind == GRANARY_PROP_DUNGEON_BLOCK) {
      if (const granary_file* file = find_collision(prop.file)) placed.collision = granary_file_collision(file);
    } else if (prop.kind == GRANARY_PROP_TREE) {
      if (const granary_file* file = find_kind(prop.file, GRANARY_KIND_TREE)) {
        const granary_tree tree = granary_file_tree(file);
        placed.shapes = tree.collision;
        placed.shape_count = tree.collision_count;
      }
    }
    return placed;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (uint32_t i = 0; i < land_count; ++i) {
      for (uint32_t prop = 0; prop < sectors[i].prop_count; ++prop) {
        visit(parts_of(granary_sector_prop(&sectors[i], prop)));
      }
    }
  }
};

struct Obstacles {
  static constexpr uint32_t land_count = 0;
  const granary_obstacle* obstacles;
  uint32_t count;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (uint32_t i = 0; i < count; ++i) {
      const granary_placement placement{obstacles[i].transform, {}};
      Placed placed;
      placed.collision = obstacles[i].collision;
      placed.placements = &placement;
      placed.placement_count = 1;
      visit(placed);
    }
  }
};

// How many of each thing a world has room for.
struct Room {
  uint64_t lands = 0;
  uint64_t solids = 0;
  uint64_t floors = 0;

  bool is_too_large() const { return std::max(solids + floors, lands) > GRANARY_MAX_WORLD_PARTS; }

  size_t bytes() const {
    if (is_too_large()) return 0;
    const size_t nodes = node_count(static_cast<size_t>(solids)) + node_count(static_cast<size_t>(floors));
    return static_cast<size_t>(sizeof(granary_world) + lands * sizeof(Land) + solids * sizeof(granary_solid) +
                               floors * sizeof(granary_triangle) + nodes * sizeof(Node));
  }
};

template <class Source>
Room room_for(const Source& source) {
  Room room;
  room.lands = source.land_count;
  source.for_each([&](const Placed& placed) {
    if (room.is_too_large()) return;
    room.solids += (uint64_t{placed.collision.solid_count} + placed.shape_count) * placed.placement_count;
    room.floors += uint64_t{placed.collision.floor_count} * placed.placement_count;
  });
  return room;
}

granary_solid upright(const granary_shape& shape) {
  granary_solid solid{shape.kind, {}, {}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int axis = 0; axis < 3; ++axis) {
    solid.position[axis] = shape.position[axis];
    solid.size[axis] = std::abs(shape.size[axis]);
  }
  return solid;
}

// These two give nothing for a part that lies beyond any map.
std::optional<granary_solid> moved(granary_solid solid, const Space& space) {
  const Vector position = space.point(vector_of(solid.position));
  if (!is_sane(position) || !is_sane(vector_of(solid.size))) return std::nullopt;
  store(position, solid.position);
  for (float* axis : solid.axes) {
    const Vector direction = space.direction(vector_of(axis));
    if (!is_sane(direction)) return std::nullopt;
    store(direction, axis);
  }
  return solid;
}

std::optional<granary_triangle> moved(granary_triangle floor, const Space& space) {
  for (float* corner : floor.corners) {
    const Vector point = space.point(vector_of(corner));
    if (!is_sane(point)) return std::nullopt;
    store(point, corner);
  }
  return floor;
}

// `room` still holds if the caller's files have changed since it was counted.
template <class Item>
void add_moved(BoxTree<Item>& tree, uint64_t room, const Item& item, const Space& space) {
  const std::optional<Item> placed = moved(item, space);
  if (placed && tree.count < room) tree.items[tree.count++] = *placed;
}

void add_placed(granary_world& world, const Room& room, const Placed& placed) {
  for (uint32_t placement = 0; placement < placed.placement_count; ++placement) {
    const Space space = space_of(placed.placements[placement].transform);
    const granary_collision& parts = placed.collision;
    for (uint32_t i = 0; i < parts.solid_count; ++i) add_moved(world.solids, room.solids, parts.solids[i], space);
    for (uint32_t i = 0; i < parts.floor_count; ++i) add_moved(world.floors, room.floors, parts.floors[i], space);
    for (uint32_t i = 0; i < placed.shape_count; ++i) {
      add_moved(world.solids, room.solids, upright(placed.shapes[i]), space);
    }
  }
}

template <class T>
T* take(uint8_t*& memory, uint64_t count) {
  T* taken = reinterpret_cast<T*>(memory);
  memory += static_cast<size_t>(count) * sizeof(T);
  return taken;
}

template <class Item>
BoxTree<Item> take_tree(uint8_t*& memory, uint64_t count) {
  Item* items = take<Item>(memory, count);
  return {items, 0, {take<Node>(memory, node_count(static_cast<size_t>(count)))}, 0};
}

// Its lands are left to fill.
template <class Source>
granary_world* make_world(void* memory, size_t size, const Source& source) {
  const Room room = room_for(source);
  if (memory == nullptr || room.is_too_large() || size < room.bytes()) return nullptr;
  assert(reinterpret_cast<uintptr_t>(memory) % alignof(granary_world) == 0);
  auto* rest = static_cast<uint8_t*>(memory);
  auto* world = take<granary_world>(rest, 1);
  world->lands = take<Land>(rest, room.lands);
  world->land_count = source.land_count;
  world->solids = take_tree<granary_solid>(rest, room.solids);
  world->floors = take_tree<granary_triangle>(rest, room.floors);
  source.for_each([&](const Placed& placed) { add_placed(*world, room, placed); });
  world->solids.build();
  world->floors.build();
  return world;
}

Land land_of(const granary_sector& sector) {
  return {sector.heights,      sector.attributes,   sector.water,
          sector.water_levels, sector.height_scale, land_place(sector.column, sector.row)};
}

}  // namespace
}  // namespace granary::runtime::collision

namespace worlds = granary::runtime::collision;

size_t granary_world_size(const granary_sector* sectors, uint32_t sector_count, granary_find_file find, void* user) {
  return worlds::room_for(worlds::Sectors{sectors, sector_count, find, user}).bytes();
}

granary_world* granary_world_init(void* memory, size_t size, const granary_sector* sectors, uint32_t sector_count,
                                  granary_find_file find, void* user) {
  granary_world* world = worlds::make_world(memory, size, worlds::Sectors{sectors, sector_count, find, user});
  if (world == nullptr) return nullptr;
  std::transform(sectors, sectors + sector_count, world->lands, worlds::land_of);
  std::sort(world->lands, world->lands + sector_count,
            [](const worlds::Land& one, const worlds::Land& other) { return one.place < other.place; });
  return world;
}

size_t granary_obstacles_size(const granary_obstacle* obstacles, uint32_t count) {
  return worlds::room_for(worlds::Obstacles{obstacles, count}).bytes();
}

granary_world* granary_obstacles_init(void* memory, size_t size, const granary_obstacle* obstacles, uint32_t count) {
  return worlds::make_world(memory, size, worlds::Obstacles{obstacles, count});
}

granary_collision granary_world_collision(const granary_world* world) {
  return {world->solids.items, world->solids.count, world->floors.items, world->floors.count};
}
