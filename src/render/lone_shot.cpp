#include "render/lone_shot.hpp"

#include "asset/spline.hpp"
#include "render/actor_effects.hpp"

namespace granary::render {
namespace {

// An impact may last long after its last particle has faded.
float visible_length(Flight flight) {
  constexpr float kStride = 0.05f;
  const float most = std::min(flight.length(), 2 * kLongestFlight);
  float length = flight.time_in_air();
  for (int i = 0; flight.time_in_air() + static_cast<float>(i) * kStride < most; ++i) {
    const float time = flight.time_in_air() + static_cast<float>(i) * kStride;
    if (!flight.points_at(time, {.forward = {-1, 0, 0}}).empty()) length = std::min(time + kStride, most);
  }
  return length;
}

}  // namespace

ActorDrawable lone_shot(const SharedProjectile& projectile, uint64_t seed) {
  const Cue cue{.event = {.type = kProjectileEvent, .position = {0, 0, kShotTarget.z}}, .projectile = projectile};
  Flight flight(*projectile, {.from = cue.event.position, .seed = event_seed(seed, cue.number, 0)});
  const Part nobody{.model = std::make_shared<const Model>(), .package = projectile->package};
  ActorDrawable drawable({.name = projectile->package, .parts = {nobody}},
                         std::make_shared<const SplineMotion>(Clip{.duration = visible_length(std::move(flight))}));
  drawable.play_effects({cue}, seed);
  return drawable;
}

Shot beside_flight(Shot shot) {
  constexpr float kYaw = 65;
  shot.yaw = shot.yaw.value_or(kYaw);
  return shot;
}

}  // namespace granary::render
