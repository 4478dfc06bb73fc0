#pragma once

// The ETC2 encoder works on many blocks at once, one in each lane of a vector. The other headers of this folder are
// compiled once for each instruction set. They use only integers, and no lane depends on another, so every path
// gives the same bytes.

#include <span>
#include <string_view>

#include "asset/blocks/block.hpp"

namespace granary::blocks::etc2 {

struct EncoderPath {
  std::string_view name;
  RunEncoder* encode_rgb = nullptr;
  RunEncoder* encode_rgba = nullptr;
};

// Those that this processor can run, from the slowest to the fastest. Never empty.
std::span<const EncoderPath> encoder_paths();

#ifdef __x86_64__
extern const EncoderPath kAvx2Path;
#endif

}  // namespace granary::blocks::etc2
