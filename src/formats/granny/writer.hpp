#pragma once

// Writes Granny files in the form that most of Metin2's have: version 6, little-endian, 32-bit, with plain curves.
// Sections are not compressed. The same input gives the same bytes.

#include <span>
#include <string_view>

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::granny {

// The data is in Metin2's space. `scene_path` is recorded as the artist's file.
//
// Of a material, the file keeps its name, its first stage's texture path, `has_opacity_map` and `two_sided`; a second
// stage on Uv1 becomes a lightmap. Textures are named, never embedded. Weights are rounded to 255ths.
//
// The data need not be sound. An index, a count or a weight that breaks the rules of asset/ is an error, and so are a
// skinned mesh with over 256 bindings and a file of over 1 GiB. Other numbers are written as they are.
Result<Bytes> write_granny(std::span<const Model> models, std::span<const Clip> clips, std::string_view scene_path);

}  // namespace granary::granny
