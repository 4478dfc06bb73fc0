/* A map's sky, clouds and water, and the shadows of those who stand on it. The rules and the space of
 * granary_runtime_map.h hold here too. A map of version 1 has no faces, no clouds and no water frames.
 */
#ifndef GRANARY_RUNTIME_SKY_H
#define GRANARY_RUNTIME_SKY_H

#include "granary_runtime_map.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct granary_picture {
  const char* texture;     /* A package; empty if none is named, or if it was missing when the map was cooked. */
  const char* source_path; /* As the source spells it; empty if none is named. */
} granary_picture;

/* ---- Sky. It goes with the camera, and has no fog, no light and no depth. ---- */

/* Seen from inside, with their edges clamped. The sides stand upright. The top's lower edge and the bottom's upper
 * edge meet the front. */
typedef enum granary_sky_face {
  GRANARY_SKY_FRONT = 0, /* South. */
  GRANARY_SKY_BACK = 1,  /* North. */
  GRANARY_SKY_LEFT = 2,  /* East. */
  GRANARY_SKY_RIGHT = 3, /* West. */
  GRANARY_SKY_TOP = 4,
  GRANARY_SKY_BOTTOM = 5
} granary_sky_face;

#define GRANARY_SKY_FACE_COUNT 6

/* One level rectangle, centred above the camera. With p from -1 to 1 across it, eastwards and southwards:
 *
 *   texel = texture at (p + 1) / 2 * repeats + speed * seconds
 *   cloud = texel.rgb + (1 - texel.a) * colour, fading to 0 as the length of p goes from 2/3 to 1
 *   shown = sky + cloud * (1 - sky)
 */
typedef struct granary_clouds {
  float half_size[2];
  float height;
  float repeats[2];
  float speed[2];
  float colour[3];
} granary_clouds;

/* A box. Where a face has no texture, a ray d shows granary_map's gradient at the height
 * e.z / max(|e.x|, |e.y|), with e = d / proportions. */
typedef struct granary_sky {
  granary_picture faces[GRANARY_SKY_FACE_COUNT];
  float proportions[3]; /* Above 0, and at most 1. */
  granary_picture cloud_texture;
  const granary_clouds* clouds; /* Null if there are none. */
} granary_sky;

granary_sky granary_map_sky(const granary_map* map);

/* ---- Water. Unlit, fogged and two-sided; blended after the models, with no depth written. ---- */

#define GRANARY_WATER_FRAME_MS 70     /* The frames loop, with no fade between them. */
#define GRANARY_WATER_REPEAT 800      /* The UV is (x, -y) over this. */
#define GRANARY_WATER_DEPTH 400       /* A cell corner's alpha is its depth over this times the height_scale, */
#define GRANARY_WATER_MOST_ALPHA 0.8f /* from 0 up to this. */
#define GRANARY_TIDE_FALL 15          /* All water sinks by this much, as 1 - cos does, */
#define GRANARY_TIDE_MS 4200          /* and is back at its level after this long. */

/* With none, draw a plain tint. */
uint32_t granary_map_water_frame_count(const granary_map* map);
granary_picture granary_map_water_frame(const granary_map* map, uint32_t index);

/* ---- Characters' shadows. Only the ground and dungeon floors take them; scenery's are baked. ---- */

/* The way that their light travels. It agrees with the baked shadows, which do not follow the map's sun. */
#define GRANARY_SHADOW_X 0.519837f
#define GRANARY_SHADOW_Y 0.242404f
#define GRANARY_SHADOW_Z (-0.819152f)
/* Multiply the ground by this or by its baked shadow, whichever is darker. */
#define GRANARY_SHADOW_SHADE 0.5f

#ifdef __cplusplus
}
#endif

#endif
