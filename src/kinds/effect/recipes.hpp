#pragma once

#include "kinds/target.hpp"

namespace granary::kinds {

// "effect": an .mse, .mde or .ifl. For the runtime it holds its meshes and ships with its textures; for glTF it is an
// empty node.
std::vector<cook::Recipe> effect_recipes(const Target& target);

}  // namespace granary::kinds
