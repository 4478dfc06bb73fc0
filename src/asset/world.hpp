#pragma once

// Maps, in Metin2's space: centimetres and Z up, with X east and Y north from the map's north-west corner. So a map
// lies in negative Y. Grids run row by row from the north-west.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "asset/model.hpp"

namespace granary {

struct Collision;
struct Effect;

inline constexpr uint32_t kSectorCells = 128;  // Along a side. Heights and water go by cells,
inline constexpr uint32_t kSectorTiles = 256;  // and paint and attributes by tiles.
inline constexpr float kCellSize = 200;
inline constexpr float kTileSize = 100;
inline constexpr float kSectorSize = kSectorCells * kCellSize;
inline constexpr uint32_t kHeightSide = kSectorCells + 3;  // These two grids have a border of one.
inline constexpr uint32_t kTileSide = kSectorTiles + 2;
inline constexpr uint32_t kMaxMapSide = 256;  // In sectors.

inline constexpr uint8_t kDry = 255;

// The bits of an attribute. The others are an editor's paint.
inline constexpr uint8_t kBlocked = 1;
inline constexpr uint8_t kUnderWater = 2;
inline constexpr uint8_t kSafeZone = 4;

struct SectorPlace {
  uint32_t column = 0;
  uint32_t row = 0;

  auto operator<=>(const SectorPlace&) const = default;
};

// "001002" for column 1 and row 2, and back.
std::string sector_name(SectorPlace place);
std::optional<SectorPlace> parse_sector_name(std::string_view name);

// Of its north-west corner.
inline vec2 corner_of(SectorPlace place) { return vec2(place.column, -static_cast<float>(place.row)) * kSectorSize; }

// Stored in cooked files: add to the end.
enum class PropKind : uint8_t { Building, DungeonBlock, Tree, Effect, Other };

// "building", "dungeon block"
std::string_view to_string(PropKind kind);

// Something that a sector places, any number of times.
struct Prop {
  uint32_t id = 0;
  PropKind kind = PropKind::Other;
  std::string name;
  std::string property;  // The package of the file that gives `id` its meaning.
  std::string file;      // The package of its model, tree or effect. Empty if that is missing.

  bool operator==(const Prop&) const = default;
};

struct Placement {
  uint32_t prop = 0;                  // Into Sector::props.
  mat4 transform{1};                  // A turn and a move, from the prop's space to the map's.
  std::array<uint16_t, 2> portals{};  // The rooms of a dungeon that it belongs to; 0 is none.

  bool operator==(const Placement&) const = default;
};

struct Sector {
  SectorPlace place;

  std::vector<uint16_t> heights;  // kHeightSide squared.
  float height_scale = 0.5f;
  Bytes tiles;       // kTileSide squared: each a GroundLayer::number, or 0 for none.
  Bytes layers;      // The numbers in `tiles`, rising, without 0. With none, the sector shows no ground.
  Bytes attributes;  // kSectorTiles squared.

  Bytes water;  // kSectorCells squared: each an index into `water_levels`, or kDry. Empty if there are no levels.
  std::vector<float> water_levels;

  TextureSlot shadow;   // Covers the sector, and multiplies its ground.
  std::string minimap;  // A package; may be empty.

  std::vector<Prop> props;
  std::vector<Placement> placements;  // Sorted by prop.
};

// One paint of the ground. Its UV is (x, -y) * scale + offset.
struct GroundLayer {
  uint8_t number = 0;
  TextureSlot texture;
  vec2 scale{1};
  vec2 offset{0};
};

// Stored in cooked files. The front is in the south, and the left in the east.
enum class SkyFace : uint8_t { Front, Back, Left, Right, Top, Bottom };
inline constexpr size_t kSkyFaceCount = 6;

// Colours are gamma-encoded, and within [0, 1].
struct Environment {
  struct Light {
    vec3 diffuse{0.7f};
    vec3 ambient{0.45f};

    bool operator==(const Light&) const = default;
  };

  struct Fog {
    vec3 colour{0};
    float start = 0;
    float end = 1;  // Above `start`.

    bool operator==(const Fog&) const = default;
  };

  struct SkyStop {
    float height = 0;  // On the sides of the sky's box: 1 at their top, 0 at the horizon, -1 at their bottom.
    vec3 colour{0};

    bool operator==(const SkyStop&) const = default;
  };

  // One level rectangle, centred above the camera.
  struct Clouds {
    TextureSlot texture;
    vec2 half_size{1};  // These two are above 0.
    float height = 1;
    vec2 repeats{1};  // Of the texture, over the whole rectangle.
    vec2 speed{0};    // In repeats a second.
    vec3 colour{0};   // Added to the texture, times 1 less its alpha.

    bool operator==(const Clouds&) const = default;
  };

  vec3 sun{0.36f, 0.48f, -0.8f};  // The way that light travels; unit length.
  Light scenery;                  // Each is what a white surface gives back, with the map's material folded in.
  Light characters;
  std::optional<Fog> fog;
  std::vector<SkyStop> sky;  // From the top down. May be empty.
  // The sky is a box around the camera. A face with no picture shows the gradient `sky`.
  std::array<TextureSlot, kSkyFaceCount> sky_faces;
  vec3 sky_proportions{1};  // Above 0, and at most 1.
  std::optional<Clouds> clouds;
  std::vector<TextureSlot> water_frames;  // A loop. With none, water is a plain tint.

  bool operator==(const Environment&) const = default;
};

// What a map's sectors share.
struct Map {
  uint32_t columns = 1;
  uint32_t rows = 1;
  glm::ivec2 base_position{0};      // Its origin in the server's coordinates.
  std::vector<GroundLayer> layers;  // By rising number. A tile whose number is not here draws white.
  bool shows_ground = true;         // If not, the ground only gives heights and attributes.
  Environment environment;
  std::vector<SectorPlace> sectors;  // Those that exist, sorted; all within `columns` and `rows`.
};

// A map with all that is needed to draw it, whether it came from source files or from cooked ones.
struct World {
  std::string name;
  Map map;
  std::optional<SectorPlace> only;  // Set if just this sector was asked for.
  std::vector<Sector> sectors;      // Those of Map::sectors that were asked for and could be read.
  // By Prop::file; one that could not be read has no entry. A placement's transform stands in for a model's own
  // placement, which is cleared.
  std::map<std::string, std::vector<std::shared_ptr<const Model>>, std::less<>> models;
  // By Prop::file. One that is hidden is null. One with no entry was not read, and is drawn as a stand-in.
  std::map<std::string, std::shared_ptr<const Effect>, std::less<>> effects;
  // By Prop::file, if they were asked for. A prop that blocks nothing has no entry.
  std::map<std::string, std::shared_ptr<const Collision>, std::less<>> collisions;
};

}  // namespace granary
