#include "map.hpp"

#include "map_layout.hpp"

namespace granary::runtime {
namespace {

template <class T>
bool check_grid(Checker& check, layout::Array<T> grid, uint32_t side) {
  return grid.count == side * side && check.holds(grid, 16);
}

// Whether each number is above the one before, starting from `first`.
class Rising {
 public:
  explicit Rising(uint32_t first) : least_(first) {}

  bool operator()(uint32_t number) {
    const bool rises = number >= least_;
    least_ = number + 1;
    return rises;
  }

 private:
  uint32_t least_;
};

bool check_water(Checker& check, const layout::Sector& sector) {
  const uint32_t count = sector.water_levels.count;
  if (count > GRANARY_DRY || !check.floats(sector.water_levels)) return false;
  if (count == 0) return sector.water.count == 0;
  if (!check_grid(check, sector.water, GRANARY_SECTOR_CELLS)) return false;
  // Adding 1 wraps GRANARY_DRY round to 0.
  const uint8_t* cells = sector.water.in(check.file());
  uint8_t highest = 0;
  for (size_t i = 0; i < size_t{GRANARY_SECTOR_CELLS} * GRANARY_SECTOR_CELLS; ++i) {
    highest = std::max(highest, static_cast<uint8_t>(cells[i] + 1));
  }
  return highest <= count;
}

bool check_shadow(Checker& check, const layout::Sector& sector) {
  const layout::Array<uint8_t> embedded = sector.embedded_shadow;
  return check.package(sector.shadow) && check.holds(embedded, 16) &&
         (embedded.count == 0 || open_embedded_texture(embedded.in(check.file()), embedded.count));
}

bool check_prop(Checker& check, const layout::Prop& prop) {
  const bool has_model = prop.kind <= GRANARY_PROP_DUNGEON_BLOCK;
  return prop.kind <= GRANARY_PROP_OTHER && check.text(prop.name) && check.text(prop.property) &&
         (has_model ? check.package(prop.file) : check.text(prop.file)) &&
         check.each(prop.placements, [](const granary_placement& each) { return Checker::finite(each.transform); });
}

bool check_sky_and_water(Checker& check, const layout::MapVersion2& root) {
  const auto is_picture = [&](const layout::Picture& picture) {
    return check.package(picture.texture) && check.text(picture.source_path);
  };
  const auto is_share = [](float share) { return share > 0 && share <= 1; };
  const granary_clouds& clouds = root.clouds;
  if (!Checker::finite(root.sky_proportions) || !Checker::finite(clouds)) return false;
  const float least_size = std::min({clouds.half_size[0], clouds.half_size[1], clouds.height});
  return std::all_of(root.sky_faces, root.sky_faces + GRANARY_SKY_FACE_COUNT, is_picture) &&
         std::all_of(root.sky_proportions, root.sky_proportions + 3, is_share) && is_picture(root.cloud_texture) &&
         (clouds.height == 0 || least_size > 0) && check.each(root.water_frames, is_picture);
}

// Null in a file of version 1.
const layout::MapVersion2* version_2_of(const uint8_t* bytes) {
  return read_unaligned<layout::Header>(bytes).version >= 2 ? &layout::root<layout::MapVersion2>(bytes) : nullptr;
}

granary_picture view_picture(const uint8_t* bytes, const layout::Picture& picture) {
  return {picture.texture.in(bytes), picture.source_path.in(bytes)};
}

bool check_version_1(Checker& check, const layout::Map* map) {
  if (map == nullptr || std::min(map->columns, map->rows) == 0) return false;
  if (std::max(map->columns, map->rows) > layout::kMaxMapSide) return false;
  Rising layer_order(1);
  const auto is_layer = [&](const layout::Layer& layer) {
    return layer.number <= 255 && layer_order(layer.number) && check.package(layer.texture) &&
           check.text(layer.source_path) && Checker::finite(layer.scale) && Checker::finite(layer.offset);
  };
  Rising sector_order(0);
  const auto is_sector = [&](const layout::SectorEntry& entry) {
    return entry.column < map->columns && entry.row < map->rows && sector_order(entry.column * map->rows + entry.row) &&
           check.package(entry.package);
  };
  return Checker::finite(map->environment) && map->environment.fog_start <= map->environment.fog_end &&
         check.floats(map->sky) && check.each(map->layers, is_layer) && check.each(map->sectors, is_sector);
}

}  // namespace

bool check_map(Checker& check) {
  if (version_2_of(check.file()) == nullptr) return check_version_1(check, check.root<layout::Map>());
  const auto* root = check.root<layout::MapVersion2>();
  return root != nullptr && check_version_1(check, &root->map) && check_sky_and_water(check, *root);
}

bool check_sector(Checker& check) {
  const auto* sector = check.root<layout::Sector>();
  if (sector == nullptr || std::max(sector->column, sector->row) >= layout::kMaxMapSide) return false;
  const float scale = sector->height_scale;
  return Checker::finite(scale) && scale > 0 && scale <= layout::kMaxHeightScale &&
         check_grid(check, sector->heights, GRANARY_HEIGHT_SIDE) &&
         check_grid(check, sector->tiles, GRANARY_TILE_SIDE) && check.each(sector->layers, Rising(1)) &&
         check_grid(check, sector->attributes, GRANARY_SECTOR_TILES) && check_water(check, *sector) &&
         check_shadow(check, *sector) && check.package(sector->minimap) &&
         check.each(sector->props, [&](const layout::Prop& prop) { return check_prop(check, prop); });
}

}  // namespace granary::runtime

