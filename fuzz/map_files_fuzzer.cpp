// Every reader of a map's source files. Each gets the same bytes, and what it accepts is put to use.
// Seeds: setting.txt mapproperty.txt areadata.txt farm.txt *.msenv *.mdatr *.wtr *.atr height.raw

#include <cmath>

#include "asset/water.hpp"
#include "formats/cooked/collision.hpp"
#include "formats/metin2/collision.hpp"
#include "formats/metin2/map_grids.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "support/fuzz.hpp"

namespace granary::metin2 {
namespace {

using fuzz::require;

bool is_finite(vec3 value) { return std::isfinite(value.x + value.y + value.z); }

void read_scripts(ByteView bytes, Diagnostics& warnings) {
  std::ignore = is_map_setting(bytes);
  std::ignore = read_parent_map(bytes, warnings);
  if (const auto setting = read_map_setting(bytes, warnings)) {
    require(setting->columns >= 1 && setting->columns <= kMaxMapSide && setting->height_scale > 0);
  }
  for (const SetTexture& texture : read_texture_set(bytes, warnings).value_or(std::vector<SetTexture>())) {
    require(texture.number > 0 && is_finite({to_layer(texture).scale + to_layer(texture).offset, 0}));
  }
  for (const AreaObject& object : read_area_objects(bytes, warnings).value_or(std::vector<AreaObject>())) {
    require(is_finite(transform_point(transform_of(object), vec3(1))));
  }
  if (const auto environment = read_environment(bytes, warnings)) {
    require(std::abs(glm::length(environment->sun) - 1) < 1e-3f);
    require(!environment->fog || environment->fog->start < environment->fog->end);
    for (const Environment::SkyStop& stop : environment->sky) require(std::abs(stop.height) <= 1);
    require(glm::all(glm::greaterThan(environment->sky_proportions, vec3(0))));
    if (const auto& clouds = environment->clouds) require(is_finite({clouds->half_size / clouds->height, 0}));
  }
}

void read_grids(ByteView bytes, Diagnostics& warnings) {
  std::ignore = read_heights(bytes, warnings);
  std::ignore = read_tiles(bytes, warnings);
  std::ignore = read_attributes(bytes, warnings);
  std::ignore = read_shadows(bytes, warnings);
  if (const auto water = read_water(bytes, warnings)) {
    water_model({.heights = std::vector<uint16_t>(size_t{kHeightSide} * kHeightSide),
                 .water = water->cells,
                 .water_levels = {water->levels.begin(), water->levels.end()}});
    require(read_water(write_water(*water), warnings) == *water);
  }
  if (const auto collision = read_collision(bytes, warnings)) {
    require(read_collision(write_collision(*collision), warnings).has_value());
    require(cooked::open_file(cooked::write_collision(to_collision(*collision))).has_value());
  }
}

}  // namespace
}  // namespace granary::metin2

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  granary::Diagnostics warnings;
  granary::metin2::read_scripts({data, size}, warnings);
  granary::metin2::read_grids({data, size}, warnings);
  return 0;
}
