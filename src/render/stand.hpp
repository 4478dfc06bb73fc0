#pragma once

// A figure on a map. The figure keeps its own space, with its feet at the origin, and the map is put around it.

#include "render/map_drawable.hpp"
#include "render/shadow.hpp"

namespace granary::render {

class Stand {
 public:
  // `feet` is in the map's space. `facing` is in degrees: 0 is south, and 90 east.
  Stand(std::unique_ptr<MapDrawable> map, vec3 feet, float facing);

  // For a camera that turns round the figure: further away, so that its place shows too.
  static Shot shot_around(Shot shot);

  const MapDrawable& map() const { return *map_; }
  // A camera of the map, as the figure's space sees it.
  Camera to_figure(const Camera& camera) const;

  // Fills a scene whose style and time are set: with the map, and with `figure` as its guest, in the map's light for
  // characters and with a shadow. The camera is the figure's.
  void add_to(Scene& scene, Scene figure, Renderer& renderer);

 private:
  Light light_on_figure() const;
  void add_ground(Shadow& shadow, const Bounds& reach, GpuTextures& textures);
  void add_floors(Shadow& shadow, const Bounds& reach) const;

  std::unique_ptr<MapDrawable> map_;
  mat4 place_;                // From the figure's space to the map's display space.
  mat4 from_map_;             // From the map's own space to the figure's.
  float floor_;               // Its height in the figure's space: below 0 if the figure floats.
  float baked_shade_;         // At the feet.
  std::vector<vec3> floors_;  // The corners of the floors and bridges around it, in the map's space.
  std::map<const Sector*, std::shared_ptr<const GpuTexture>> baked_shadows_;
};

// The same for pictures. The camera turns round the figure, unless Shot::eye puts it on the map. Many may share
// a stand, if they take turns to be drawn.
class StandingDrawable final : public Drawable {
 public:
  StandingDrawable(std::unique_ptr<Drawable> figure, std::shared_ptr<Stand> stand)
      : figure_(std::move(figure)), stand_(std::move(stand)) {}

  float duration() const override { return figure_->duration(); }
  bool has_running_effects() const override { return figure_->has_running_effects() || stand_->map().moves(); }
  float start_time(std::optional<float> asked, uint32_t frames) const override {
    return figure_->start_time(asked, frames);
  }
  float turntable_step() const override { return stand_->map().turntable_step(); }
  gpu::Size natural_size(const Shot& /*shot*/) const override { return stand_->map().natural_size({}); }
  std::vector<Camera> cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const override;
  void add_to(Scene& scene, Renderer& renderer) override;

 private:
  std::unique_ptr<Drawable> figure_;
  std::shared_ptr<Stand> stand_;
};

}  // namespace granary::render
