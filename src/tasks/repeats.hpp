#pragma once

#include <set>
#include <span>

#include "tasks/open.hpp"

namespace granary::tasks {

// Those of `inputs` that an overview would show twice: the models that were found in a folder, and that a script among
// the inputs wears as its body.
std::set<const client::Input*> models_worn_by_scripts(Opener& opener, std::span<const client::Input> inputs,
                                                      const kinds::Outfit& outfit);

}  // namespace granary::tasks
