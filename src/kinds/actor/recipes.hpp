#pragma once

#include "kinds/target.hpp"

namespace granary::kinds {

// "actor" cooks an .msm, and generates `<msm>/shape/<index>` and `<msm>/hair/<index>`, which "variant" cooks. For the
// runtime all of them hold references only, so costumes share models and textures.
std::vector<cook::Recipe> actor_recipes(const Target& target);

}  // namespace granary::kinds
