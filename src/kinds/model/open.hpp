#pragma once

#include "kinds/opened.hpp"

namespace granary::kinds {

// Kind::open for a Granny file: its own models, or if it holds only animations, the model that they were made for.
Result<> open_granny(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings);

}  // namespace granary::kinds
