#pragma once

// Mip chains and sizes. Filtering is by area, in integers, on the stored (gamma-encoded) values, as in the tools
// that made the levels that files bring. Alpha is filtered on its own, since it often holds gloss and not coverage.

#include "asset/texture.hpp"

namespace granary {

// The levels in a chain that ends at 1x1.
constexpr uint32_t full_level_count(uint32_t width, uint32_t height) { return std::bit_width(width | height); }

// Any format to Rgba8 of that size, which is not 0.
Image resize_image(const Image& image, uint32_t width, uint32_t height);

// Keeps the texture's own levels untouched, and adds those missing down to 1x1, in the same format.
Texture complete_mips(Texture texture);

// Drops the levels with a side above `max_size`, which is at least 1. The result has a complete chain.
Texture limit_size(Texture texture, uint32_t max_size);

}  // namespace granary
