#pragma once

// The two compressions of packs. Each fills `output` exactly, or says false. Safe on any bytes.

#include <span>

#include "base/bytes.hpp"

namespace granary::metin2 {

// LZO1X, up to and with its end marker.
bool decompress_lzo(ByteView input, std::span<uint8_t> output);

// Snappy's raw form, which starts with the size of the output.
bool decompress_snappy(ByteView input, std::span<uint8_t> output);

}  // namespace granary::metin2
