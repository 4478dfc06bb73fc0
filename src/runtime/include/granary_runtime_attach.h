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

#ifdef __cplusplus
}
#endif

#endif
