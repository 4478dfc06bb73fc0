#pragma once

#include <set>
#include <span>

#include "tasks/open.hpp"

namespace granary::tasks {

// Those of `inputs` that an overview would show twice: the models that were found in a folder, and that a script among
// the inputs wears as its body.
std::set<const client::Input*> models_worn_by_scripts(Opener& opener, std::span<const client::Input> inputs,
                                                      const kinds::Outfit& outfit);

// The same for the textures that were found in a folder, if effects were found too.
std::set<const client::Input*> textures_beside_effects(std::span<const client::Input> inputs);

}  // namespace granary::tasks
