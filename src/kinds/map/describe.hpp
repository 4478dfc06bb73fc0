#pragma once

#include "formats/cooked/file.hpp"
#include "kinds/description.hpp"

namespace granary::kinds {

Result<> describe_world(Description& out, const Describing& input);
void describe_cooked_map(Description& out, const cooked::File& file);
void describe_cooked_sector(Description& out, const cooked::File& file);

}  // namespace granary::kinds
