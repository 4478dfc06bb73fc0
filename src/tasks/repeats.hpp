#pragma once

#include <set>
#include <span>

#include "tasks/open.hpp"

namespace granary::tasks {

// The inputs that were found in a folder, and that another input shows already: the model that a script wears, and the
// textures of an effect.
std::set<const client::Input*> shown_by_others(Opener& opener, std::span<const client::Input> inputs,
                                               const kinds::Outfit& outfit);

}  // namespace granary::tasks
