/* The part of granary_runtime that opens maps. granary_runtime.h gives the rules that hold here too.
 *
 *   1. Open <map>/setting.txt.cooked, a map: the paints of its ground, its light, and the packages of its sectors.
 *   2. Open the sectors that are near. Each has its own ground and water, and the models that stand on it.
 *
 * Maps keep Metin2's space: centimetres and Z up, with X east and Y north from the map's north-west corner, so a map
 * lies in negative Y. Grids run row by row from the north-west. Colours are sRGB-encoded.
 */
#ifndef GRANARY_RUNTIME_MAP_H
#define GRANARY_RUNTIME_MAP_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GRANARY_SECTOR_SIZE 25600 /* Along a side, in centimetres. */
#define GRANARY_SECTOR_CELLS 128  /* Heights and water go by cells, */
#define GRANARY_SECTOR_TILES 256  /* and paint and attributes by tiles. */
#define GRANARY_HEIGHT_SIDE 131   /* 129 vertices, and a border of one. */
#define GRANARY_TILE_SIDE 258     /* 256 tiles, and a border of one. */

/* ---- Maps ---- */

/* A lit surface shows its colour times ambient + diffuse * max(-dot(normal, sun), 0). */
typedef struct granary_light {
  float diffuse[3];
  float ambient[3];
} granary_light;

typedef struct granary_environment {
  float sun[3]; /* The way that light travels; unit length. */
  granary_light scenery;
  granary_light characters;
  float fog_colour[3];
  float fog_start; /* Fog grows evenly from here to fog_end. There is none if the two are equal. */
  float fog_end;
} granary_environment;

typedef struct granary_sky_stop {
  float height; /* On the sides of the sky's box, from 1 down to -1: see granary_runtime_sky.h. */
  float colour[3];
} granary_sky_stop;

typedef struct granary_map {
  uint32_t columns;
  uint32_t rows;
  const int32_t* base_position; /* x and y of its origin in the server's coordinates. */
  uint32_t shows_ground;        /* If 0, the ground only gives heights and attributes. */
  const granary_environment* environment;
  const granary_sky_stop* sky; /* A gradient, from the top down. */
  uint32_t sky_count;
  uint32_t layer_count;
  uint32_t sector_count; /* A map may have holes. */
  const uint8_t* bytes;
} granary_map;

/* One paint of the ground. Its UV is (x, -y) * scale + offset. */
typedef struct granary_layer {
  uint32_t number;         /* What tiles call it: from 1 to 255, rising with the index. */
  const char* texture;     /* A package; empty if it was missing when the map was cooked. */
  const char* source_path; /* As the texture set spells it. */
  const float* scale;      /* Two floats each. */
  const float* offset;
} granary_layer;

typedef struct granary_sector_entry {
  uint32_t column;
  uint32_t row;
  const char* package; /* Its file is absent if the sector failed to cook. */
} granary_sector_entry;

granary_map granary_file_map(const granary_file* file);
granary_layer granary_map_layer(const granary_map* map, uint32_t index);
granary_sector_entry granary_map_sector(const granary_map* map, uint32_t index);

/* ---- Sectors ---- */

#define GRANARY_DRY 255

/* The bits of an attribute. The others are an editor's paint. */
#define GRANARY_BLOCKED 1
#define GRANARY_UNDER_WATER 2
#define GRANARY_SAFE_ZONE 4

/* Its north-west corner is at (column, -row) * GRANARY_SECTOR_SIZE. Each grid can go to the GPU as a texture. */
typedef struct granary_sector {
  uint32_t column;
  uint32_t row;
  /* Vertex (i, j) is 200 i east and 200 j south of the corner, at heights[(j + 1) * GRANARY_HEIGHT_SIDE + i + 1]
   * times height_scale. Split each cell from north-west to south-east. */
  const uint16_t* heights;
  float height_scale;
  const uint8_t* tiles;  /* GRANARY_TILE_SIDE squared: the number of a layer, or 0. The map may lack a number. */
  const uint8_t* layers; /* The numbers in `tiles`, rising, without 0. With none, draw no ground. */
  uint32_t layer_count;
  const uint8_t* attributes; /* GRANARY_SECTOR_TILES squared. */
  const uint8_t* water;      /* GRANARY_SECTOR_CELLS squared: an index into water_levels, or GRANARY_DRY. */
  const float* water_levels;
  uint32_t water_level_count; /* With none, `water` is null. */
  /* The shadow covers the sector and multiplies its ground. It is a texture's package, or is embedded, or there is
   * none: an empty name and a level_count of 0. */
  const char* shadow;
  granary_texture embedded_shadow;
  const char* minimap; /* A texture's package; may be empty. */
  uint32_t prop_count;
  const uint8_t* bytes;
} granary_sector;

typedef enum granary_prop_kind {
  GRANARY_PROP_BUILDING = 0,
  GRANARY_PROP_DUNGEON_BLOCK = 1,
  GRANARY_PROP_TREE = 2,
  GRANARY_PROP_EFFECT = 3,
  GRANARY_PROP_OTHER = 4
} granary_prop_kind;

typedef struct granary_placement {
  granary_matrix transform; /* A turn and a move. It takes the place of the model's own `placement`. */
  uint16_t portals[2];      /* The rooms of a dungeon that it belongs to; 0 is none. */
} granary_placement;

/* Something that a sector places. Its placements are one instanced draw. */
typedef struct granary_prop {
  uint32_t id;
  granary_prop_kind kind;
  const char* name;
  const char* property; /* The source file that gives `id` its meaning. */
  /* For a building or a dungeon block, the package of a scene; empty if it was missing when the sector was cooked.
   * For a tree, the package of a tree (granary_runtime_tree.h). Its file is absent if the source was missing, and in
   * what release 0.1.0 cooked. For an effect, the name of its source file. */
  const char* file;
  const granary_placement* placements;
  uint32_t placement_count;
} granary_prop;

granary_sector granary_file_sector(const granary_file* file);
granary_prop granary_sector_prop(const granary_sector* sector, uint32_t index);

/* Turns a sector's tiles and layers into splat maps, with the game's soft edges. It writes
 * (layer_count + 3) / 4 RGBA8 images, GRANARY_SECTOR_TILES a side, one after the other. Channel c of image i is the
 * weight of layers[4 * i + c]. A tile's weights add up to 255; one with no layer takes the first. */
void granary_blend_layers(const uint8_t* tiles, const uint8_t* layers, uint32_t layer_count, uint8_t* weights);

#ifdef __cplusplus
}
#endif

#endif
