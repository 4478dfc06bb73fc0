#pragma once

#include <vector>

#include "cook/recipe.hpp"
#include "kinds/library.hpp"

namespace granary::platforms {

// Every platform that can be cooked for, by name, with the recipes of those kinds. Each is a folder here, whose
// platform.cpp defines NAME_platform.
std::vector<cook::Platform> all(const kinds::KindTable& kinds = kinds::built_in_kinds());

}  // namespace granary::platforms
