#include "formats/cooked/map.hpp"

#include <algorithm>

#include "asset/water.hpp"
#include "base/encoding.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/texture.hpp"
#include "runtime/map_layout.hpp"

namespace granary::cooked {
namespace {

static_assert(kHeightSide == GRANARY_HEIGHT_SIDE && kTileSide == GRANARY_TILE_SIDE && kDry == GRANARY_DRY);
static_assert(static_cast<int>(PropKind::Other) == GRANARY_PROP_OTHER && kMaxMapSide == layout::kMaxMapSide);
static_assert(kSkyFaceCount == GRANARY_SKY_FACE_COUNT && static_cast<int>(SkyFace::Top) == GRANARY_SKY_TOP);
static_assert(kWaterFrameMilliseconds == GRANARY_WATER_FRAME_MS && kWaterRepeat == GRANARY_WATER_REPEAT);
static_assert(kWaterDepth == GRANARY_WATER_DEPTH && kMostWaterAlpha == GRANARY_WATER_MOST_ALPHA);
static_assert(kTideFall == GRANARY_TIDE_FALL && kTideMilliseconds == GRANARY_TIDE_MS);

vec3 to_vector(const float* floats) { return {floats[0], floats[1], floats[2]}; }

granary_environment environment_record(const Environment& environment) {
  const Environment::Fog fog = environment.fog.value_or(Environment::Fog{.end = 0});
  return {{environment.sun.x, environment.sun.y, environment.sun.z},
          std::bit_cast<granary_light>(environment.scenery),
          std::bit_cast<granary_light>(environment.characters),
          {fog.colour.r, fog.colour.g, fog.colour.b},
          fog.start,
          fog.end};
}

TextureSlot read_picture(const granary_picture& picture) {
  return {.path = to_utf8(picture.source_path), .package = to_utf8(picture.texture)};
}

void read_sky_and_water(const granary_map& view, Environment& environment) {
  const granary_sky sky = granary_map_sky(&view);
  std::ranges::transform(sky.faces, environment.sky_faces.begin(), read_picture);
  environment.sky_proportions = to_vector(sky.proportions);
  if (const granary_clouds* clouds = sky.clouds) {
    environment.clouds = {.texture = read_picture(sky.cloud_texture),
                          .half_size = {clouds->half_size[0], clouds->half_size[1]},
                          .height = clouds->height,
                          .repeats = {clouds->repeats[0], clouds->repeats[1]},
                          .speed = {clouds->speed[0], clouds->speed[1]},
                          .colour = to_vector(clouds->colour)};
  }
  for (uint32_t i = 0; i < granary_map_water_frame_count(&view); ++i) {
    environment.water_frames.push_back(read_picture(granary_map_water_frame(&view, i)));
  }
}

void write_sky_and_water(Builder& builder, const Environment& environment, layout::MapVersion2& root) {
  const auto picture_record = [&](const TextureSlot& slot) {
    return layout::Picture{.texture = builder.text(slot.package), .source_path = builder.text(slot.path)};
  };
  for (size_t i = 0; i < kSkyFaceCount; ++i) root.sky_faces[i] = picture_record(environment.sky_faces[i]);
  for (int axis = 0; axis < 3; ++axis) root.sky_proportions[axis] = environment.sky_proportions[axis];
  const std::optional<Environment::Clouds>& clouds = environment.clouds;
  root.cloud_texture = picture_record(clouds ? clouds->texture : TextureSlot());
  if (clouds) {
    root.clouds = {.half_size = {clouds->half_size.x, clouds->half_size.y},
                   .height = clouds->height,
                   .repeats = {clouds->repeats.x, clouds->repeats.y},
                   .speed = {clouds->speed.x, clouds->speed.y},
                   .colour = {clouds->colour.r, clouds->colour.g, clouds->colour.b}};
  }
  root.water_frames = builder.records(environment.water_frames, picture_record);
}

Environment read_environment(const granary_map& view) {
  const granary_environment& record = *view.environment;
  Environment environment{to_vector(record.sun), std::bit_cast<Environment::Light>(record.scenery),
                          std::bit_cast<Environment::Light>(record.characters)};
  if (record.fog_start < record.fog_end) {
    environment.fog = {to_vector(record.fog_colour), record.fog_start, record.fog_end};
  }
  for (const granary_sky_stop& stop : std::span(view.sky, view.sky_count)) {
    environment.sky.push_back({stop.height, to_vector(stop.colour)});
  }
  read_sky_and_water(view, environment);
  return environment;
}

layout::Prop write_prop(Builder& builder, const Sector& sector, uint32_t index) {
  const Prop& prop = sector.props[index];
  const auto placement_record = [](const Placement& placement) {
    return granary_placement{to_runtime(placement.transform), {placement.portals[0], placement.portals[1]}};
  };
  return {.id = prop.id,
          .kind = static_cast<uint32_t>(prop.kind),
          .name = builder.text(prop.name),
          .property = builder.text(prop.property),
          .file = builder.text(prop.file),
          .placements = builder.records(std::ranges::equal_range(sector.placements, index, {}, &Placement::prop),
                                        placement_record)};
}

template <class T>
std::vector<T> copy_of(const T* values, size_t count) {
  return values == nullptr ? std::vector<T>() : std::vector<T>(values, values + count);
}

}  // namespace

Bytes write_map(const Map& map, std::span<const std::string> sector_packages) {
  assert(sector_packages.size() == map.sectors.size());
  Builder builder(sizeof(layout::MapVersion2));
  const auto stop_record = [](const Environment::SkyStop& stop) { return std::bit_cast<granary_sky_stop>(stop); };
  const auto layer_record = [&](const GroundLayer& layer) {
    return layout::Layer{layer.number,
                         builder.text(layer.texture.package),
                         builder.text(layer.texture.path),
                         {layer.scale.x, layer.scale.y},
                         {layer.offset.x, layer.offset.y}};
  };
  const auto sector_record = [&](const SectorPlace& place) {
    return layout::SectorEntry{place.column, place.row, builder.text(sector_packages[&place - map.sectors.data()])};
  };
  layout::MapVersion2 root{.map = {.columns = map.columns,
                                   .rows = map.rows,
                                   .base_position = {map.base_position.x, map.base_position.y},
                                   .shows_ground = map.shows_ground,
                                   .environment = environment_record(map.environment),
                                   .sky = builder.records(map.environment.sky, stop_record),
                                   .layers = builder.records(map.layers, layer_record),
                                   .sectors = builder.records(map.sectors, sector_record)}};
  write_sky_and_water(builder, map.environment, root);
  return builder.finish(GRANARY_KIND_MAP, root);
}

Bytes write_sector(const Sector& sector) {
  const TextureSlot& shadow = sector.shadow;
  const Bytes embedded = shadow.image && shadow.package.empty() ? write_texture(*shadow.image) : Bytes();
  Builder builder(sizeof(layout::Sector));
  const auto prop_record = [&](const Prop& prop) {
    return write_prop(builder, sector, static_cast<uint32_t>(&prop - sector.props.data()));
  };
  return builder.finish(GRANARY_KIND_SECTOR, layout::Sector{.column = sector.place.column,
                                                            .row = sector.place.row,
                                                            .height_scale = sector.height_scale,
                                                            .heights = builder.array(sector.heights, 16),
                                                            .tiles = builder.buffer(sector.tiles),
                                                            .layers = builder.array(sector.layers),
                                                            .attributes = builder.buffer(sector.attributes),
                                                            .water = builder.buffer(sector.water),
                                                            .water_levels = builder.array(sector.water_levels),
                                                            .shadow = builder.text(shadow.package),
                                                            .embedded_shadow = builder.buffer(embedded),
                                                            .minimap = builder.text(sector.minimap),
                                                            .props = builder.records(sector.props, prop_record)});
}

Map read_map(const granary_map& view) {
  Map map{.columns = view.columns,
          .rows = view.rows,
          .base_position = {view.base_position[0], view.base_position[1]},
          .shows_ground = view.shows_ground != 0,
          .environment = read_environment(view)};
  for (uint32_t i = 0; i < view.layer_count; ++i) {
    const granary_layer layer = granary_map_layer(&view, i);
    map.layers.push_back({static_cast<uint8_t>(layer.number),
                          {to_utf8(layer.source_path), to_utf8(layer.texture)},
                          {layer.scale[0], layer.scale[1]},
                          {layer.offset[0], layer.offset[1]}});
  }
  for (uint32_t i = 0; i < view.sector_count; ++i) {
    const granary_sector_entry entry = granary_map_sector(&view, i);
    map.sectors.push_back({entry.column, entry.row});
  }
  return map;
}

Sector read_sector(const granary_sector& view) {
  Sector sector{.place = {view.column, view.row},
                .heights = copy_of(view.heights, kHeightSide * kHeightSide),
                .height_scale = view.height_scale,
                .tiles = copy_of(view.tiles, kTileSide * kTileSide),
                .layers = copy_of(view.layers, view.layer_count),
                .attributes = copy_of(view.attributes, kSectorTiles * kSectorTiles),
                .water = copy_of(view.water, kSectorCells * kSectorCells),
                .water_levels = copy_of(view.water_levels, view.water_level_count),
                .shadow = {.package = to_utf8(view.shadow)},
                .minimap = to_utf8(view.minimap)};
  if (view.embedded_shadow.level_count > 0) {
    sector.shadow.image = std::make_shared<Texture>(read_texture(view.embedded_shadow));
  }
  for (uint32_t i = 0; i < view.prop_count; ++i) {
    const granary_prop prop = granary_sector_prop(&view, i);
    sector.props.push_back(
        {prop.id, static_cast<PropKind>(prop.kind), to_utf8(prop.name), to_utf8(prop.property), to_utf8(prop.file)});
    for (const granary_placement& placement : std::span(prop.placements, prop.placement_count)) {
      sector.placements.push_back({i, from_runtime(placement.transform), {placement.portals[0], placement.portals[1]}});
    }
  }
  return sector;
}

}  // namespace granary::cooked
