#pragma once

#include "kinds/target.hpp"

namespace granary::kinds {

// A map's setting.txt is a generator, "map", and each of its sectors a generated package, "sector". Except in a
// dungeon, the generator reads no sector's files, so an edit to one recooks that sector alone.
//
// For the runtime, models and textures are named and never read. For glTF each sector is a .glb that holds the meshes
// that stand on it and links to their textures, and the map's .glb has an empty node for each sector.
std::vector<cook::Recipe> map_recipes(const Target& target);

}  // namespace granary::kinds
