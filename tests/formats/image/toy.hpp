#pragma once

#include "support/images.hpp"

namespace granary::test {

// Stripes of seven pure colours, with no symmetry, in a size that is no multiple of anything. ImageMagick wrote the
// files in fixtures/ from it: alpha* with its alpha, and opaque* without.
inline Image toy_picture(bool with_alpha) {
  constexpr std::array<uint32_t, 7> kColours{0x0000ff, 0x00ff00, 0xff0000, 0x00ffff, 0xffffff, 0x000000, 0xffff00};
  Image image{PixelFormat::Rgba8, 13, 7, Bytes(size_t{13} * 7 * 4)};
  for (uint32_t y = 0; y < image.height; ++y) {
    for (uint32_t x = 0; x < image.width; ++x) {
      store(&image.data[(y * image.width + x) * 4], kColours[(x / 3 + 2 * y) % 7] | (with_alpha ? 255 - 17 * x : 255)
                                                                                        << 24);
    }
  }
  return image;
}

inline Result<Texture> try_read(ByteView bytes) {
  Diagnostics warnings;
  return image::read_image(bytes, warnings);
}

inline Bytes pixels_of(ByteView bytes) { return decode_image(must(try_read(bytes)).levels.front()).data; }

inline Bytes operator+(Bytes front, const Bytes& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

template <class T>
Bytes patched(Bytes bytes, size_t offset, T value) {
  store(&bytes.at(offset), value);
  return bytes;
}

}  // namespace granary::test
