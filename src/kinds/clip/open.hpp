#pragma once

#include "asset/clip.hpp"
#include "kinds/opened.hpp"

namespace granary::kinds {

// Kind::open for an .msa.
Result<> open_motion_script(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings);

// Shows a clip on the model that was found for it, dressed by its script; or on the actor beside the clip, if that
// wears another model. The script's clips are added to those that `opened` lists.
Result<> open_on_model(Opened& opened, const Clip& clip, std::string_view model, const Outfit& outfit,
                       const OpenOptions& options, Diagnostics& warnings);

}  // namespace granary::kinds
