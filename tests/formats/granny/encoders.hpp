#pragma once

// Plain, slow encoders that share no code with the decoders. They reach what real files do not: stored chunks, far
// matches, big-endian headers.

#include <array>
#include <bit>
#include <vector>

#include "base/bytes.hpp"

namespace granary::granny {

// A literal if `length` is 0.
struct Token {
  uint32_t length = 0;
  uint32_t value = 0;  // The byte, or the distance.
};
using Tokens = std::vector<Token>;

Tokens literals_of(ByteView bytes);
Bytes expand(const Tokens& tokens);

// A match's length is from 2 to 61, 128, 192, 256 or 512, and it stays within its block.
Bytes encode_oodle1(const std::array<Tokens, 3>& blocks, std::endian order = std::endian::little);

// The chunk of that number is stored, not coded; it must hold literals only.
Bytes encode_bitknit(const Tokens& tokens, size_t stored_chunk = SIZE_MAX);

}  // namespace granary::granny
