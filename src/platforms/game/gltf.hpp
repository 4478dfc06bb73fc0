#pragma once

#include "cook/recipe.hpp"

namespace granary::game {

// For a .glb or .gltf: what `granary import` makes of it if its setting `import` is 1, else what `otherwise` does.
cook::Recipe gltf_recipe(const cook::Recipe& otherwise);

}  // namespace granary::game
