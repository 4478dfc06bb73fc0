#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kUnknownMotion{"unknown-motion", "Give --motion one of the names listed, or a file."};
inline constexpr Code kNoAnimation{"no-animation", "Name a Granny file that holds an animation."};
inline constexpr Code kMissingClip{"missing-clip", "Add the .msa or animation, or correct the path that names it."};
inline constexpr Code kClipMisfit{"clip-misfit", "Export the clip from the model's own skeleton, or list another."};

}  // namespace granary::kinds
