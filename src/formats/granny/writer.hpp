#pragma once

// Writes Granny files in the stock format: that of Granny 2.4, which every client ships. The one difference is that
// sections are not compressed. The same input gives the same bytes. No file has been tried in the game.

#include <span>
#include <string_view>

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::granny {

// The game narrows indices to 16 bits, and a vertex names each of its bones with one byte.
inline constexpr size_t kMaxMeshVertices = 65535;
inline constexpr size_t kMaxMeshBones = 256;
inline constexpr uint32_t kMaxStockDegree = 2;

// The data is in Metin2's space. `scene_path` is recorded as the artist's file.
//
// Of a material, the file keeps its name, its first stage's texture path, `has_opacity_map` and `two_sided`; a second
// stage on Uv1 becomes a lightmap. Textures are named, never embedded. Weights are rounded to 255ths, and text goes
// back to the game's encodings.
//
// The data need not be sound. An index, a count or a weight that breaks the rules of asset/ is an error. So is all
// that the format cannot hold, which write_stock would drop or split, and a file of over 1 GiB.
Result<Bytes> write_granny(std::span<const Model> models, std::span<const Clip> clips, std::string_view scene_path);

}  // namespace granary::granny
