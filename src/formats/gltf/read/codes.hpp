#pragma once

#include "base/diagnostic.hpp"

namespace granary::gltf::read {

inline constexpr Code kNotGltf{"gltf-not-gltf", "In Blender, choose File > Export > glTF 2.0."};
inline constexpr Code kCorrupt{"gltf-corrupt", "Export the file again."};
inline constexpr Code kOverLimit{"gltf-over-limit", "Export only the objects and the clips that you need."};
inline constexpr Code kExtension{"gltf-extension",
                                 "Export it again with no compression, and with PNG or JPEG pictures."};
inline constexpr Code kOutsideFolder{"gltf-outside-folder",
                                     "Export a .glb, which holds everything, or put the file beside the .gltf."};

}  // namespace granary::gltf::read
