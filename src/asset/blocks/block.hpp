#pragma once

// One 4x4 block of each format, as the Khronos Data Format Specification defines them. `block` points to 8 or 16
// bytes, as image_size says. Decoders accept any bytes.

#include <array>
#include <cstdint>
#include <span>

namespace granary::blocks {

using Texel = std::array<uint8_t, 4>;  // Red, green, blue, alpha.
using Texels = std::array<Texel, 16>;  // Row by row.

using Decoder = void(const uint8_t* block, Texels& texels);
using Encoder = void(const Texels& texels, uint8_t* block);
// Writes one block after another. Each depends on its own texels alone.
using RunEncoder = void(std::span<const Texels> run, uint8_t* blocks);

Decoder decode_bc1, decode_bc2, decode_bc3, decode_bc4, decode_bc5, decode_bc6h, decode_bc7;
Decoder decode_etc2_rgb, decode_etc2_rgba;

// The signed variants. Bc4 and Bc5 map [-1, 1] to [0, 255]; Bc6h clamps negative values to 0.
Decoder decode_bc4_signed, decode_bc5_signed, decode_bc6h_signed;

Encoder encode_bc4, encode_bc5;
RunEncoder encode_bc1, encode_bc2, encode_bc3, encode_etc2_rgb, encode_etc2_rgba;

// These use one mode each, with a single line of colours. That is enough for the smallest mip levels.
Encoder encode_bc6h, encode_bc7;

}  // namespace granary::blocks
