#pragma once

#include "base/diagnostic.hpp"

namespace granary::pictures {

inline constexpr Code kNoTriangles{"no-triangles", "Draw a file with a mesh, or add --skeleton to see the bones."};
inline constexpr Code kBlankPicture{
    "blank-picture", "Try another --yaw, --pitch or --distance; or --cull off or --mode white, which hide nothing."};
inline constexpr Code kEffectThinned{"effect-thinned", "Lower MaxEmissionCount, or move away with --distance."};
inline constexpr Code kTimeCapped{"time-capped", "Give an earlier --time. An effect that loops looks the same there."};
inline constexpr Code kMisnamedPicture{"misnamed-picture", "End the name in .png, .tga, .dds or .jpg."};

}  // namespace granary::pictures
