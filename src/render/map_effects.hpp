#pragma once

// The effects that a map places. Each has a seed and a head start of its own, so that no two fires flicker alike.

#include <map>

#include "asset/world.hpp"
#include "render/effect_instance.hpp"

namespace granary::render {

inline constexpr size_t kMostMapEffects = 256;  // In one frame: those that look largest.

// False for an effect that plays or is hidden. Any other has a stand-in.
bool needs_model(const World& world, const Prop& prop);

class MapEffects {
 public:
  MapEffects(const World& world, uint64_t seed);

  bool empty() const { return placed_.empty(); }
  // As Drawable has it.
  float start_time(std::optional<float> asked) const;

  // Adds those that are in front of the camera and large enough to be seen.
  void add_to(Scene& scene, Renderer& renderer);
  // In the last frame.
  size_t count_shown() const { return playing_.size(); }

 private:
  struct Placed {
    SharedEffect effect;
    mat4 transform{1};
    Bounds bounds;  // In its own space.
  };

  std::vector<size_t> in_sight(const Camera& camera) const;
  EffectInstance start(const Placed& placed) const;

  uint64_t seed_;
  std::vector<Placed> placed_;
  std::map<size_t, EffectInstance> playing_;  // By place in `placed_`. The others hold no memory.
};

}  // namespace granary::render
