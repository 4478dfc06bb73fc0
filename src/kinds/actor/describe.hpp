#pragma once

#include "formats/cooked/file.hpp"
#include "kinds/description.hpp"

namespace granary::kinds {

Result<> describe_actor(Description& out, const Describing& input);
void describe_cooked_actor(Description& out, const cooked::File& file);
void describe_cooked_variant(Description& out, const cooked::File& file);

}  // namespace granary::kinds
