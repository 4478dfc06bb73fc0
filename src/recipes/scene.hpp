#pragma once

#include <string_view>

#include "cook/recipe.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/granny/reader.hpp"

namespace granary::recipes {

// What a file with models publishes. Clips and actors read these, so editing a mesh cooks none of them again.
inline constexpr std::string_view kRigPart = "rig";      // A cooked scene of the skeletons alone.
inline constexpr std::string_view kSlotsPart = "slots";  // Each TextureSlot::path, one a line.
inline constexpr std::string_view kBonesPart = "bones";  // The bone names of the model with most, one a line.

// "model": cooks a Granny file's models and clips for the runtime. Only a file's content tells which it holds.
cook::Recipe scene_recipe(cooked::VertexPrecision precision);

// The Granny file being cooked, decoded once for all the platforms of a run.
Result<std::shared_ptr<const granny::Document>> decode_granny(cook::Context& context);

}  // namespace granary::recipes
