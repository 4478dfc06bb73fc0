#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kUnknownShape{"unknown-shape", "Give --shape one of the numbers listed."};
inline constexpr Code kUnknownHair{"unknown-hair", "Give --hair one of the numbers listed."};
inline constexpr Code kNoHand{"no-hand", "Give weapons to a model with an equip_right or equip_right_hand bone."};
inline constexpr Code kMissingLod{"missing-lod", "Add <model>_lod_NN.gr2 beside the model, or ask for a lower --lod."};
inline constexpr Code kMissingCostume{"missing-costume", "Add the file, or remove the shape from the script."};
inline constexpr Code kMissingHair{"missing-hair", "Add the file, or remove the hair from the script."};
inline constexpr Code kMissingMotionList{
    "missing-motion-list", "Add motlist.txt beside the script. Without it the game plays none of the clips."};

}  // namespace granary::kinds
