// The farm's ground, and what stands where. Places are in metres east and south of the map's north-west corner.

#include <algorithm>

#include <fmt/format.h>

#include "formats/metin2/map_grids.hpp"
#include "sample/effects.hpp"
#include "sample/farm.hpp"
#include "sample/paint.hpp"

namespace granary::sample::farm {
namespace {

constexpr int kSide = 2 * kSectorTiles;  // In metres, which are tiles.
constexpr float kWaterLevel = 22;
constexpr float kYardLevel = 24;
constexpr vec2 kYard{256, 250};
constexpr vec2 kMillHill{196, 196};

// One value for each point of a square grid, which goes on beyond its edges as it is there.
template <class T>
class Grid {
 public:
  template <class ValueAt>
  Grid(int side, ValueAt value_at) : side_(side) {
    values_.reserve(size_t(side) * side);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) values_.push_back(value_at(x, y));
    }
  }

  T& at(int x, int y) { return values_[std::clamp(y, 0, side_ - 1) * side_ + std::clamp(x, 0, side_ - 1)]; }

  template <class Out = T, class Convert = std::identity>
  std::vector<Out> window(glm::ivec2 first, int side, Convert convert = {}) {
    std::vector<Out> values;
    values.reserve(size_t(side) * side);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) values.push_back(static_cast<Out>(convert(at(first.x + x, first.y + y))));
    }
    return values;
  }

 private:
  int side_;
  std::vector<T> values_;
};

float rolling(vec2 at, int cells) { return noise(at / (kSide + 8.0f), cells, cells); }

// A smooth wave from -1 to 1, the same on every system.
float wave(float turns) { return 2 * ridges(turns) - 1; }

float river_x(float y) { return 338 + 20 * wave(y / 330 + 0.22f) - 0.1f * (y - 256); }
float river_half_width(float y) { return 8 + 24 * ramp(60, 0, std::abs(y - 385)); }
float from_river(vec2 at) { return std::abs(at.x - river_x(at.y)) - river_half_width(at.y); }

constexpr float kBridgeY = 266;
float road_y(float x) { return kBridgeY - 14 * ridges(x / 170 + 0.5f) * ramp(40, 90, std::abs(x - 290)); }
float lane_x(float y) { return 250 + 7 * wave(y / 150); }
float from_tracks(vec2 at) {
  return std::min({std::abs(at.y - road_y(at.x)) - 2.2f, at.y > kBridgeY ? std::abs(at.x - lane_x(at.y)) - 1.6f : 99,
                   to_ellipse(at - kYard, {23, 17})});
}

float height_at(vec2 at) {
  const float from_yard = glm::distance(at, kYard);
  const float valley = ramp(0, 90, from_river(at)) * glm::mix(0.35f, 1.0f, ramp(0, 70, std::abs(at.y - kBridgeY)));
  const float hills = 44 * ramp(115, 300, from_yard) * (1 + 0.6f * rolling(at, 7) + 0.22f * rolling(at, 19));
  const float swell = ramp(40, 110, from_yard) * (1.5f + 1.5f * rolling(at, 11));
  const float land = kYardLevel + (hills + swell) * valley + 8 * ramp(48, 5, glm::distance(at, kMillHill));
  return glm::mix(kWaterLevel - 3, land, ramp(-7, 6, from_river(at)));
}

struct Field {
  vec2 centre;
  vec2 half;
  Cover paint;
};

constexpr std::array<Field, 7> kFields{{{{210, 296}, {28, 20}, kWheat},
                                        {{280, 298}, {19, 22}, kWheat},
                                        {{212, 338}, {26, 17}, kFurrows},
                                        {{150, 306}, {26, 26}, kWheat},
                                        {{268, 196}, {26, 20}, kWheat},
                                        {{385, 232}, {22, 22}, kFurrows},
                                        {{388, 302}, {24, 22}, kWheat}}};

const Field* field_at(vec2 at, float margin) {
  const auto found =
      std::ranges::find_if(kFields, [&](const Field& f) { return to_box(at - f.centre, f.half) < margin; });
  return found == kFields.end() ? nullptr : &*found;
}

struct Standing {
  Kind kind;
  vec2 at;
  float heading = 0;
};

