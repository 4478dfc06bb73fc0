#pragma once

#include "asset/actor_plan.hpp"
#include "asset/projectile.hpp"

namespace granary {

// An event of a clip, with what it shows. A hit has neither an effect nor a projectile.
struct Cue {
  ClipEvent event;
  uint32_t number = 0;  // Among all the clip's events. It seeds the effect.
  SharedEffect effect;
  SharedProjectile projectile;
};

}  // namespace granary
