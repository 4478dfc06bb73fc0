#pragma once

// A cell of an atlas as a texture of its own. In the atlas's mips, leaves thin out and mix with their neighbours.

#include "asset/texture.hpp"
#include "formats/metin2/tree.hpp"

namespace granary::kinds {

// The game draws a tree's texel if its alpha is over 84.
inline constexpr uint8_t kLeastTreeAlpha = 85;
inline constexpr float kTreeCutoff = 0.33f;

// Rgba8, with sides that are powers of two, and every level. Each level covers as much at kTreeCutoff as the first.
Texture cut_out(const Image& atlas, const metin2::TreeCell& cell);

// A white oval, for a picture that is missing.
Texture blank_cutout();

// In UVs.
struct Extent {
  vec2 min{0};
  vec2 max{1};
};

// Around all that a cutout shows. Triangles need cover no more, which saves much of the work of drawing them.
Extent extent_of(const Texture& cutout);

}  // namespace granary::kinds
