#pragma once

// The codes that several kinds use. Each kind's own are in its folder.

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kUnknownInput{
    "unknown-input", "Name a .gr2, .msm, .msa, .mse or .spt file, a texture, a map's folder or a cooked file."};
inline constexpr Code kNothingToShow{"nothing-to-show", "Open a file that holds or names a model."};

inline constexpr Code kMissingModel{"missing-model", "Add the model, or correct the path that names it."};
inline constexpr Code kMissingTexture{"missing-texture",
                                      "Add the texture, or correct the path that names it. Until then it draws white."};
inline constexpr Code kMissingEffect{"missing-effect", "Add the file, or correct the path that names it."};
inline constexpr Code kMissingSound{"missing-sound", "Add the sound, or correct the path that names it."};
inline constexpr Code kMissingFile{"missing-file", "Add the file, or correct the path that names it."};
inline constexpr Code kFoundByFallback{"found-by-fallback",
                                       "Move the file to the path that is named: the game may not look further."};

}  // namespace granary::kinds
