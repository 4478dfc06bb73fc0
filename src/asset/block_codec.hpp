#pragma once

// Conversion between pixel formats. Every processor and every number of threads gives the same bytes.

#include "asset/texture.hpp"

namespace granary {

// Any format to Rgba8; any bytes are safe. Bc4 comes out grey, Bc5 with blue 0, and Bc6h clamped to [0, 1].
Image decode_image(const Image& image);

// Reads the blocks of a Bc4, Bc5 or Bc6h image as that format's signed variant, which has no PixelFormat.
Image decode_signed_image(const Image& image);

// Any format to any other; an image that has the format already is copied. Bc1 makes texels with alpha below 128
// transparent black, and Etc2Rgb drops alpha. Large images are spread over the cores.
Image encode_image(const Image& image, PixelFormat format);

// encode_image on every level of every face.
Texture convert_texture(const Texture& texture, PixelFormat format);

// Whether a picture of that size can be the top level of a block texture. Direct3D and WebGPU refuse any other.
constexpr bool fills_whole_blocks(const Image& top) { return top.width % 4 == 0 && top.height % 4 == 0; }

// "BC1", "RGBA8"
std::string_view to_string(PixelFormat format);

}  // namespace granary
