#pragma once

#include "base/diagnostic.hpp"

namespace granary::pictures {

inline constexpr Code kNoTriangles{"no-triangles", "Draw a file with a mesh, or add --skeleton to see the bones."};
inline constexpr Code kBlankPicture{
    "blank-picture", "Try another --yaw, --pitch or --distance; or --cull off or --mode white, which hide nothing."};
inline constexpr Code kMisnamedPicture{"misnamed-picture", "End the name in .png, .tga, .dds or .jpg."};

}  // namespace granary::pictures
