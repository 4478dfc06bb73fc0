#pragma once

#include <algorithm>

#include "asset/block_codec.hpp"

namespace granary {

// Whether `holds(pixels)` is true of each four rows, as Rgba8. Nothing is decoded after the first strip that fails.
bool all_strips(const Image& image, auto holds) {
  const size_t stride = image_size(image.format, image.width, 4);
  for (uint32_t top = 0; top < image.height; top += 4) {
    Image strip{.format = image.format, .width = image.width, .height = std::min(image.height - top, 4u)};
    const size_t size = image_size(strip.format, strip.width, strip.height);
    strip.data = to_bytes(ByteView(image.data).subspan(top / 4 * stride, size));
    if (is_block_format(strip.format)) strip = decode_image(strip);
    if (!holds(ByteView(strip.data))) return false;
  }
  return true;
}

}  // namespace granary
