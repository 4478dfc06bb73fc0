#pragma once

#include "formats/cooked/file.hpp"
#include "kinds/description.hpp"

namespace granary::kinds {

// Of an .mse or an .ifl.
Result<> describe_effect(Description& out, const Describing& input);
Result<> describe_effect_meshes(Description& out, const Describing& input);
void describe_cooked_effect(Description& out, const cooked::File& file);

}  // namespace granary::kinds
