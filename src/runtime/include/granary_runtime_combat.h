/* What a fight needs: where an actor can be hit, where and when its clips strike, and how they chain. The rules of
 * granary_runtime.h hold here too. Units are centimetres and seconds; Z is up, and an actor faces -Y.
 *
 * Each frame, for each event of the clip that granary_event_is_due:
 *
 *   GRANARY_EVENT_HIT         Test granary_swing_hits, from the last frame's granary_blade to this one's.
 *   GRANARY_EVENT_SPHERE_HIT  Test granary_spheres_touch, with each sphere of granary_motion_event_hit.
 *   GRANARY_EVENT_SOUND       Play the event's file.
 *
 * An actor of version 1 has no spheres and no sounds, and its blows and timings are as if the script had none.
 */
#ifndef GRANARY_RUNTIME_COMBAT_H
#define GRANARY_RUNTIME_COMBAT_H

#include "granary_runtime_attach.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Spheres ---- */

typedef struct granary_sphere {
  float centre[3];
  float radius; /* Never negative. */
} granary_sphere;

/* The script's CollisionType. Other numbers are passed on as they are. */
#define GRANARY_SPHERE_BLOCKING 1 /* Keeps the actor out of walls and of other actors. */
#define GRANARY_SPHERE_HURT 3     /* Takes hits. */

typedef struct granary_body_sphere {
  int32_t type;
  const char* bone; /* Empty to follow the actor as a whole. */
  granary_sphere sphere;
} granary_body_sphere;

uint32_t granary_actor_sphere_count(const granary_actor* actor);
granary_body_sphere granary_actor_sphere(const granary_actor* actor, uint32_t index);
/* The index of the first of that type, or GRANARY_NONE. Few actors have more than one. */
int32_t granary_actor_find_sphere(const granary_actor* actor, int32_t type);

/* Takes a sphere to the world. As with an effect, its centre is an offset in the actor's axes, on a bone too. `bone`
 * is from granary_local_to_model, or null for none. The radius is scaled as the actor's X axis is. */
granary_sphere granary_place_sphere(const granary_sphere* sphere, const granary_matrix* actor,
                                    const granary_matrix* bone);

int granary_spheres_touch(const granary_sphere* one, const granary_sphere* other);

/* ---- Clips ---- */

/* More types of granary_event. */
#define GRANARY_EVENT_SOUND (-2)   /* A row of the clip's .mss. Its file may be missing. */
#define GRANARY_EVENT_SPHERE_HIT 4 /* A skill strikes all within its spheres. */

/* Whether any of the event lies in a frame that plays from `from` up to, but without, `to`. So an event with no
 * length is due in just one frame, and no window is too short to be seen. */
int granary_event_is_due(const granary_event* event, float from, float to);

/* What a hit does to its target: the script's numbers, unchanged. Your game gives them their meaning. */
typedef struct granary_blow {
  int32_t hitting_type; /* HittingType */
  int32_t hit_limit;    /* HitLimitCount */
  float force;          /* ExternalForce */
  float stiffen_time;   /* StiffenTime */
  float invisible_time; /* InvisibleTime */
  uint32_t hit_process; /* EnableHitProcess: 0 or 1, and 1 where the script has none. */
} granary_blow;

typedef struct granary_hit {
  granary_blow blow;
  const granary_sphere* spheres; /* Of GRANARY_EVENT_SPHERE_HIT. They are on no bone. */
  uint32_t sphere_count;
} granary_hit;

/* `index` is that of granary_motion_event. It says nothing of an event that is neither kind of hit. */
granary_hit granary_motion_event_hit(const granary_motion* motion, uint32_t index);

/* A key for the next attack counts from pre_input to input_limit. That attack starts at direct_input at the soonest. */
typedef struct granary_combo {
  float pre_input;
  float direct_input;
  float input_limit;
} granary_combo;

/* A stretch of the clip that plays `count` times. */
typedef struct granary_loop {
  int32_t count;
  float start;
  float end;
} granary_loop;

/* Each flag is 0 or 1. The times are the script's: they may be out of order, or past the end of the clip. */
typedef struct granary_timing {
  uint32_t repeats; /* Whether the whole clip plays over and over, as wait, walk and run do. */
  uint32_t has_combo;
  granary_combo combo;
  uint32_t has_loop;
  granary_loop loop;
} granary_timing;

granary_timing granary_motion_timing(const granary_motion* motion);

/* ---- Weapons ---- */

typedef struct granary_segment {
  float from[3];
  float to[3];
} granary_segment;

/* The line in the world from the bone of a hit, along its Z, for the weapon_length of granary_motion_event_details. */
granary_segment granary_blade(const granary_matrix* actor, const granary_matrix* bone, float weapon_length);

/* Whether a blade touches a sphere while its ends move straight from `before` to `after`. It is tried in steps of a
 * quarter of the radius, and at most 256 of them, so a graze of under 1% of the radius can be missed. */
int granary_swing_hits(const granary_segment* before, const granary_segment* after, const granary_sphere* sphere);

#ifdef __cplusplus
}
#endif

#endif
