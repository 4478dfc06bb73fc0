#pragma once

// The records of cooked maps and sectors. layout.hpp gives the rules that they follow.

#include "include/granary_runtime_map.h"
#include "include/granary_runtime_sky.h"
#include "layout.hpp"

namespace granary::layout {

inline constexpr uint32_t kMaxMapSide = 256;
inline constexpr float kMaxHeightScale = 1000;

// ---- GRANARY_KIND_MAP

struct Layer {
  uint32_t number;
  Text texture;
  Text source_path;
  float scale[2];
  float offset[2];
};

struct SectorEntry {
  uint32_t column;
  uint32_t row;
  Text package;
};

struct Map {
  uint32_t columns;
  uint32_t rows;
  int32_t base_position[2];
  uint32_t shows_ground;
  granary_environment environment;
  Array<granary_sky_stop> sky;
  Array<Layer> layers;
  Array<SectorEntry> sectors;  // By column, then by row.
};

struct Picture {
  Text texture;
  Text source_path;
};

struct MapVersion2 {
  Map map;
  Picture sky_faces[GRANARY_SKY_FACE_COUNT];
  float sky_proportions[3];
  Picture cloud_texture;
  granary_clouds clouds;  // With a height of 0 there are none.
  Array<Picture> water_frames;
};

// ---- GRANARY_KIND_SECTOR

struct Prop {
  uint32_t id;
  uint32_t kind;
  Text name;
  Text property;
  Text file;
  Array<granary_placement> placements;
};

struct Sector {
  uint32_t column;
  uint32_t row;
  float height_scale;
  Array<uint16_t> heights;
  Array<uint8_t> tiles;
  Array<uint8_t> layers;
  Array<uint8_t> attributes;
  Array<uint8_t> water;
  Array<float> water_levels;
  Text shadow;
  Array<uint8_t> embedded_shadow;  // A whole texture file, or nothing.
  Text minimap;
  Array<Prop> props;
};

}  // namespace granary::layout
