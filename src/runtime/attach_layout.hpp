#pragma once

// The records that version 2 adds to an actor, and those of a projectile.

#include "include/granary_runtime_combat.h"
#include "layout.hpp"

namespace granary::layout {

struct AttachedEffect {
  Text effect;
  Text bone;
  float position[3];
};

struct BodySphere {
  int32_t type;
  Text bone;
  granary_sphere sphere;
};

struct Hit {
  granary_blow blow;
  Array<granary_sphere> spheres;
};

// More of a motion. Each array has an entry for each of its events.
struct MotionVersion2 {
  granary_timing timing;
  Array<granary_event_details> details;
  Array<Hit> hits;
};

struct ActorVersion2 {
  Actor actor;
  Array<AttachedEffect> effects;
  Array<MotionVersion2> motions;  // One for each of the actor's.
  Array<BodySphere> spheres;
};

struct Payload {
  Text effect;
  granary_payload_path path;
  granary_tail tail;
};

struct Projectile {
  granary_ballistics ballistics;
  Text impact_effect;
  Array<Payload> payloads;
};

}  // namespace granary::layout
