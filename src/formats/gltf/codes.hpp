#pragma once

#include "base/diagnostic.hpp"

namespace granary::gltf {

inline constexpr Code kTooLarge{"gltf-too-large", "Export to a .gltf, or export fewer clips."};
inline constexpr Code kInexact{"gltf-inexact", "Smooth the jump in the source's curves, or allow a larger tolerance."};
inline constexpr Code kManyWeights{"gltf-many-weights",
                                   "For Unity, limit each vertex to four bones: in Blender, Weights > Limit Total."};

}  // namespace granary::gltf
