#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kMissingIcon{"missing-icon", "Add the icon, or correct its path in item_list.txt."};
inline constexpr Code kMissingRow{"missing-row", "Add the row to that list. Until then players see no model."};
inline constexpr Code kMissingShape{"missing-shape",
                                    "Add a block with that ShapeIndex, or correct the item's value 3 or anti flags."};
inline constexpr Code kMissingHairIndex{
    "missing-hair-index", "Add a block with that HairIndex, or correct the item's value 3 or anti flags."};
inline constexpr Code kMissingPlayer{"missing-player", "Add the script to the client's root."};
inline constexpr Code kRaceTwice{"race-in-two-folders", "Remove or rename one script: the game may take either."};

}  // namespace granary::kinds
