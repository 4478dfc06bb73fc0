#pragma once

// What a texture's alpha channel holds.

#include "asset/texture.hpp"

namespace granary {

// Whether alpha is 255 throughout the top level of every face.
bool is_opaque(const Texture& texture);

// The histogram rule: in the top level, over 5% of texels are nearly transparent and over 20% nearly opaque. Low
// alpha alone is not enough, since opaque textures are often saved with an alpha of 0.
bool looks_cut_out(const Texture& texture);

}  // namespace granary
