#pragma once

// The eight bytes of colour that BC1, BC2 and BC3 share: two ends of 5, 6 and 5 bits, and an index for each texel.

#include <span>

#include "asset/blocks/block.hpp"

namespace granary::blocks {

// These take an int, or a vector of them.
constexpr auto third_way(auto from, auto to) { return (2 * from + to + 1) / 3; }
constexpr auto half_way(auto from, auto to) { return (from + to + 1) / 2; }

template <class Integer>
constexpr std::array<Integer, 3> unpack_565(Integer colour) {
  const Integer red = colour >> 11, green = colour >> 5 & 63, blue = colour & 31;
  return {red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2};
}

// Writes the colours of each block, `stride` bytes apart. With `keeps_holes`, a texel whose alpha is below 128 becomes
// transparent, as only BC1 can.
void encode_colours(std::span<const Texels> run, bool keeps_holes, uint8_t* blocks, size_t stride);

}  // namespace granary::blocks
