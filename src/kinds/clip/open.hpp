#pragma once

#include "kinds/opened.hpp"

namespace granary::kinds {

// Kind::open for an .msa.
Result<> open_motion_script(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings);

// Gives a clip the model that was found for it, dressed by its script if it has one. The script's clips are added to
// those that `opened` lists.
Result<> open_on_model(Opened& opened, std::string_view model, const Outfit& outfit, const OpenOptions& options,
                       Diagnostics& warnings);

}  // namespace granary::kinds
