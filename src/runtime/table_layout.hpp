#pragma once

// The root records of GRANARY_KIND_TABLES and GRANARY_KIND_SUB_IMAGE. layout.hpp gives the rules.

#include "include/granary_runtime_table.h"
#include "layout.hpp"

namespace granary::layout {

struct Scale {
  float axes[3];
};

struct Item {
  uint32_t vnum;
  uint32_t last_vnum;
  Text name;
  Text description;
  Text type;
  uint16_t role;
  uint8_t in_right_hand;
  uint8_t in_left_hand;
  uint32_t wearers;
  int32_t shape;
  int32_t hair;
  int32_t level;
  int32_t specular;
  int32_t cells;
  int32_t values[6];
  Text motions;
  Text icon;
  Text model;
  Text actor;
  Array<Text> glows;
  Array<Scale> scales;  // One for each race, or none.
};

struct Mob {
  uint32_t vnum;
  Text name;
  Text type;
  int32_t rank;
  int32_t level;
  Text actor;
};

// Both are in the order of their numbers, and no number is there twice.
struct Tables {
  Array<Item> items;
  Array<Mob> mobs;
};

struct SubImage {
  Text texture;
  uint32_t left;
  uint32_t top;
  uint32_t width;
  uint32_t height;
  uint32_t picture_width;
  uint32_t picture_height;
};

}  // namespace granary::layout
