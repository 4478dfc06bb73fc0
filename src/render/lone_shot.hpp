#pragma once

// A projectile by itself.

#include "render/actor_drawable.hpp"

namespace granary::render {

// An actor with no body, whose clip is one level shot and lasts until nothing of it shows.
ActorDrawable lone_shot(const SharedProjectile& projectile, uint64_t seed);

// `shot`, with a yaw that it leaves open looking at the flight from its side and a little from ahead.
Shot beside_flight(Shot shot);

}  // namespace granary::render
