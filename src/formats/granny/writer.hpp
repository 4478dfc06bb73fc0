#pragma once

// Writes Granny files in the form that most of Metin2's have: version 6, little-endian, 32-bit, with plain curves.
// Sections are not compressed. The same input gives the same bytes.

#include <span>
#include <string_view>

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/bytes.hpp"

namespace granary::granny {

// The data is in Metin2's space. `scene_path` is recorded as the artist's file.
//
// Of a material, the file keeps its name, its first stage's texture path, `has_opacity_map` and `two_sided`; a second
// stage on Uv1 becomes a lightmap. Textures are named, never embedded. Weights are rounded to 255ths, and a mesh
// may have at most 256 bindings.
Bytes write_granny(std::span<const Model> models, std::span<const Clip> clips, std::string_view scene_path);

}  // namespace granary::granny