using namespace granary;

granary_map granary_file_map(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_MAP);
  const auto& record = layout::root<layout::Map>(file->bytes);
  granary_map map{};
  map.columns = record.columns;
  map.rows = record.rows;
  map.base_position = record.base_position;
  map.shows_ground = record.shows_ground;
  map.environment = &record.environment;
  map.sky = record.sky.in(file->bytes);
  map.sky_count = record.sky.count;
  map.layer_count = record.layers.count;
  map.sector_count = record.sectors.count;
  map.bytes = file->bytes;
  return map;
}

granary_layer granary_map_layer(const granary_map* map, uint32_t index) {
  const layout::Layer& layer = layout::root<layout::Map>(map->bytes).layers.at(map->bytes, index);
  return {layer.number, layer.texture.in(map->bytes), layer.source_path.in(map->bytes), layer.scale, layer.offset};
}

granary_sector_entry granary_map_sector(const granary_map* map, uint32_t index) {
  const layout::SectorEntry& entry = layout::root<layout::Map>(map->bytes).sectors.at(map->bytes, index);
  return {entry.column, entry.row, entry.package.in(map->bytes)};
}

granary_sky granary_map_sky(const granary_map* map) {
  granary_sky sky{};
  std::fill_n(sky.faces, GRANARY_SKY_FACE_COUNT, granary_picture{"", ""});
  std::fill_n(sky.proportions, 3, 1.0f);
  sky.cloud_texture = {"", ""};
  const layout::MapVersion2* root = runtime::version_2_of(map->bytes);
  if (root == nullptr) return sky;
  for (int i = 0; i < GRANARY_SKY_FACE_COUNT; ++i) sky.faces[i] = runtime::view_picture(map->bytes, root->sky_faces[i]);
  std::copy_n(root->sky_proportions, 3, sky.proportions);
  sky.cloud_texture = runtime::view_picture(map->bytes, root->cloud_texture);
  sky.clouds = root->clouds.height == 0 ? nullptr : &root->clouds;
  return sky;
}

uint32_t granary_map_water_frame_count(const granary_map* map) {
  const layout::MapVersion2* root = runtime::version_2_of(map->bytes);
  return root == nullptr ? 0 : root->water_frames.count;
}

granary_picture granary_map_water_frame(const granary_map* map, uint32_t index) {
  assert(index < granary_map_water_frame_count(map));
  return runtime::view_picture(map->bytes, runtime::version_2_of(map->bytes)->water_frames.at(map->bytes, index));
}

granary_sector granary_file_sector(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_SECTOR);
  const uint8_t* bytes = file->bytes;
  const auto& record = layout::root<layout::Sector>(bytes);
  granary_sector sector{};
  sector.column = record.column;
  sector.row = record.row;
  sector.heights = record.heights.in(bytes);
  sector.height_scale = record.height_scale;
  sector.tiles = record.tiles.in(bytes);
  sector.layers = record.layers.in(bytes);
  sector.layer_count = record.layers.count;
  sector.attributes = record.attributes.in(bytes);
  sector.water = record.water.count == 0 ? nullptr : record.water.in(bytes);
  sector.water_levels = record.water_levels.in(bytes);
  sector.water_level_count = record.water_levels.count;
  sector.shadow = record.shadow.in(bytes);
  if (record.embedded_shadow.count > 0) {
    sector.embedded_shadow = runtime::view_texture(record.embedded_shadow.in(bytes));
  }
  sector.minimap = record.minimap.in(bytes);
  sector.prop_count = record.props.count;
  sector.bytes = bytes;
  return sector;
}

granary_prop granary_sector_prop(const granary_sector* sector, uint32_t index) {
  const uint8_t* bytes = sector->bytes;
  const layout::Prop& prop = layout::root<layout::Sector>(bytes).props.at(bytes, index);
  return {prop.id,
          static_cast<granary_prop_kind>(prop.kind),
          prop.name.in(bytes),
          prop.property.in(bytes),
          prop.file.in(bytes),
          prop.placements.in(bytes),
          prop.placements.count};
}
