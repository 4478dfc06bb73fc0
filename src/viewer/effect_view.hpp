#pragma once

// An effect by itself, under an orbiting camera.

#include "render/effect_drawable.hpp"
#include "viewer/orbiting.hpp"
#include "viewer/timeline.hpp"

namespace granary::viewer {

class EffectView final : public View {
 public:
  EffectView(SharedEffect effect, const Request& request);

  void continue_from(View& earlier) override;
  void frame(float aspect) override;
  bool update(const Viewport& viewport) override;
  void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) override;

  void show_panels(PanelContext& context) override;
  bool has_timeline() const override { return true; }
  void show_timeline() override { clock_.show(length_); }

 private:
  void show_blocks();

  render::EffectDrawable drawable_;
  float length_;  // Of the timeline.
  OrbitingCamera camera_;
  Timeline clock_;
};

}  // namespace granary::viewer
