#pragma once

// What the views with an orbiting camera share. `fitted_distance` is the one at which all is in the picture.

#include "viewer/view.hpp"

namespace granary::viewer {

// Zooms, turns and pans as the mouse asks. `roll` is the camera's, in degrees.
void steer_orbit(render::Orbit& orbit, const Viewport& viewport, float fitted_distance, float roll);

// A floor of squares whose side is a round number of metres. It fades towards its rim.
void add_grid(render::Scene& scene, float fitted_distance);

}  // namespace granary::viewer
