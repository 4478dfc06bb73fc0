#pragma once

// Comparing pictures. Images may have any pixel format; those of different sizes fail the test.

#include "asset/block_codec.hpp"
#include "formats/image/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::test {

// The structural similarity of the two lumas, averaged over 8x8 windows: 1 for equal pictures.
double ssim(const Image& a, const Image& b);

// Over red, green and blue, in decibels; 99 for equal pictures.
double psnr(const Image& a, const Image& b);

// The largest difference in any of the four channels.
int max_difference(const Image& a, const Image& b);

// The top level of any image file, as Rgba8. Inline, so that only suites that call it need granary_formats.
inline Image load_image(const Path& path) {
  Diagnostics warnings;
  return decode_image(must(image::read_image(read_bytes(path), warnings)).levels.front());
}

}  // namespace granary::test