class Land {
 public:
  Land()
      : heights_(kSide / 2 + 1, [](int x, int y) { return height_at(vec2(x, y) * 2.0f); }),
        paints_(kSide / 2, [&](int x, int y) { return wild_paint(x, y); }),
        tiles_(kSide, [&](int x, int y) { return tile(x, y); }),
        attributes_(kSide, [&](int x, int y) { return attribute(x, y); }),
        shadows_(kSide, [](int, int) { return uint8_t{255}; }) {
    place_farm();
    plant_woods();
    for (const Standing& thing : things_) leave_mark(thing);
  }

  void add_sector(std::vector<File>& all, glm::ivec2 place) {
    const auto add = [&](std::string_view name, ByteView bytes) {
      all.push_back({fmt::format("{}/{:03}{:03}/{}", kFarmMap, place.x, place.y, name), to_bytes(bytes)});
    };
    const glm::ivec2 cell = place * int{kSectorCells}, tile = place * int{kSectorTiles};
    const auto stored = [](float metres) { return metres * 100 / kHeightScale + 0.5f; };
    const auto level = [](float height) { return height < kWaterLevel + 1.5f ? 0 : kDry; };
    const auto grey = [](uint32_t light) { return 0xFF000000 | std::min(light + 14, 255U) << 16 | light * 0x101; };
    const Bytes shadows = to_bytes(memory_of(shadows_.window<uint32_t>(tile, kSectorTiles, grey)));
    add("areaproperty.txt", as_bytes("ScriptType AreaProperty\r\n\r\nAreaName \"\"\r\n\r\nNumWater 1\r\n"));
    add("areaambiencedata.txt", as_bytes("AreaAmbienceDataFile\r\n\r\nObjectCount 0\r\n"));
    add("height.raw", memory_of(heights_.window<uint16_t>(cell - 1, kHeightSide, stored)));
    add("tile.raw", tiles_.window(tile - 1, kTileSide));
    add("attr.atr", metin2::write_attributes(attributes_.window(tile, kSectorTiles)));
    add("water.wtr", metin2::write_water({heights_.window<uint8_t>(cell, kSectorCells, level),
                                          {static_cast<int32_t>(stored(kWaterLevel))}}));
    add("shadowmap.raw", metin2::write_shadows({PixelFormat::Rgba8, kSectorTiles, kSectorTiles, shadows}));

    std::vector<metin2::AreaObject> objects;
    for (const auto& [kind, at, heading] : things_) {
      if (glm::ivec2(at) / int{kSectorTiles} != place) continue;
      const float height = kind == kBridge ? kYardLevel : height_at(at);
      objects.push_back({glm::round(vec3(at.x, -at.y, height) * 100.0f), property_id(kind), {0, 0, heading}});
      if (kind == kCottage) objects.push_back(smoke_over(objects.back()));
      if (kind == kHaystack) objects.push_back(fireflies_round(objects.back()));
    }
    add("areadata.txt", as_bytes(metin2::write_area_objects(objects)));
  }

 private:
  // By cell.
  Cover wild_paint(int x, int y) {
    const float height = heights_.at(x, y);
    const float slope = glm::length(vec2(heights_.at(x + 1, y), heights_.at(x, y + 1)) - height) / 2;
    if (height < kWaterLevel + 0.7f) return kSand;
    const float patch = rolling(vec2(x, y) * 2.0f, 23) + 0.25f * scatter(x, y);
    if (height > 34 && slope + height / 250 + 0.08f * patch > 0.86f) return kRock;
    return patch > 0.15f ? kMeadow : kGrass;
  }

  uint8_t tile(int x, int y) {
    const Cover wild = paints_.at(x / 2, y / 2);
    const vec2 at = vec2(x, y) + 0.5f;
    if (wild == kSand) return wild;
    if (from_tracks(at) < 0) return kTrack;
    const Field* field = to_box(at - kYard, {160, 110}) < 0 ? field_at(at, 0) : nullptr;
    return field != nullptr ? field->paint : wild;
  }

  uint8_t attribute(int x, int y) {
    const float depth = kWaterLevel - heights_.at(x / 2, y / 2);
    const bool is_bridged = std::abs(y + 0.5f - kBridgeY) < 2;
    const bool is_blocked = (depth > 1 && !is_bridged) || tiles_.at(x, y) == kRock;
    return (is_blocked ? kBlocked : 0) | (depth > 0 ? kUnderWater : 0) |
           (to_box(vec2(x, y) - kYard, {30, 24}) < 0 ? kSafeZone : 0);
  }

