#pragma once

#include "asset/collision.hpp"
#include "kinds/description.hpp"

namespace granary::kinds {

// The list `collision`.
void describe_solids(Description& out, std::span<const Solid> solids);

}  // namespace granary::kinds
