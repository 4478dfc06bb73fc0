#pragma once

#include "asset/world.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::gltf {

// A map's light, fog, sky, clouds, water and shadows, for the scene's extras. Their textures are added to the builder.
Fields describe_environment(Builder& builder, const Environment& environment);

}  // namespace granary::gltf
