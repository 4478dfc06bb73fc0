/* Where effects play: on actors, at the events of their clips, and on projectiles. The rules of granary_runtime.h
 * hold here too. Units are centimetres, seconds and degrees; Z is up, and an actor faces -Y.
 */
#ifndef GRANARY_RUNTIME_ATTACH_H
#define GRANARY_RUNTIME_ATTACH_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Actors. One of version 1 has no effects, and its events follow and have no offset. ---- */

/* The types of granary_event that name an effect or a projectile. */
#define GRANARY_EVENT_EFFECT 1
#define GRANARY_EVENT_PROJECTILE 6
#define GRANARY_EVENT_TARGET_EFFECT 10

/* It plays for as long as the actor shows. */
typedef struct granary_attached_effect {
  const char* effect; /* A package, which may be missing. */
  const char* bone;   /* Empty to follow the actor as a whole. */
  float position[3];
} granary_attached_effect;

typedef struct granary_event_details {
  float position[3];
  /* If 0, the effect keeps the matrix that it started with; and it is left out if the event names a bone that the
   * model lacks. Otherwise such an effect follows the actor. */
  uint32_t follows;
  float weapon_length; /* Of a hit: how far the weapon reaches along the bone's Z. */
} granary_event_details;

uint32_t granary_actor_effect_count(const granary_actor* actor);
granary_attached_effect granary_actor_effect(const granary_actor* actor, uint32_t index);
/* `index` is that of granary_motion_event. */
granary_event_details granary_motion_event_details(const granary_motion* motion, uint32_t index);

/* actor x translate(position) x bone: an effect turns with its bone, but its offset is in the actor's axes. `bone` is
 * from granary_local_to_model, or null for none. */
granary_matrix granary_attached_matrix(const granary_matrix* actor, const float position[3],
                                       const granary_matrix* bone);

/* ---- Projectiles ---- */

/* The launch's axes have -Y aimed at the target, and are then turned by the cone and the roll. */
typedef struct granary_ballistics {
  float speed;           /* Along the launch's -Y. */
  float acceleration[3]; /* In the launch's axes. */
  float gravity;         /* Along the world's +Z. */
  float cone;
  float roll;
  uint32_t spreads; /* Whether each launch strays, by up to 60 degrees. */
  uint32_t homes;
  float homing_start;
  float homing_angle; /* Half of the most that it turns in a step. */
  float range;        /* The length of path after which it is spent. */
  float hit_range;    /* How near the target it must come. */
  float spin[3];      /* Of the payloads, in a second, about the axes of the flight. */
} granary_ballistics;

/* How far a payload is from the path, with u = time / period. */
typedef enum granary_weave {
  GRANARY_WEAVE_NONE = 0,
  GRANARY_WEAVE_FIXED = 1, /* distance */
  GRANARY_WEAVE_WAVE = 2,  /* amplitude x sin(2 pi u) */
  GRANARY_WEAVE_ARC = 3    /* amplitude x u x exp(-u) */
} granary_weave;

typedef struct granary_payload_path {
  uint32_t weave; /* A granary_weave. */
  float roll;     /* The offset is along (-sin roll, 0, -cos roll). */
  float distance;
  float amplitude;
  float period;
} granary_payload_path;

/* An untextured ribbon through a payload's last places. It faces the camera, and adds colour x alpha. */
typedef struct granary_tail {
  float seconds; /* There is none unless this and the width are above 0. */
  float half_width;
  uint8_t colour[4]; /* RGBA. */
  uint32_t tapers;
} granary_tail;

/* What flies along. */
typedef struct granary_payload {
  const char* effect; /* A package, which may be missing; or empty. */
  const granary_payload_path* path;
  const granary_tail* tail;
} granary_payload;

#define GRANARY_MAX_PAYLOADS 32

typedef struct granary_projectile {
  const granary_ballistics* ballistics;
  const char* impact_effect; /* Plays where it hits. A package, which may be missing; or empty. */
  uint32_t payload_count;
  const uint8_t* bytes;
} granary_projectile;

granary_projectile granary_file_projectile(const granary_file* file);
granary_payload granary_projectile_payload(const granary_projectile* projectile, uint32_t index);

typedef enum granary_flight_state { GRANARY_FLYING = 0, GRANARY_HIT = 1, GRANARY_SPENT = 2 } granary_flight_state;

/* One shot, in the world. Its numbers stay finite. */
typedef struct granary_flight {
  granary_flight_state state;
  uint32_t step;
  float target[3]; /* Change it between steps to follow a target that moves. */
  float position[3];
  float velocity[3];
  float acceleration[3];
  float heading[3]; /* Unit length. */
  float travelled;
} granary_flight;

/* The seed matters only if the launch spreads. */
granary_flight granary_flight_start(const granary_ballistics* ballistics, const float from[3], const float target[3],
                                    uint64_t seed);
/* Goes on by a sixtieth of a second, unless it has ended. One that does not move never ends by itself. */
void granary_flight_step(granary_flight* flight, const granary_ballistics* ballistics);
/* The matrix of a payload's effect. Its -Y leads. */
granary_matrix granary_flight_matrix(const granary_flight* flight, const granary_ballistics* ballistics,
                                     const granary_payload_path* path);

#ifdef __cplusplus
}
#endif

#endif
