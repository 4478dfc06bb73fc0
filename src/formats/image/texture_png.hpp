#pragma once

// PNG files of textures, of which a cook writes thousands. They are packed more quickly than other pictures.

#include "asset/texture.hpp"

namespace granary::image {

enum class PngChannels : uint8_t {
  All,  // With no alpha if it would be 255 throughout.
  Colour,
  AlphaAsGrey,
};

// Takes any pixel format.
Bytes write_texture_png(const Image& image, PngChannels channels);

}  // namespace granary::image
