#pragma once

// A map, under a flying camera.

#include "asset/scenery.hpp"
#include "render/map_drawable.hpp"
#include "viewer/view.hpp"

namespace granary::viewer {

// The time of a map's clouds, water and effects. Space stops and starts it.
struct MapClock {
  float time = 0;
  bool playing = true;

  // Paused at that time, if there is one.
  static MapClock from(std::optional<float> time) { return {.time = time.value_or(0), .playing = !time}; }
  // True while it moves the map.
  bool update(const Viewport& viewport, const render::MapDrawable& map);
};

class MapView final : public View {
 public:
  MapView(World world, kinds::Library library, const render::Shot& shot, MapClock clock, uint64_t seed);

  void continue_from(View& earlier) override;
  void frame(float aspect) override;
  bool update(const Viewport& viewport) override;
  void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) override;
  void show_panels(PanelContext& context) override;

 private:
  // In display space, with angles as in render::Orbit.
  struct Flight {
    vec3 eye{0};
    float yaw = 0;
    float pitch = 0;

    render::Camera camera() const { return render::standing_camera(eye, yaw, pitch); }
  };

  bool fly(const Viewport& viewport);
  void inspect(const Ray& ray);
  void show_object() const;
  void show_ground() const;

  render::MapDrawable drawable_;
  kinds::Library library_;
  render::Shot shot_;
  MapClock clock_;

  std::optional<Flight> flight_;  // From the first frame on.
  bool attributes_shown_ = false;
  Ray clicked_;
  std::optional<Hit> chosen_;  // What `clicked_` meets.
  std::vector<std::string> chosen_files_;
  std::vector<render::Line> outline_;
};

}  // namespace granary::viewer
