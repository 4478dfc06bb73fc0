/* The part of granary_runtime that says where one can stand and what is in the way. granary_runtime.h gives the rules
 * that hold here too, and granary_runtime_map.h the space: centimetres, Z up, and a map in negative Y.
 *
 *   1. Open the sectors that are near, and join them into a world. It asks you for the collision files that it needs.
 *   2. Ask it for the ground below a point, for the ground's attributes, and for what a sphere hits.
 *
 *   size_t size = granary_world_size(sectors, count, find_file, &files);
 *   granary_world* world = granary_world_init(your_alloc(size), size, sectors, count, find_file, &files);
 *
 * A world does not change, so any number of threads may ask it at once. When other sectors are near, make another.
 */
#ifndef GRANARY_RUNTIME_COLLISION_H
#define GRANARY_RUNTIME_COLLISION_H

#include "granary_runtime_map.h"
#include "granary_runtime_tree.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Collision files ---- */

/* A shape that may be turned. Planes and boxes lie evenly about `position`. A cylinder rises from it along axes[2]. */
typedef struct granary_solid {
  uint32_t kind; /* A granary_shape_kind, which says what `size` means. No size is negative. */
  float position[3];
  float size[3];
  float axes[3][3]; /* Where its own X, Y and Z point: unit vectors at right angles. */
} granary_solid;

typedef struct granary_triangle {
  float corners[3][3];
} granary_triangle;

typedef struct granary_collision {
  const granary_solid* solids; /* What is in the way. */
  uint32_t solid_count;
  const granary_triangle* floors; /* What one can stand on. */
  uint32_t floor_count;
} granary_collision;

/* In the space of its building, which a granary_placement takes to the map's. The collision of "a/b.gr2" is the
 * package "a/b.mdatr". Many buildings have none. */
granary_collision granary_file_collision(const granary_file* file);

/* ---- Worlds ---- */

typedef struct granary_world granary_world;

/* Gives the open file of a package, or null if there is none. The name is safe to join to the platform's folder. It
 * is that of a collision file or of a tree, and may be asked for many times. The file need last only until the next
 * call. One of another kind counts as none. */
typedef const granary_file* (*granary_find_file)(void* user, const char* package);

/* The most solids and floor triangles that a world holds, counted for each placement. */
#define GRANARY_MAX_WORLD_PARTS 4194304

/* In bytes; 0 if the sectors place more than GRANARY_MAX_WORLD_PARTS. */
size_t granary_world_size(const granary_sector* sectors, uint32_t sector_count, granary_find_file find, void* user);

/* `memory` starts at a multiple of 8. Null if it is null or too small. There is nothing to destroy. The world points
 * into the sectors' bytes, which must outlive it, and copies all else. The sectors may be in any order. */
granary_world* granary_world_init(void* memory, size_t size, const granary_sector* sectors, uint32_t sector_count,
                                  granary_find_file find, void* user);

/* A collision at a place of your choice, such as that of a guild's building or of a gate that opens. */
typedef struct granary_obstacle {
  granary_collision collision;
  granary_matrix transform; /* A turn and a move. */
} granary_obstacle;

/* The same two calls for a world of obstacles alone, with no terrain. Keep it beside the map's, and ask both. */
size_t granary_obstacles_size(const granary_obstacle* obstacles, uint32_t count);
granary_world* granary_obstacles_init(void* memory, size_t size, const granary_obstacle* obstacles, uint32_t count);

/* All that a world holds, in the map's space and in no set order: to draw, or to fill a physics engine. */
granary_collision granary_world_collision(const granary_world* world);

/* What a map is made of. These are bits. */
#define GRANARY_TERRAIN 1
#define GRANARY_FLOORS 2
#define GRANARY_SOLIDS 4

typedef struct granary_ground {
  float height;
  float normal[3]; /* Unit length; it never points down. */
  uint32_t part;   /* GRANARY_TERRAIN or GRANARY_FLOORS. */
} granary_ground;

/* Higher than any map. */
#define GRANARY_SKY_HIGH 1e30f

/* Finds the highest floor or terrain at (x, y) that is not above `from`. If all are above it, that is the terrain,
 * so compare the height with `from`. Give a walker's height plus the highest step that it can climb: it then crosses
 * a bridge from the bank, and passes under it from the river. Returns 0, and writes nothing, if there is no ground. */
int granary_world_ground(const granary_world* world, float x, float y, float from, granary_ground* ground);

/* Of the tile at (x, y): GRANARY_BLOCKED, GRANARY_UNDER_WATER and GRANARY_SAFE_ZONE, and no other bits. A tile has
 * one value, for a bridge and for the river below it. Outside the world's sectors all is GRANARY_BLOCKED. */
uint32_t granary_world_attributes(const granary_world* world, float x, float y);

/* Writes the height of the water's surface, which may be below the terrain. Returns 0 where there is none. */
int granary_world_water(const granary_world* world, float x, float y, float* level);

/* To free the sphere, move it by `depth` along `normal`. */
typedef struct granary_contact {
  float normal[3]; /* Unit length. */
  float depth;     /* Above 0. */
  uint32_t part;   /* GRANARY_TERRAIN, GRANARY_FLOORS or GRANARY_SOLIDS. */
} granary_contact;

/* Whether a sphere reaches into any of `parts`; for a walker, that is GRANARY_SOLIDS. `contact` may be null, and gets
 * the deepest. Planes and floors are thin and have two sides, so move a sphere by less than its radius at a time. A
 * sphere whose centre is below the terrain is pushed straight up. */
int granary_world_hit(const granary_world* world, const float centre[3], float radius, uint32_t parts,
                      granary_contact* contact);

#ifdef __cplusplus
}
#endif

#endif
