#pragma once

// The gltf platform: each model, actor and variant is a .glb that names the cooked PNG files by relative path.

#include <vector>

#include "cook/recipe.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::recipes {

// "model", "actor" and "variant".
std::vector<cook::Recipe> gltf_recipes();

// A builder for the package being cooked. A texture that has a package is linked to, and ships with it.
gltf::Builder linking_builder(cook::Context& context);

Result<> write_glb(cook::Context& context, const gltf::Builder& builder);

}  // namespace granary::recipes
