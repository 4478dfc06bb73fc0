#pragma once

// An .msm becomes an actor, which generates `<msm>/shape/<index>` and `<msm>/hair/<index>`. All of them hold
// references only, so costumes share models and textures.

#include <vector>

#include "cook/recipe.hpp"

namespace granary::recipes {

// "actor" and "variant".
std::vector<cook::Recipe> actor_recipes();

}  // namespace granary::recipes
