#pragma once

// One shot of a projectile: its effects, its tails and its impact. Places are in Metin2's space.

#include <granary_runtime_attach.h>

#include "asset/projectile.hpp"
#include "render/effect_instance.hpp"

namespace granary::render {

inline constexpr float kLongestFlight = 10;  // In seconds. One that has not ended by then is spent.

// No game says where a shot is aimed: this is 10 m ahead of an actor, and 1 m up.
inline constexpr vec3 kShotTarget{0, -1000, 100};

struct Launch {
  vec3 from{0};
  vec3 target = kShotTarget;
  float start = 0;  // The scene's time.
  uint64_t seed = 0;
};

// Whether it has an effect that was loaded, or a tail.
bool has_anything_to_show(const Projectile& projectile);

// The whole path is worked out when it is made, without the device.
class Flight {
 public:
  Flight(const Projectile& projectile, const Launch& launch);

  // Both are in seconds from its start: until it hits or is spent, and until nothing of it shows.
  float time_in_air() const { return time_in_air_; }
  float length() const { return length_; }

  // As EffectInstance has them.
  std::vector<vec3> points_at(float time, const Camera& camera);
  void add_to(Scene& scene, Renderer& renderer);

 private:
  using Path = std::vector<mat4>;  // For each step.

  struct Payload {
    std::shared_ptr<const Path> path;
    granary_tail tail;
    std::optional<EffectInstance> effect;
  };

  std::vector<EffectInstance*> effects_at(float time);
  std::vector<RibbonVertex> tail_at(const Payload& payload, float time, const Camera& camera) const;

  float start_;
  float time_in_air_ = 0;
  float length_ = 0;
  std::vector<Payload> payloads_;
  std::optional<EffectInstance> impact_;
};

}  // namespace granary::render
