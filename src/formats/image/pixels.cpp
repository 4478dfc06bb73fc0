#include "formats/image/pixels.hpp"

#include <algorithm>
#include <cassert>

namespace granary::image {
namespace {

// Scales the bits under one mask to a byte.
class Channel {
 public:
  Channel(uint64_t mask, uint8_t absent) {
    if (mask == 0) {
      scaled_[0] = absent;
      return;
    }
    const int top = std::bit_width(mask);
    shift_ = std::max(std::countr_zero(mask), top - 8);
    largest_ = (1u << (top - shift_)) - 1;
    for (uint32_t value = 0; value <= largest_; ++value) scaled_[value] = (value * 255 + largest_ / 2) / largest_;
  }

  uint8_t of(uint64_t pixel) const { return scaled_[pixel >> shift_ & largest_]; }

 private:
  int shift_ = 0;
  uint32_t largest_ = 0;
  std::array<uint8_t, 256> scaled_{};
};

bool alpha_is_all(const Image& image, uint8_t value) {
  for (size_t i = 3; i < image.data.size(); i += 4) {
    if (image.data[i] != value) return false;
  }
  return true;
}

}  // namespace

Image blank_image(uint32_t width, uint32_t height) {
  return {PixelFormat::Rgba8, width, height, Bytes(image_size(PixelFormat::Rgba8, width, height))};
}

Image unpack_pixels(ByteView rows, const PixelLayout& layout, uint32_t width, uint32_t height, size_t stride) {
  assert(layout.bytes >= 1 && layout.bytes <= 8);
  assert(height == 0 || fits(stride * (height - 1), size_t{width} * layout.bytes, rows.size()));
  const Channel red(layout.masks[0], 0), green(layout.masks[1], 0), blue(layout.masks[2], 0);
  const Channel alpha(layout.masks[3], 255);
  const uint64_t pixel_mask = ~uint64_t{0} >> (64 - 8 * layout.bytes);
  Image image = blank_image(width, height);
  uint8_t* out = image.data.data();
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0, at = y * stride; x < width; ++x, at += layout.bytes, out += 4) {
      uint64_t pixel = 0;
      if (at + 8 <= rows.size()) {
        pixel = load<uint64_t>(&rows[at]) & pixel_mask;
      } else {
        std::memcpy(&pixel, &rows[at], layout.bytes);
      }
      store(out, std::array{red.of(pixel), green.of(pixel), blue.of(pixel), alpha.of(pixel)});
    }
  }
  return image;
}

Image look_up_pixels(ByteView indices, const Image& palette, uint32_t width, uint32_t height) {
  assert(indices.size() >= size_t{width} * height);
  std::array<uint32_t, 256> colours;
  for (size_t i = 0; i < colours.size(); ++i) {
    colours[i] = i * 4 < palette.data.size() ? load<uint32_t>(&palette.data[i * 4]) : 0xff000000;
  }
  Image image = blank_image(width, height);
  for (size_t i = 0; i * 4 < image.data.size(); ++i) store(&image.data[i * 4], colours[indices[i]]);
  return image;
}

void flip_vertically(Image& image) {
  const size_t stride = size_t{image.width} * 4;
  for (size_t y = 0; y < image.height / 2; ++y) {
    uint8_t* row = &image.data[y * stride];
    std::swap_ranges(row, row + stride, &image.data[(image.height - 1 - y) * stride]);
  }
}

void flip_horizontally(Image& image) {
  for (size_t y = 0; y < image.height; ++y) {
    uint8_t* row = &image.data[y * image.width * 4];
    for (size_t x = 0; x < image.width / 2; ++x) {
      std::swap_ranges(row + x * 4, row + x * 4 + 4, row + (image.width - 1 - x) * 4);
    }
  }
}

bool has_alpha(const Image& image) { return !alpha_is_all(image, 255); }

void make_opaque(Image& image) {
  for (size_t i = 3; i < image.data.size(); i += 4) image.data[i] = 255;
}

void drop_unused_alpha(Image& image) {
  if (alpha_is_all(image, 0)) make_opaque(image);
}

}  // namespace granary::image
