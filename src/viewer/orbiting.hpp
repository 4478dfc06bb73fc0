#pragma once

// The camera of the views that turn around one subject.

#include "render/drawable.hpp"
#include "viewer/view.hpp"

namespace granary::viewer {

// It stands nowhere until it is first fitted. Only then may it be steered, or added to a scene.
class OrbitingCamera {
 public:
  explicit OrbitingCamera(const render::Shot& first) : shot_(first) {}

  bool is_fitted() const { return orbit_.has_value(); }

  // Brings all that the drawable shows at those moments into the picture, from the side that the user has turned to.
  template <class Drawable>
  void fit(const Drawable& drawable, std::span<const render::Moment> moments, float aspect) {
    const render::Shot shot = orbit_ ? shot_along(*orbit_) : shot_;
    orbit_ = drawable.fit(shot, moments, aspect);
    fitted_distance_ = orbit_->distance / shot.distance;
  }

  // Stands where the other one does.
  void take_place_of(const OrbitingCamera& other);
  // Will look from the same side as the other one, once it is fitted.
  void take_side_of(const OrbitingCamera& other);

  // Zooms, turns and pans as the mouse asks.
  void steer(const Viewport& viewport);

  render::Camera camera() const;
  // A floor of squares whose side is a round number of metres. It fades towards its rim.
  void add_grid(render::Scene& scene) const;

 private:
  render::Shot shot_along(const render::Orbit& orbit) const;

  render::Shot shot_;
  std::optional<render::Orbit> orbit_;
  float fitted_distance_ = 1;  // That at which all is in the picture.
};

}  // namespace granary::viewer
