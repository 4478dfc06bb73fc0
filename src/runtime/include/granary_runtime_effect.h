/* The part of granary_runtime that plays effects. granary_runtime.h gives the rules that hold here too.
 *
 *   1. Open x.mse.cooked, take granary_file_effect, and load the textures that it names.
 *   2. For each place where it plays, build a player in memory of your own.
 *   3. For each frame: granary_effect_seek to the present step, then granary_effect_draws. Draw what that gives in
 *      its order, after all else: with no light, no culling and no alpha test, testing depth but not writing it.
 *      Sample with repeat, and blend the stored, gamma-encoded values.
 *
 * Effects keep Metin2's space: centimetres and Z up. Time goes in whole steps, from step 0, where nothing has been
 * emitted yet. What a player gives depends on the effect, the seed, the step and the matrices, and not on the steps
 * that it was at before, within the limit that granary_effect_seek gives.
 */
#ifndef GRANARY_RUNTIME_EFFECT_H
#define GRANARY_RUNTIME_EFFECT_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GRANARY_EFFECT_STEPS_PER_SECOND 60
#define GRANARY_EFFECT_NEVER 0xFFFFFFFFu    /* As a step. */
#define GRANARY_EFFECT_MAX_PARTICLES 100000 /* Alive at once, in one effect. */
#define GRANARY_EFFECT_MAX_CATCH_UP 21600   /* The most steps that one seek goes through. */

/* ---- Effects ---- */

typedef struct granary_effect {
  uint32_t block_count;
  uint32_t texture_count;
  uint32_t max_quads; /* The room that granary_effect_draws needs. */
  uint32_t max_draws;
  uint32_t end_step;   /* Nothing shows from this step on; or GRANARY_EFFECT_NEVER. */
  uint32_t loop_steps; /* The longest cycle among the blocks that never end; or 0. */
  const uint8_t* bytes;
} granary_effect;

/* An emitter of particles, or a set of meshes. */
typedef struct granary_effect_block {
  const char* name; /* The file of its meshes, or of its first texture; may be empty. */
  uint32_t start_step;
  uint32_t end_step;
  uint32_t max_particles; /* 0 for meshes. */
  uint32_t mesh_count;    /* 0 for an emitter. */
} granary_effect_block;

typedef struct granary_effect_texture {
  const char* package;     /* Empty if it was missing when the effect was cooked. No draw then uses it. */
  const char* source_path; /* As the artist's file spells it. */
} granary_effect_texture;

granary_effect granary_file_effect(const granary_file* file);
granary_effect_block granary_effect_get_block(const granary_effect* effect, uint32_t index);
granary_effect_texture granary_effect_get_texture(const granary_effect* effect, uint32_t index);

/* ---- Playing ---- */

/* One playing of an effect. It belongs to one thread at a time. */
typedef struct granary_effect_player granary_effect_player;

/* Gives the effect's matrix in the world at a step. A seek asks for the step that it goes to, and for the steps at
 * which particles were born that are alive there and that it has not met. To go on by one step, the present matrix is
 * all that it takes. The matrix moves particles, and does not scale their quads. */
typedef void (*granary_effect_placer)(void* user, uint32_t step, granary_matrix* matrix);

size_t granary_effect_player_size(const granary_effect* effect);
/* Builds a player at step 0 inside `memory`, which may have any alignment and must stay where it is. There is nothing
 * to destroy. Returns null if `size` is below granary_effect_player_size. Give each playing a seed of its own. */
granary_effect_player* granary_effect_player_init(void* memory, size_t size, const granary_effect* effect,
                                                  uint64_t seed);

/* After `step` nothing more is emitted and no mesh shows. Particles live out their lives. It takes effect with the
 * next seek. */
void granary_effect_stop(granary_effect_player* player, uint32_t step);

/* The step that shows at a time. 0 for a time below 0. */
uint32_t granary_effect_step_at(double seconds);

/* Goes to any step, and returns the number of particles that are alive there. Going forward is fastest; going back
 * starts again from step 0. With a null `place` the effect stands at the origin.
 *
 * A seek that would go through more than GRANARY_EFFECT_MAX_CATCH_UP steps goes through the last of them only. The
 * effect then looks as it should, but its particles may not be the ones that stepping would have given. */
uint32_t granary_effect_seek(granary_effect_player* player, uint32_t step, granary_effect_placer place, void* user);

/* ---- Drawing ---- */

/* The camera's axes in the world: unit length, and square to each other. */
typedef struct granary_effect_camera {
  float right[3];
  float up[3];
  float forward[3];
} granary_effect_camera;

/* Direct3D's factors, for a target whose alpha is 1. A pixel becomes source x its factor + target x its factor. */
typedef enum granary_blend_factor {
  GRANARY_FACTOR_ZERO = 0,
  GRANARY_FACTOR_ONE = 1,
  GRANARY_FACTOR_SOURCE_COLOUR = 2,
  GRANARY_FACTOR_ONE_MINUS_SOURCE_COLOUR = 3,
  GRANARY_FACTOR_SOURCE_ALPHA = 4,
  GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA = 5,
  GRANARY_FACTOR_TARGET_COLOUR = 6,
  GRANARY_FACTOR_ONE_MINUS_TARGET_COLOUR = 7
} granary_blend_factor;

typedef struct granary_effect_blend {
  uint8_t source; /* Each is a granary_blend_factor. */
  uint8_t target;
  /* A granary_stage_op up to GRANARY_OP_SUBTRACT, on the texture and the colour in that order. Alpha is their product.
   */
  uint8_t operation;
  uint8_t reserved;
} granary_effect_blend;

/* Its corners are centre +- right +- up, in the world. The texture's top left is at centre - right + up. */
typedef struct granary_effect_quad {
  float centre[3];
  float right[3];
  float up[3];
  float colour[4]; /* RGBA, from 0 to 1. */
} granary_effect_quad;

typedef struct granary_effect_vertex {
  float position[3];
  float uv[2];
} granary_effect_vertex;

/* One draw call: either quads, or one frame of a mesh. */
typedef struct granary_effect_draw {
  uint32_t block;
  uint32_t texture; /* Of granary_effect_get_texture. */
  granary_effect_blend blend;

  uint32_t first_quad;
  uint32_t quad_count; /* 0 for a mesh. */

  const granary_effect_vertex* vertices; /* These point into the file. */
  const uint32_t* indices;               /* A triangle list. */
  uint32_t vertex_count;
  uint32_t index_count;  /* 0 for quads. */
  granary_matrix matrix; /* From the vertices to the world. */
  float colour[4];
} granary_effect_draw;

/* Writes what shows at the player's step, and returns the number of draws. `quads` must have room for the effect's
 * max_quads, and `draws` for its max_draws. Every number is finite: what would not be is left out. */
uint32_t granary_effect_draws(const granary_effect_player* player, const granary_effect_camera* camera,
                              granary_effect_quad* quads, granary_effect_draw* draws);

#ifdef __cplusplus
}
#endif

#endif
