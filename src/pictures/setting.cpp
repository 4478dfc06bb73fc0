#include "pictures/setting.hpp"

#include "asset/terrain.hpp"
#include "base/codes.hpp"
#include "render/footing.hpp"

namespace granary::pictures {
namespace {

constexpr float kWadingDepth = 60;

// Of the map, or of a sector where that is a hole.
vec2 middle_of(const World& world) {
  const vec2 middle = corner_of({world.map.columns, world.map.rows}) / 2.0f;
  if (sector_at(world, middle) != nullptr) return middle;
  return corner_of(world.sectors.front().place) + vec2(1, -1) * kSectorSize / 2.0f;
}

Result<vec3> feet_of(const World& world, const Setting& setting) {
  const vec3 offset = setting.at.value_or(vec3(0)) * vec3(100, -100, 100);
  const vec2 point = setting.at ? vec2(offset) : middle_of(world);
  if (const std::optional<float> floor = render::standing_height(world, point, kWadingDepth)) {
    return vec3(point, *floor + offset.z);
  }
  const vec2 size = vec2(world.map.columns, world.map.rows) * kSectorSize / 100.0f;
  return fail(kUsage, "--at: {},{} is on no sector of the map, which is {} m wide and {} m long", point.x / 100,
              -point.y / 100, size.x, size.y);
}

}  // namespace

bool stands_on_map(const kinds::Opened& opened, const Appearance& appearance) {
  return appearance.setting && !std::holds_alternative<World>(opened.content) &&
         !std::holds_alternative<kinds::SharedTexture>(opened.content);
}

Result<OpenedSetting> open_setting(tasks::Opener& opener, const Appearance& appearance, Diagnostics& warnings) {
  const Setting& setting = *appearance.setting;
  kinds::OpenOptions options = appearance.options;
  options.collision = true;
  GRANARY_TRY(kinds::Opened opened, opener.open(setting.map, {}, options, warnings));
  auto* world = std::get_if<World>(&opened.content);
  if (world == nullptr) return fail(kUsage, "--on: '{}' is not a map", to_text(setting.map));
  GRANARY_TRY(const vec3 feet, feet_of(*world, setting));
  auto map = std::make_unique<render::MapDrawable>(std::move(*world), appearance.seed);
  auto stand = std::make_shared<render::Stand>(std::move(map), feet, setting.facing);
  return OpenedSetting{.stand = std::move(stand), .map = std::move(opened)};
}

}  // namespace granary::pictures
