#pragma once

#include "asset/model.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// Adds the problem as a warning, unless it is there already. The slots of one file often share a texture, and so its
// faults.
void warn_once(Diagnostics& warnings, Diagnostic problem);

// Loads the image of the slot's package, if it has one. An image that cannot be read is null, with a warning.
void load_slot_image(const Library& library, TextureSlot& slot, Diagnostics& warnings);

}  // namespace granary::kinds
