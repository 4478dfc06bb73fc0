#pragma once

// A map's setting.txt is a generator, "map", and each of its sectors a generated package, "sector". The generator
// reads no sector's files, so an edit to one recooks that sector alone.

#include "asset/texture.hpp"
#include "cook/recipe.hpp"

namespace granary::recipes {

// For the runtime. Models and textures are named, never read. `shadow_format` is for sectors that have only a
// shadowmap.raw.
std::vector<cook::Recipe> map_recipes(PixelFormat shadow_format);

// Each sector is a .glb that holds the meshes that stand on it and links to their textures. The map's .glb has an
// empty node for each sector.
std::vector<cook::Recipe> gltf_map_recipes();

}  // namespace granary::recipes
