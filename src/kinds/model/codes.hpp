#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kUnknownModel{"unknown-model", "Give --model one of the names listed."};
inline constexpr Code kNoTextureNamed{
    "no-texture", "Give the material a colour texture, and export the model again. Until then it draws white."};
inline constexpr Code kSkinUnmatched{"skin-unmatched", "Set SourceSkin to a texture that the model uses."};

}  // namespace granary::kinds
