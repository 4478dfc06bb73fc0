#pragma once

#include "base/diagnostic.hpp"

namespace granary::cooked {

inline constexpr Code kCookedDamaged{"cooked-damaged", "Run the cook again: it restores damaged output."};
inline constexpr Code kCookedNewer{"cooked-newer", "Upgrade Granary, or cook again with this version."};
inline constexpr Code kCookedWrongKind{"cooked-wrong-kind", "Run the cook again, so that references are up to date."};
inline constexpr Code kCookedTooLarge{"cooked-too-large", "Split the source into smaller files."};
inline constexpr Code kClipInexact{"clip-inexact",
                                   "Smooth the jump in the source's curves, or raise clip_tolerance in granary.toml."};

}  // namespace granary::cooked
