#pragma once

#include "formats/gltf/figure.hpp"

namespace granary::gltf {

// Adds `spheres` to the `extras` of the figure's top node, and keeps what they hold already.
void add_body_spheres(Builder& builder, const Figure& figure, std::vector<BodySphere> spheres);

}  // namespace granary::gltf
