#pragma once

// Puts on the items that have models or effects of their own.

#include "kinds/actor/cast.hpp"

namespace granary::kinds {

// Gives the actor that was opened for a cast its weapon, its sash and their glows. `outfit` is the user's. An item
// whose model is missing or broken is left off, with a warning.
void wear_items(Actor& actor, const Library& library, const Cast& cast, const Outfit& outfit,
                const OpenOptions& options, Diagnostics& warnings);

// Puts a sash on the actor's back. `scale` is along the axes of the bone that holds it.
Result<> hang_sash(Actor& actor, const LibraryFile& file, vec3 scale, const Outfit& outfit, const OpenOptions& options,
                   Diagnostics& warnings);

}  // namespace granary::kinds
