#pragma once

// What the sample has for a fight: body spheres, and the player's attacks with their sound.

#include <span>

#include "asset/combat.hpp"
#include "sample/sample.hpp"

namespace granary::sample {

// The group AttachingData of an .msm.
std::string spheres_group(std::span<const BodySphere> spheres);

// Adds onehand_sword/combo_01 and combo_02 below the folder of a player's model.
void add_attacks(std::vector<File>& all, std::string_view folder);

}  // namespace granary::sample
