#pragma once

// The text files of a map. The readers are safe on any bytes.

#include "asset/world.hpp"
#include "formats/metin2/script.hpp"

namespace granary::metin2 {

// setting.txt
struct MapSetting {
  uint32_t columns = 1;
  uint32_t rows = 1;
  float height_scale = 0.5f;
  glm::ivec2 base_position{0};
  bool shows_ground = true;
  Reference texture_set;
  Reference environment;
};

// Whether a file named setting.txt has the keys of a map's, and so is not some other program's.
bool is_map_setting(ByteView bytes);
Result<MapSetting> read_map_setting(ByteView bytes, Diagnostics& warnings);
std::string write_map_setting(const MapSetting& setting);

// The map that mapproperty.txt names as its parent, if any.
Result<Reference> read_parent_map(ByteView bytes, Diagnostics& warnings);

// A block of a texture set, with its numbers as written.
struct SetTexture {
  uint8_t number = 1;  // What tile.raw calls it.
  Reference file;
  vec2 scale{1};  // Repeats in 32 m.
  vec2 offset{0};
};

// By rising number, each once.
Result<std::vector<SetTexture>> read_texture_set(ByteView bytes, Diagnostics& warnings);
std::string write_texture_set(std::span<const SetTexture> textures);

// With the texture's path, and no package.
GroundLayer to_layer(const SetTexture& texture);

// A block of areadata.txt.
struct AreaObject {
  vec3 position{0};  // In the map's space, not the sector's.
  uint32_t property = 0;
  vec3 angles{0};  // Yaw, pitch and roll, in degrees. Roll is the heading.
  float height_bias = 0;
  std::array<uint16_t, 2> portals{};
  uint32_t line = 0;  // Of the property's id.
};

// In file order. An object that lacks its place or its id is left out, with a warning.
Result<std::vector<AreaObject>> read_area_objects(ByteView bytes, Diagnostics& warnings);
std::string write_area_objects(std::span<const AreaObject> objects);

// Roll about Z, then pitch about X, then yaw about Y, each in whole degrees as the game takes them; then the move.
mat4 transform_of(const AreaObject& object);

// .msenv. What the file leaves out keeps Environment's default. Textures have their paths, and no packages.
Result<Environment> read_environment(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
