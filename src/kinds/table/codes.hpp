#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kMissingRace{"missing-race", "Add the folder with its .msm, or remove the row of npclist.txt."};

}  // namespace granary::kinds
