#include "render/lone_shot.hpp"

#include "asset/spline.hpp"
#include "render/actor_effects.hpp"

namespace granary::render {

ActorDrawable lone_shot(const SharedProjectile& projectile, uint64_t seed) {
  const Cue cue{.event = {.type = kProjectileEvent, .position = {0, 0, kShotTarget.z}}, .projectile = projectile};
  const Flight flight(*projectile, {.from = cue.event.position, .seed = event_seed(seed, cue.number, 0)});
  const Part nobody{.model = std::make_shared<const Model>(), .package = projectile->package};
  ActorDrawable drawable({.name = projectile->package, .parts = {nobody}},
                         std::make_shared<const SplineMotion>(Clip{.duration = flight.length()}));
  drawable.play_effects({cue}, seed);
  return drawable;
}

Shot beside_flight(Shot shot) {
  constexpr float kYaw = 65;
  shot.yaw = shot.yaw.value_or(kYaw);
  return shot;
}

}  // namespace granary::render
