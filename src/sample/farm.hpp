#pragma once

// The sample's map: a farm in a river valley, two sectors a side.

#include <array>

#include "asset/model.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "sample/sample.hpp"

namespace granary::sample {

inline constexpr std::string_view kFarmMap = "farm";

}  // namespace granary::sample

namespace granary::sample::farm {

// The paints of the ground, numbered as in its texture set.
enum Cover : uint8_t { kSand = 1, kGrass, kMeadow, kFurrows, kWheat, kTrack, kRock };

// What stands on it: buildings, and from kOak on trees.
enum Kind : uint8_t {
  kGranary,
  kBarn,
  kCottage,
  kMill,
  kBridge,
  kHaystack,
  kFence,
  kOak,
  kPoplar,
  kElder,
  kReeds,
  kKindCount
};

struct Thing {
  std::string_view name;
  float radius;  // These two are in metres, and give its shadow and the ground that it blocks.
  float height;
};

inline constexpr std::array<Thing, kKindCount> kThings{{{"granary", 5.2f, 15},
                                                        {"barn", 7, 9},
                                                        {"cottage", 4.6f, 6.5f},
                                                        {"mill", 3.6f, 14},
                                                        {"bridge", 0, 0},
                                                        {"haystack", 1.9f, 3.6f},
                                                        {"fence", 0, 0},
                                                        {"oak", 3.8f, 9},
                                                        {"poplar", 1.7f, 13},
                                                        {"elder", 1.3f, 2.6f},
                                                        {"reeds", 0, 0}}};

// Some are above 2^31, as in real clients.
constexpr uint32_t property_id(Kind kind) { return 1'000'000'007U + 300'000'000U * kind; }

// Each adds its files to the sample.
void add_sectors(std::vector<File>& all);
void add_sky(std::vector<File>& all);
void add_water(std::vector<File>& all);
void add_buildings(std::vector<File>& all);
void add_trees(std::vector<File>& all);
// Gives the texture set.
std::vector<metin2::SetTexture> add_paints(std::vector<File>& all);
void add_farm(std::vector<File>& all);

inline constexpr float kHeightScale = 0.5f;
// The way that it travels: that of characters' shadows, so that the baked ones agree with them.
inline constexpr vec3 kSunlight{0.52f, 0.242f, -0.819f};
inline constexpr vec3 kHaze{0.80f, 0.86f, 0.92f};  // The colour of the fog.

}  // namespace granary::sample::farm
