/* The part of granary_runtime that knows items and monsters by number, and the rectangles that .sub files name.
 * granary_runtime.h gives the rules that hold here too.
 *
 * A client's tables are the package "locale/NAME/tables" for each of its languages, or "tables" if it has none. Text
 * is UTF-8. A package that is named here is empty if the client has no such file.
 */
#ifndef GRANARY_RUNTIME_TABLE_H
#define GRANARY_RUNTIME_TABLE_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How an item shows on its wearer. */
typedef enum granary_item_role {
  GRANARY_ROLE_NONE = 0,
  GRANARY_ROLE_WEAPON = 1,      /* Its model is held. */
  GRANARY_ROLE_WEAPON_SKIN = 2, /* The same, in place of the weapon's. */
  GRANARY_ROLE_ARMOUR = 3,      /* It chooses the actor's shape. */
  GRANARY_ROLE_COSTUME = 4,     /* The same, in place of the armour's. */
  GRANARY_ROLE_HAIR = 5,
  GRANARY_ROLE_SASH = 6, /* Its model hangs on the back. */
  GRANARY_ROLE_MOUNT = 7 /* Or a pet, which some tables do not tell apart: its model has no bone "saddle". */
} granary_item_role;

/* The kinds of player, in the game's order. */
typedef enum granary_race {
  GRANARY_WARRIOR_M = 0,
  GRANARY_ASSASSIN_W = 1,
  GRANARY_SURA_M = 2,
  GRANARY_SHAMAN_W = 3,
  GRANARY_WARRIOR_W = 4,
  GRANARY_ASSASSIN_M = 5,
  GRANARY_SURA_W = 6,
  GRANARY_SHAMAN_M = 7,
  GRANARY_WOLFMAN_M = 8,
  GRANARY_RACE_COUNT = 9
} granary_race;

typedef struct granary_item {
  uint32_t vnum;
  uint32_t last_vnum; /* It stands for all the numbers up to this. */
  const char* name;
  const char* description;
  const char* type; /* "ITEM_WEAPON". Empty if only the lists know the item. */
  uint32_t role;    /* A granary_item_role. */
  uint32_t wearers; /* Bit 1 << race is set for each granary_race that may wear it. */
  int32_t shape;    /* The id of an actor's shape, or GRANARY_NONE. */
  int32_t hair;     /* The id of an actor's hair, or GRANARY_NONE. */
  int32_t level;    /* Of the upgrade, or GRANARY_NONE. */
  int32_t specular; /* From 0 to 100. */
  int32_t cells;    /* Its icon is 32 pixels wide, and 32 tall for each. */
  int32_t values[6];
  uint8_t in_right_hand; /* For a weapon: daggers and claws are in both hands, and bows in the left. */
  uint8_t in_left_hand;
  const char* motions; /* For a weapon, the folder of a player's clips for it, such as "onehand_sword". */
  const char* icon;    /* The package of a texture, or of a sub-image. */
  const char* model;
  const char* actor; /* For a mount, the package of what it calls. */
  uint32_t glow_count;
} granary_item;

/* A monster, an NPC or a mount. */
typedef struct granary_mob {
  uint32_t vnum;
  const char* name;
  const char* type; /* "MONSTER", "NPC", "STONE". Empty if only the list knows it. */
  int32_t rank;     /* These two are GRANARY_NONE then. */
  int32_t level;
  const char* actor; /* Its package. */
} granary_mob;

typedef struct granary_tables {
  uint32_t item_count;
  uint32_t mob_count;
} granary_tables;

/* All of these take a file of GRANARY_KIND_TABLES. Items and monsters are in the order of their numbers. */
granary_tables granary_file_tables(const granary_file* file);
granary_item granary_tables_item(const granary_file* file, uint32_t index);
granary_mob granary_tables_mob(const granary_file* file, uint32_t index);

/* The index of the one with that number, or GRANARY_NONE. */
int32_t granary_tables_find_item(const granary_file* file, uint32_t vnum);
int32_t granary_tables_find_mob(const granary_file* file, uint32_t vnum);

/* The package of an effect that the item has while it is worn. */
const char* granary_tables_glow(const granary_file* file, uint32_t item, uint32_t glow);

/* How a sash is scaled on that race. It is 1 on each axis for any other item. */
void granary_tables_scale(const granary_file* file, uint32_t item, granary_race race, float scale[3]);

/* A rectangle of a texture. */
typedef struct granary_sub_image {
  const char* texture; /* Its package. */
  /* In pixels of the source picture, from its top left. The cooked texture may be smaller: draw by `uv`. */
  uint32_t left;
  uint32_t top;
  uint32_t width;
  uint32_t height;
  float uv[4]; /* Its left, top, right and bottom edges, from 0 to 1. */
} granary_sub_image;

granary_sub_image granary_file_sub_image(const granary_file* file);

#ifdef __cplusplus
}
#endif

#endif
