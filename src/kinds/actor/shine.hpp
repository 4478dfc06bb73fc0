#pragma once

// The shine of upgraded armour and weapons: a second texture stage that adds a sphere map, by the gloss mask in the
// skin's alpha.

#include <span>

#include "kinds/opened.hpp"

namespace granary::kinds {

// For a client that has no sphere map.
SharedTexture stand_in_sphere_map();

// `percent` is from 0 to 100, and `sphere_map` a package. Where a shape names skins only those shine, which leaves the
// face matt. Blended materials, and those with two stages already, never do.
void add_shine(const Library& library, std::span<Model> models, std::string_view sphere_map, int percent,
               Diagnostics& warnings);

}  // namespace granary::kinds
