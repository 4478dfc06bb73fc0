#include "kinds/map/describe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/cooked/map.hpp"

namespace granary::kinds {
namespace {

std::string sum_up(Description& out, const Sector& sector) {
  const auto [lowest, highest] = std::ranges::minmax(sector.heights);
  const vec2 heights = vec2(lowest, highest) * sector.height_scale;
  out.json.field("name", sector_name(sector.place));
  out.json.field("lowest", heights.x);
  out.json.field("highest", heights.y);
  out.json.key("tiles").values(sector.layers);
  out.json.key("water_levels").values(sector.water_levels);
  out.json.field("objects", sector.placements.size());
  return fmt::format("{}: {:.1f} to {:.1f} m high, {}, {}, {}", sector_name(sector.place), heights.x / 100,
                     heights.y / 100, count_of(sector.layers.size(), "layer"),
                     count_of(sector.water_levels.size(), "water level"), count_of(sector.placements.size(), "object"));
}

void describe_props(Description& out, std::span<const Sector> sectors) {
  std::map<std::pair<std::string_view, uint32_t>, std::pair<const Prop*, size_t>> placed;
  for (const Sector& sector : sectors) {
    for (const Placement& placement : sector.placements) {
      const Prop& prop = sector.props[placement.prop];
      auto& [first, count] = placed[{prop.name, prop.id}];
      if (first == nullptr) first = &prop;
      ++count;
    }
  }
  out.list("properties", "Properties", placed, [&](const auto& entry) {
    const auto [prop, count] = entry.second;
    out.json.field("id", prop->id);
    out.json.field("name", prop->name);
    out.json.field("kind", to_string(prop->kind));
    out.json.field("property", prop->property);
    out.json.field("file", prop->file);
    out.json.field("count", count);
    return fmt::format("{} x {} ({} {}): {}", count, prop->name, to_string(prop->kind), prop->id,
                       prop->file.empty() ? "no file" : prop->file);
  });
}

void describe_map(Description& out, const Map& map) {
  out.json.field("columns", map.columns);
  out.json.field("rows", map.rows);
  out.json.key("base_position").values(std::array{map.base_position.x, map.base_position.y});
  out.lines.push_back(fmt::format("Map of {} x {} sectors, at {}, {} on the server", map.columns, map.rows,
                                  map.base_position.x, map.base_position.y));
  out.list("layers", "Layers", map.layers, [&](const GroundLayer& layer) {
    const TextureSlot& texture = layer.texture;
    out.json.field("number", layer.number);
    out.json.field("path", texture.path);
    out.json.field("texture", texture.package);
    return fmt::format("{}: {}", layer.number, texture.package.empty() ? texture.path + " (missing)" : texture.package);
  });
}

}  // namespace

Result<> describe_world(Description& out, const Describing& input) {
  GRANARY_TRY(const Opened opened, input.open());
  const auto& world = std::get<World>(opened.content);
  out.json.field("kind", "map");
  describe_map(out, world.map);
  out.list("sectors", "Sectors", world.sectors, [&](const Sector& sector) { return sum_up(out, sector); });
  describe_props(out, world.sectors);
  return {};
}

void describe_cooked_map(Description& out, const cooked::File& file) {
  describe_map(out, cooked::read_map(granary_file_map(&file.view)));
}

void describe_cooked_sector(Description& out, const cooked::File& file) {
  const Sector sector = cooked::read_sector(granary_file_sector(&file.view));
  out.lines.push_back(sum_up(out, sector));
  describe_props(out, {&sector, 1});
}

}  // namespace granary::kinds
