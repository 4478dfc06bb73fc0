#pragma once

#include "render/drawable.hpp"
#include "render/effect_instance.hpp"

namespace granary::render {

// An effect by itself, standing at the origin. Making one plays its first seconds, to learn when it is worth seeing.
class EffectDrawable final : public Drawable {
 public:
  EffectDrawable(SharedEffect effect, uint64_t seed);

  EffectInstance& instance() { return instance_; }
  // Whether anything of it can be seen in those seconds, or in the first seconds of one of its blocks.
  bool shows_anything() const { return fullest_time_.has_value(); }

  // At its fullest, one quad in this many is drawn.
  uint32_t thinning(const Shot& shot) const;

  // The orbit that holds all that shows at those moments. With no angles in `shot` it is from the front, and from
  // higher up for an effect that lies flat.
  Orbit fit(const Shot& shot, std::span<const Moment> moments, float aspect) const;

  // Up to its end, or whole cycles if it has none; at most 10 s.
  float duration() const override { return duration_; }
  bool has_running_effects() const override { return is_endless_; }
  // With none asked for, one picture shows the step with the most particles in the first 3 s. A series starts there if
  // the effect never ends, and else with the effect.
  float start_time(std::optional<float> asked, uint32_t frames) const override;
  std::vector<Camera> cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const override;
  void add_to(Scene& scene, Renderer& renderer) override { instance_.add_to(scene, renderer); }

 private:
  mutable EffectInstance instance_;  // Framing seeks it, which changes nothing that it shows.
  std::optional<float> fullest_time_;
  float duration_ = 0;
  bool is_endless_ = false;
};

}  // namespace granary::render
