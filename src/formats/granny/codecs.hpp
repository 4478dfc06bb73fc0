#pragma once

// The codecs of Granny's sections. Both are safe on untrusted input, and fill `out` exactly or fail with kCorrupt.

#include <bit>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::granny {

// A section is three blocks, each with models of its own: [0, stop0), [stop0, stop1) and the rest. `order` is the
// file's, and applies to the block headers alone.
Result<> decode_oodle1(ByteView payload, uint32_t stop0, uint32_t stop1, std::endian order, std::span<uint8_t> out);

Result<> decode_bitknit(ByteView payload, std::span<uint8_t> out);

}  // namespace granary::granny
