#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kTreeNotGrown{"tree-not-grown", "Restore the file, or correct its values and save it again."};
inline constexpr Code kTreeCutShort{"tree-cut-short", "Give the tree fewer branches, segments or leaves."};
inline constexpr Code kTreeNotCooked{"tree-not-cooked", "Add the tree's .spt file if it is missing, and cook again."};

}  // namespace granary::kinds
