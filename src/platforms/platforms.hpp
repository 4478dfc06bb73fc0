#pragma once

#include <vector>

#include "cook/recipe.hpp"

namespace granary::platforms {

// Every platform that can be cooked for, with its recipes. The first is the default.
std::vector<cook::Platform> all();

}  // namespace granary::platforms
