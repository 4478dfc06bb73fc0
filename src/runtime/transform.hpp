#pragma once

#include "include/granary_runtime.h"

namespace granary::runtime {

inline constexpr granary_transform kIdentity = {{0, 0, 0, 0}, {0, 0, 0, 1}, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
inline constexpr granary_matrix kUnitMatrix = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

// The transform that applies `child`, then `parent`. Exact, since the scale may take up any shear.
granary_transform compose(const granary_transform& parent, const granary_transform& child);

// The matrix of a bone, from its parent's.
granary_matrix below(const granary_matrix& parent, const granary_transform& child);

}  // namespace granary::runtime
