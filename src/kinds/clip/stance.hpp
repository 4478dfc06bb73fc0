#pragma once

// Which of a player's clips suit the weapon in its hand and the mount below it.

#include "kinds/opened.hpp"

namespace granary::kinds {

// Whether a player's clip is in horse/ or horse_<weapon>/.
bool is_riding_clip(std::string_view name);

// "wait" gives "horse/wait" for a rider, and "bow/wait" for an archer on foot. A name with no such clip stays.
std::string in_stance(const Opened& opened, std::string_view name);

// The name of the clip in which an actor stands and waits. Empty if it has none, or if the input itself is a clip.
std::string idle_clip(const Opened& opened);

}  // namespace granary::kinds
