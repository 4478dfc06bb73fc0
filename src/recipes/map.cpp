#include "recipes/map.hpp"

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "base/virtual_path.hpp"
#include "content/maps.hpp"
#include "content/worlds.hpp"
#include "formats/cooked/map.hpp"
#include "formats/gltf/world.hpp"
#include "formats/image/libraries.hpp"
#include "recipes/gltf.hpp"

namespace granary::recipes {
namespace {

constexpr std::string_view kSectorRecipe = "sector";

// What a map publishes for its sectors: a content::SectorSource, and for each id the name of its property file. So a
// sector depends on the ids that it places, and on no other property.
constexpr std::string_view kSectorsPart = "sectors";
std::string property_part(uint32_t id) { return "property " + std::to_string(id); }

// On gltf, where a sector's ground is baked, it also publishes cooked maps that each hold one layer, and one with none.
std::string layer_part(uint8_t number) { return "layer " + std::to_string(number); }

bool is_setting(std::string_view name) { return file_name_of(name) == content::kMapSettingFile; }

struct SplitMap {
  Map map;
  std::vector<std::string> sectors;  // Their packages.
};

Result<SplitMap> split_map(cook::Context& context) {
  const std::string_view folder = folder_of(context.name());
  GRANARY_TRY(content::MapSource source, content::load_map(context, folder, context.diagnostics()));
  GRANARY_TRY(const content::PropertyIndex properties, content::index_properties(context));
  for (const auto& [id, file] : properties) context.publish(property_part(id), to_bytes(file));
  ByteWriter shared;
  shared.write(source.sectors.height_scale);
  shared.text(source.sectors.folder);
  context.publish(kSectorsPart, shared.take());

  SplitMap split{std::move(source.map)};
  for (const SectorPlace place : split.map.sectors) {
    const std::string& package = split.sectors.emplace_back(join_name(folder, sector_name(place)));
    context.generate(package, kSectorRecipe);
    context.needs(package);
    context.owns(source.sectors.file(place, content::kObjectsFile));
  }
  for (const GroundLayer& layer : split.map.layers) {
    if (!layer.texture.package.empty()) context.needs(layer.texture.package);
  }
  return split;
}

Result<Sector> read_sector(cook::Context& context) {
  GRANARY_TRY(const Bytes shared, context.result(context.source_name(), kSectorsPart));
  ByteReader reader(shared);
  const auto height_scale = reader.read<float>();
  const content::SectorSource source{std::string(reader.text(reader.remaining())), height_scale};
  const auto find_property = [&](uint32_t id) {
    return std::string(as_text(context.result(context.source_name(), property_part(id)).value_or(Bytes())));
  };
  const SectorPlace place = *parse_sector_name(file_name_of(context.name()));
  GRANARY_TRY(Sector sector, content::load_sector(context, source, place, find_property, context.diagnostics()));

  for (const std::string& picture : {sector.shadow.package, sector.minimap}) {
    if (!picture.empty()) context.needs(picture);
  }
  for (const Prop& prop : sector.props) {
    if (content::has_model(prop.kind) && !prop.file.empty()) context.needs(prop.file);
  }
  return sector;
}

Result<> cook_map(cook::Context& context) {
  if (!content::is_map(context, folder_of(context.name()))) return {};
  GRANARY_TRY(const SplitMap split, split_map(context));
  context.write(cooked::kSuffix, cooked::write_map(split.map, split.sectors));
  return {};
}

Result<> cook_sector(cook::Context& context, PixelFormat shadow_format) {
  GRANARY_TRY(Sector sector, read_sector(context));
  if (auto& shadow = sector.shadow.image) {
    shadow = std::make_shared<Texture>(convert_texture(complete_mips(*shadow), shadow_format));
  }
  context.write(cooked::kSuffix, cooked::write_sector(sector));
  return {};
}

Result<> cook_gltf_map(cook::Context& context) {
  if (!content::is_map(context, folder_of(context.name()))) return {};
  GRANARY_TRY(const SplitMap split, split_map(context));
  context.publish(layer_part(0), cooked::write_map({.shows_ground = split.map.shows_ground}, {}));
  for (const GroundLayer& layer : split.map.layers) {
    context.publish(layer_part(layer.number), cooked::write_map({.layers = {layer}}, {}));
  }
  gltf::Builder builder;
  gltf::describe_map(builder, split.map);
  for (const SectorPlace place : split.map.sectors) {
    const std::string name = sector_name(place);
    builder.add_node({.name = name, .extras = [name](JsonWriter& json) { json.field("file", name + ".glb"); }});
  }
  return write_glb(context, builder);
}

Result<Map> published_layer(cook::Context& context, uint8_t number) {
  GRANARY_TRY(Bytes bytes, context.result(context.source_name(), layer_part(number)));
  GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes), GRANARY_KIND_MAP));
  return cooked::read_map(granary_file_map(&file.view));
}

Result<> cook_gltf_sector(cook::Context& context) {
  World world;
  GRANARY_TRY(world.map, published_layer(context, 0));
  GRANARY_TRY(world.sectors.emplace_back(), read_sector(context));
  for (const uint8_t number : world.sectors[0].layers) {
    if (const Result<Map> one = published_layer(context, number)) world.map.layers.append_range(one->layers);
  }
  content::load_scenery(context, world, {.decode_model_textures = false}, context.diagnostics());
  gltf::Builder builder = linking_builder(context);
  gltf::add_world(builder, world);
  return write_glb(context, builder);
}

}  // namespace

std::vector<cook::Recipe> map_recipes(PixelFormat shadow_format) {
  return {{.name = "map", .version = 1, .claims = is_setting, .generates = true, .cook = cook_map},
          {.name = std::string(kSectorRecipe), .version = 1, .cook = [shadow_format](cook::Context& context) {
             return cook_sector(context, shadow_format);
           }}};
}

std::vector<cook::Recipe> gltf_map_recipes() {
  return {{.name = "map", .version = 1, .claims = is_setting, .generates = true, .cook = cook_gltf_map},
          {.name = std::string(kSectorRecipe),
           .version = 1,
           .libraries = image::library_versions(),
           .cook = cook_gltf_sector}};
}

}  // namespace granary::recipes
