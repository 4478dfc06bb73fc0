#pragma once

// The render states that the game gives a model.

#include <string_view>

#include "kinds/opened.hpp"

namespace granary::kinds {

enum class ModelRole : uint8_t {
  Character,  // Never culled; opacity cuts out.
  Building,   // Culled unless marked two-sided; opacity blends.
};

// Building under zone/ and guild/, and Character under pc/, monster/, npc/, item/ and their like. Elsewhere a model
// with a skinned mesh is a character.
ModelRole role_of(std::string_view package, const Model& model);

// Whether apply_material_rules reads the slots' images.
bool uses_histogram(const Model& model, AlphaRule rule);

// Sets Material::alpha and alpha_cutoff, and makes a character two-sided.
void apply_material_rules(Model& model, ModelRole role, AlphaRule rule);

}  // namespace granary::kinds
