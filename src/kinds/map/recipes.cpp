#include "kinds/map/recipes.hpp"

#include <algorithm>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/map.hpp"
#include "formats/gltf/world.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/cooking.hpp"
#include "kinds/map/environment.hpp"
#include "kinds/map/load.hpp"
#include "kinds/map/source.hpp"
#include "kinds/texture/recipes.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kSectorRecipe = "sector";

// A map publishes many small parts, so that a sector depends on the ids that it places and on no other property.
constexpr std::string_view kSectorsPart = "sectors";
std::string property_part(uint32_t id) { return "property " + std::to_string(id); }
constexpr std::string_view kIdsPart = "property ids";  // All of them, rising.

// For glTF, where a sector's ground is baked, it also publishes whether that shows, and each layer.
constexpr std::string_view kShowsGroundPart = "shows ground";
std::string layer_part(uint8_t number) { return "layer " + std::to_string(number); }

Bytes write_sector_source(const SectorSource& source) {
  ByteWriter writer;
  writer.write(source.height_scale);
  writer.text(source.folder);
  return writer.take();
}

SectorSource read_sector_source(ByteView bytes) {
  ByteReader reader(bytes);
  SectorSource source{.height_scale = reader.read<float>()};
  source.folder = reader.text(reader.remaining());
  return source;
}

Bytes write_layer(const GroundLayer& layer) {
  ByteWriter writer;
  writer.write(layer.scale);
  writer.write(layer.offset);
  writer.text(layer.texture.package);
  return writer.take();
}

GroundLayer read_layer(uint8_t number, ByteView bytes) {
  ByteReader reader(bytes);
  GroundLayer layer{.number = number, .scale = reader.read<vec2>(), .offset = reader.read<vec2>()};
  layer.texture.package = reader.text(reader.remaining());
  return layer;
}

void publish_properties(cook::Context& context, const PropertyIndex& properties) {
  ByteWriter ids;
  for (const auto& [id, file] : properties) {
    context.publish(property_part(id), to_bytes(file));
    ids.write(id);
  }
  context.publish(kIdsPart, ids.take());
}

// Each question is recorded, and asked again by every later cook. So a sector that has asked for very many ids in vain
// comes to depend on the list of them all instead.
class PublishedProperties {
 public:
  explicit PublishedProperties(cook::Context& context) : context_(context) {}

  std::string find(uint32_t id) {
    if (misses_ >= kMaxUnknownIds && !std::ranges::binary_search(ids_, id)) return {};
    const Bytes file = part(property_part(id));
    if (file.empty() && ++misses_ == kMaxUnknownIds) {
      const Bytes ids = part(kIdsPart);
      ids_ = ByteReader(ids).read_array<uint32_t>(ids.size() / sizeof(uint32_t));
    }
    return std::string(as_text(file));
  }

 private:
  Bytes part(std::string_view name) { return context_.result(context_.source_name(), name).value_or(Bytes()); }

  cook::Context& context_;
  size_t misses_ = 0;
  std::vector<uint32_t> ids_;
};

bool hides_ground(cook::Context& context, const MapSource& source, const PropertyIndex& properties) {
  const auto is_black = [&](const std::string& texture) { return is_black_texture(context, texture); };
  // With no black layer the answer needs no sector, and so the map does not come to depend on one.
  const auto is_black_layer = [&](const GroundLayer& layer) {
    return !layer.texture.package.empty() && is_black(layer.texture.package);
  };
  if (std::ranges::none_of(source.map.layers, is_black_layer)) return false;
  Diagnostics the_sectors_own;
  const auto sector_at = [&](SectorPlace place) {
    return load_sector(context, source.sectors, place, finder_for(properties), the_sectors_own);
  };
  return is_ground_under_dungeon(source.map, sector_at, is_black);
}

