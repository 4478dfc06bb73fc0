#include "asset/mips.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "asset/block_codec.hpp"

namespace granary {
namespace {

Image blank(uint32_t width, uint32_t height) {
  return {PixelFormat::Rgba8, width, height, Bytes(image_size(PixelFormat::Rgba8, width, height))};
}

// The usual case, with two channels to an addition.
Image halve(const Image& pixels) {
  constexpr uint32_t kEveryOther = 0x00ff00ff, kRounding = 0x00020002;
  Image half = blank(pixels.width / 2, pixels.height / 2);
  const size_t stride = size_t{pixels.width} * 4;
  uint8_t* out = half.data.data();
  for (size_t y = 0; y < half.height; ++y) {
    const uint8_t* in = &pixels.data[2 * y * stride];
    for (size_t x = 0; x < half.width; ++x, in += 8, out += 4) {
      uint32_t even = kRounding, odd = kRounding;
      for (const uint8_t* source : {in, in + 4, in + stride, in + stride + 4}) {
        even += load<uint32_t>(source) & kEveryOther;
        odd += load<uint32_t>(source) >> 8 & kEveryOther;
      }
      store(out, (even >> 2 & kEveryOther) | (odd >> 2 & kEveryOther) << 8);
    }
  }
  return half;
}

// Calls `visit(source, weight)` for each source texel under texel `index` of `to`. The weights sum to `from`.
void for_each_covered(uint64_t index, uint64_t from, uint64_t to, const auto& visit) {
  const uint64_t begin = index * from, end = begin + from;
  for (uint64_t source = begin / to; source * to < end; ++source) {
    visit(source, std::min(end, (source + 1) * to) - std::max(begin, source * to));
  }
}

// With `has_holes`, colours count by their alpha: a hole in Bc1 is black, and would darken what is around it.
Image resize_pixels(const Image& pixels, uint32_t width, uint32_t height, bool has_holes) {
  if (!has_holes && pixels.width == width * 2 && pixels.height == height * 2) return halve(pixels);
  Image result = blank(width, height);
  const uint64_t area = uint64_t{pixels.width} * pixels.height;
  uint8_t* out = result.data.data();
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x, out += 4) {
      std::array<uint64_t, 4> sums{};
      for_each_covered(y, pixels.height, height, [&](uint64_t row, uint64_t row_weight) {
        for_each_covered(x, pixels.width, width, [&](uint64_t column, uint64_t column_weight) {
          const uint8_t* texel = &pixels.data[(row * pixels.width + column) * 4];
          const uint64_t weight = row_weight * column_weight;
          for (int c = 0; c < 3; ++c) sums[c] += weight * texel[c] * (has_holes ? texel[3] : 1);
          sums[3] += weight * texel[3];
        });
      });
      const uint64_t colour_weight = has_holes ? std::max<uint64_t>(sums[3], 1) : area;
      for (int c = 0; c < 3; ++c) out[c] = (sums[c] + colour_weight / 2) / colour_weight;
      out[3] = (sums[3] + area / 2) / area;
    }
  }
  return result;
}

bool has_holes(PixelFormat format, const Image& pixels) {
  if (format != PixelFormat::Bc1) return false;
  for (size_t i = 3; i < pixels.data.size(); i += 4) {
    if (pixels.data[i] == 0) return true;
  }
  return false;
}

// Each new level comes from the pixels of the one before, so that encoding errors do not pile up.
void complete_chain(std::vector<Image>& levels) {
  if (levels.back().width == 1 && levels.back().height == 1) return;
  const PixelFormat format = levels.back().format;
  Image pixels = decode_image(levels.back());
  const bool holes = has_holes(format, pixels);
  while (pixels.width > 1 || pixels.height > 1) {
    pixels = resize_pixels(pixels, std::max(pixels.width / 2, 1u), std::max(pixels.height / 2, 1u), holes);
    levels.push_back(encode_image(pixels, format));
  }
}

}  // namespace

Image resize_image(const Image& image, uint32_t width, uint32_t height) {
  assert(width > 0 && height > 0);
  if (!is_block_format(image.format)) return resize_pixels(image, width, height, false);
  const Image pixels = decode_image(image);
  return resize_pixels(pixels, width, height, has_holes(image.format, pixels));
}

Texture complete_mips(Texture texture) {
  complete_chain(texture.levels);
  for (std::vector<Image>& face : texture.other_faces) complete_chain(face);
  return texture;
}

Texture limit_size(Texture texture, uint32_t max_size) {
  assert(max_size >= 1);
  const auto too_large = [max_size](const Image& level) { return std::max(level.width, level.height) > max_size; };
  texture = complete_mips(std::move(texture));
  std::erase_if(texture.levels, too_large);
  for (std::vector<Image>& face : texture.other_faces) std::erase_if(face, too_large);
  return texture;
}

}  // namespace granary
