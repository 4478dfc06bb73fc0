#pragma once

#include "cook/recipe.hpp"

namespace granary::game {

// "game-texture": an artist's .png. With the setting `texture_format = "dds"` it ships as the .dds of the same name,
// and without it as it is.
cook::Recipe texture_recipe();

}  // namespace granary::game
