#pragma once

// An .msm becomes an actor, which generates `<msm>/shape/<index>` and `<msm>/hair/<index>`. All of them hold
// references only, so costumes share models and textures.

#include <vector>

#include "content/actors.hpp"
#include "cook/recipe.hpp"
#include "formats/cooked/actor.hpp"

namespace granary::recipes {

// "actor" and "variant".
std::vector<cook::Recipe> actor_recipes();

// What every platform's actor recipes share.

inline constexpr std::string_view kVariantRecipe = "variant";

// Generates `<msm>/<kind>/<index>` for each, to be cooked by kVariantRecipe. `kind` is "shape" or "hair".
std::vector<Choice> generate_variants(cook::Context& context, const content::Race& race, std::string_view kind,
                                      std::span<const metin2::Variant> variants);

struct VariantSource {
  std::string model;  // A package, which then ships too. Empty, with a warning, if it is missing.
  std::vector<metin2::SkinRemap> skins;
};

// The entry of the generated package being cooked.
Result<VariantSource> load_variant(cook::Context& context);

}  // namespace granary::recipes
