#pragma once

#include <memory>

#include "cook/recipe.hpp"
#include "formats/cooked/scene.hpp"

namespace granary::recipes {

// "model": cooks a Granny file's models and clips for the runtime. Only a file's content tells which it holds.
cook::Recipe scene_recipe(cooked::VertexPrecision precision);

}  // namespace granary::recipes
