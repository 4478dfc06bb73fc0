#pragma once

// Files that the game has no use for.

#include "kinds/checking.hpp"

namespace granary::tasks {

// Whether the game's own code may load a package, so that no file need name it: the interface, special/, the items'
// models and all that is outside the assets.
bool is_loaded_by_name(std::string_view package);

// Turns the errors of files that nothing uses into warnings: that one cannot be read, or clashes with another. A
// missing reference keeps its severity. Without a race script or a map nothing can be called unused, and all stays.
void excuse_strays(kinds::CrossChecking& checking, const kinds::KindTable& kinds);

}  // namespace granary::tasks
