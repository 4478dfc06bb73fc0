#pragma once

// The records that version 2 adds to an actor, and those of a projectile.

#include "include/granary_runtime_attach.h"
#include "layout.hpp"

namespace granary::layout {

struct AttachedEffect {
  Text effect;
  Text bone;
  float position[3];
};

struct ActorVersion2 {
  Actor actor;
  Array<AttachedEffect> effects;
  Array<Array<granary_event_details>> event_details;  // For each event of each motion.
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
