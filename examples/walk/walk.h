/* What the files of this example share. Lengths are in centimetres and times in seconds; Z is up. */
#ifndef WALK_H
#define WALK_H

#include <granary_runtime_collision.h>
#include <granary_runtime_combat.h>
#include <granary_runtime_dress.h>
#include <granary_runtime_table.h>

/* ---- files.c. The runtime never allocates, and this example keeps what it takes until it exits. ---- */

void quit(const char* subject, const char* problem);
void* take(size_t count, size_t size);

/* The cooked files of one platform. Each is opened once. */
typedef struct Files {
  const char* folder;
  struct OpenFile* newest;
} Files;

/* Quits if the package is missing, damaged or of another kind. */
const granary_file* need_file(Files* files, const char* package, granary_kind kind);
/* Of all the sectors that were cooked. A game would take those near the player. */
const granary_world* load_world(Files* files, const char* map_folder);

/* ---- figure.c ---- */

typedef struct Part {
  granary_model model;
  granary_matrix* bones; /* In the figure's space. */
  int32_t* matches;      /* Of hair; otherwise null. */
  int32_t hand;          /* Of a weapon: the body's bone. Otherwise GRANARY_NONE. */
} Part;

typedef struct Figure {
  granary_actor actor;
  Part parts[4]; /* The body; then hair, and a weapon for each hand. */
  uint32_t part_count;
  const char* stance; /* The folder of its weapon's clips. */

  float position[3];
  float facing[2];
  granary_matrix place; /* From its space to the map's. */

  granary_motion motion;
  float duration;
  granary_sampler* sampler;
  granary_transform* pose;
} Figure;

/* In that shape, with hair 0 if it has any, and at rest. */
Figure load_figure(Files* files, const char* actor, int32_t shape);
void give_weapon(Figure* figure, Files* files, const granary_item* weapon);
/* Takes the clip that goes with its weapon, or else the plain one. */
void start_clip(Figure* figure, Files* files, const char* name);
/* Poses every part at that time of the clip, and stands the figure at its position. */
void pose_figure(Figure* figure, float time);
/* Null if the body has no such bone. */
const granary_matrix* bone_named(const Figure* figure, const char* name);
/* Its first sphere of that type, on the map. */
granary_sphere sphere_of(const Figure* figure, int32_t type);

/* ---- picture.c. Two squares, seen from above with north up: the whole walk, and a close view. ---- */

typedef struct View {
  struct Pixel* pixels;
  float west;
  float north;
  float pixel_size;
} View;

/* Draws the ground round (x, y), `width` from side to side. */
View new_view(const granary_world* world, float x, float y, float width);
void draw_figure(View* view, const Figure* figure, uint32_t rgb);
/* These two lie over all else. */
void draw_line(View* view, const float from[3], const float to[3], uint32_t rgb);
void draw_ring(View* view, const granary_sphere* sphere, uint32_t rgb);
void write_bmp(const char* path, const View* left, const View* right);

#endif