Result<> write_gltf_map(cook::Context& context, const Map& map) {
  if (map.shows_ground) context.publish(kShowsGroundPart, {});
  for (const GroundLayer& layer : map.layers) context.publish(layer_part(layer.number), write_layer(layer));
  gltf::Builder builder = linking_builder(context);
  gltf::describe_map(builder, map);
  for (const SectorPlace place : map.sectors) {
    const std::string name = sector_name(place);
    builder.add_node({.name = name, .extras = [name](JsonWriter& json) { json.field("file", name + ".glb"); }});
  }
  return write_glb(context, builder);
}

Result<> cook_map(cook::Context& context, const Target& target) {
  const std::string_view folder = folder_of(context.name());
  if (!is_map(context, folder)) return {};
  GRANARY_TRY(MapSource source, load_map(context, folder, context.diagnostics()));
  GRANARY_TRY(const PropertyIndex properties, index_properties(context));
  if (source.map.shows_ground && hides_ground(context, source, properties)) source.map.shows_ground = false;
  publish_properties(context, properties);
  context.publish(kSectorsPart, write_sector_source(source.sectors));

  std::vector<std::string> sectors;
  for (const SectorPlace place : source.map.sectors) {
    const std::string& package = sectors.emplace_back(join_name(folder, sector_name(place)));
    context.generate(package, kSectorRecipe);
    context.needs(package);
    context.owns(source.sectors.file(place, kObjectsFile));
  }
  for (const GroundLayer& layer : source.map.layers) ship_too(context, layer.texture.package);
  for (const TextureSlot* slot : sky_slots(source.map.environment)) ship_too(context, slot->package);
  for (const TextureSlot& frame : source.map.environment.water_frames) ship_too(context, frame.package);

  if (target.format == OutputFormat::Gltf) return write_gltf_map(context, source.map);
  context.write(cooked::kSuffix, cooked::write_map(source.map, sectors));
  return {};
}

Result<> write_gltf_sector(cook::Context& context, const Target& target, Sector sector) {
  World world;
  world.map.shows_ground = context.result(context.source_name(), kShowsGroundPart).has_value();
  for (const uint8_t number : sector.layers) {
    const Result<Bytes> layer = context.result(context.source_name(), layer_part(number));
    if (layer) world.map.layers.push_back(read_layer(number, *layer));
  }
  if (!sector.water.empty()) world.map.environment.water_frames = find_water_frames(context);
  world.sectors.push_back(std::move(sector));
  load_scenery(source_library(context, *target.kinds), world, {.decode_textures = false}, context.diagnostics());
  gltf::Builder builder = linking_builder(context);
  gltf::add_world(builder, world);
  return write_glb(context, builder);
}

Result<> cook_sector(cook::Context& context, const Target& target) {
  GRANARY_TRY(const Bytes shared, context.result(context.source_name(), kSectorsPart));
  PublishedProperties properties(context);
  const auto find_property = [&](uint32_t id) { return properties.find(id); };
  const SectorPlace place = *parse_sector_name(file_name_of(context.name()));
  GRANARY_TRY(Sector sector,
              load_sector(context, read_sector_source(shared), place, find_property, context.diagnostics()));
  ship_too(context, sector.shadow.package);
  ship_too(context, sector.minimap);
  for (const Prop& prop : sector.props) ship_too(context, prop.file);

  if (target.format == OutputFormat::Gltf) return write_gltf_sector(context, target, std::move(sector));
  // Only a sector with nothing but a shadowmap.raw has its image here.
  if (SharedTexture& shadow = sector.shadow.image) {
    shadow = std::make_shared<Texture>(convert_texture(complete_mips(*shadow), target.opaque_pixels));
  }
  context.write(cooked::kSuffix, cooked::write_sector(sector));
  return {};
}

}  // namespace

std::vector<cook::Recipe> map_recipes(const Target& target) {
  return {{.name = "map",
           .version = 3,
           .claims = is_setting_name,
           .generates = true,
           .cook = [target](cook::Context& context) { return cook_map(context, target); }},
          {.name = std::string(kSectorRecipe),
           .version = 7,
           .libraries = target.format == OutputFormat::Gltf ? image::library_versions() : "",
           .cook = [target](cook::Context& context) { return cook_sector(context, target); }}};
}

}  // namespace granary::kinds