  void place_farm() {
    things_ = {{kGranary, {251, 234}, 350}, {kBarn, {277, 240}, 315},   {kCottage, {231, 246}, 60},
               {kCottage, {228, 227}, 30},  {kMill, kMillHill, 20},     {kBridge, {river_x(kBridgeY), kBridgeY}},
               {kHaystack, {263, 230}},     {kHaystack, {266.5f, 226}}, {kHaystack, {287, 256}},
               {kHaystack, {222, 300}},     {kHaystack, {204, 288}},    {kHaystack, {283, 292}},
               {kOak, {239, 219}},          {kOak, {217, 240}, 140},    {kOak, {294, 229}, 70}};
    for (int x = 183; x < 240; x += 6) things_.push_back({kFence, {x + 2, 273}});
    for (int x = 263; x < 300; x += 6) things_.push_back({kFence, {x, 273}});
    for (int y = 336; y < 440; y += 13) {
      for (const float side : {-5.0f, 5.0f}) things_.push_back({kPoplar, {lane_x(y) + side, y}, static_cast<float>(y)});
    }
    for (int y = 150; y < 250; y += 14) things_.push_back({kPoplar, {river_x(y) - 19, y}, static_cast<float>(y)});
    for (const vec2 at : {vec2(241, 252), vec2(243.5f, 226), vec2(288, 247), vec2(261, 276), vec2(221, 233)}) {
      things_.push_back({kElder, at});
    }
    for (int y = 200; y < 420; y += 3) {
      const float side = scatter(y, 1) < 0 ? -1 : 1;
      const vec2 at(river_x(y) + side * (river_half_width(y) + 1.5f + scatter(y, 2)), y);
      if (std::abs(at.y - kBridgeY) > 5) things_.push_back({kReeds, at});
    }
  }

  void plant_woods() {
    constexpr int kSpacing = 12;
    for (int row = 1; row < kSide / kSpacing; ++row) {
      for (int column = 1; column < kSide / kSpacing; ++column) {
        const vec2 at = vec2(column, row) * float{kSpacing} + 5.0f * vec2(scatter(column, row), scatter(row, -column));
        const float chance = scatter(-column, row);
        const bool is_wood = rolling(at, 9) + 0.3f * chance > 0.35f || chance > 0.96f;
        const bool is_free = glm::distance(at, kYard) > 75 && glm::distance(at, kMillHill) > 30 && from_river(at) > 9 &&
                             from_tracks(at) > 8 && field_at(at, 6) == nullptr && tiles_.at(at.x, at.y) != kRock;
        if (is_wood && is_free) {
          things_.push_back({chance < -0.6f ? kPoplar : kOak, at, std::round(chance * 180 + 180)});
        }
      }
    }
  }

  // Its shadow, and the ground that it blocks.
  void leave_mark(const Standing& thing) {
    const auto& [name, radius, height] = kThings[thing.kind];
    if (radius == 0) return;
    const bool is_tree = thing.kind >= kOak;
    const vec2 cast = vec2(kSunlight.x, -kSunlight.y) * (height - radius) / -kSunlight.z;
    const glm::ivec2 first = glm::min(thing.at, thing.at + cast) - radius - 2.0f;
    const glm::ivec2 last = glm::max(thing.at, thing.at + cast) + radius + 2.0f;
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const vec2 offset = vec2(x, y) + 0.5f - thing.at;
        const float along = std::clamp(glm::dot(offset, cast) / glm::dot(cast, cast), is_tree ? 0.45f : 0, 1.0f);
        const float cover = inside(glm::distance(offset, cast * along) - radius, 1);
        shadows_.at(x, y) = std::min<uint8_t>(shadows_.at(x, y), 255 - 95 * cover);
        if (glm::length(offset) < (is_tree ? 0.8f : radius)) attributes_.at(x, y) |= kBlocked;
      }
    }
  }

  Grid<float> heights_;  // In metres, for each vertex.
  Grid<Cover> paints_;
  Grid<uint8_t> tiles_;
  Grid<uint8_t> attributes_;
  Grid<uint8_t> shadows_;
  std::vector<Standing> things_;
};

}  // namespace

void add_sectors(std::vector<File>& all) {
  Land land;
  for (const glm::ivec2 place : {glm::ivec2(0, 0), {0, 1}, {1, 0}, {1, 1}}) land.add_sector(all, place);
}

}  // namespace granary::sample::farm
