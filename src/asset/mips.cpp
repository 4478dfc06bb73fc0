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

// The mean of four texels, with two channels to an addition. `Texels` is a uint32_t, or a vector of them.
template <class Texels>
Texels mean_of(Texels a, Texels b, Texels c, Texels d) {
  constexpr uint32_t kEveryOther = 0x00ff00ff, kRounding = 0x00020002;
  const auto mean_from = [&](int bit) {
    const auto part = [bit](Texels texel) { return texel >> bit & kEveryOther; };
    return ((part(a) + part(b) + part(c) + part(d) + kRounding) >> 2 & kEveryOther) << bit;
  };
  return mean_from(0) | mean_from(8);
}

// The usual case.
Image halve(const Image& pixels) {
  using Four = uint32_t __attribute__((vector_size(16)));
  Image half = blank(pixels.width / 2, pixels.height / 2);
  const size_t stride = size_t{pixels.width} * 4, width = half.width;
  uint8_t* out = half.data.data();
  for (size_t y = 0; y < half.height; ++y) {
    const uint8_t* in = &pixels.data[2 * y * stride];
    size_t x = 0;
    for (; x + 4 <= width; x += 4, in += 32, out += 16) {
      const Four a = load<Four>(in), b = load<Four>(in + 16);
      const Four c = load<Four>(in + stride), d = load<Four>(in + stride + 16);
      store(out, mean_of(__builtin_shufflevector(a, b, 0, 2, 4, 6), __builtin_shufflevector(a, b, 1, 3, 5, 7),
                         __builtin_shufflevector(c, d, 0, 2, 4, 6), __builtin_shufflevector(c, d, 1, 3, 5, 7)));
    }
    for (; x < width; ++x, in += 8, out += 4) {
      store(out, mean_of(load<uint32_t>(in), load<uint32_t>(in + 4), load<uint32_t>(in + stride),
                         load<uint32_t>(in + stride + 4)));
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

bool is_one_texel(const Image& image) { return image.width == 1 && image.height == 1; }

Image next_level(const Image& pixels, bool has_holes) {
  return resize_pixels(pixels, std::max(pixels.width / 2, 1u), std::max(pixels.height / 2, 1u), has_holes);
}

void complete_chain(std::vector<Image>& levels) {
  const PixelFormat format = levels.back().format;
  if (!is_block_format(format)) {
    while (!is_one_texel(levels.back())) levels.push_back(next_level(levels.back(), false));
  }
  if (is_one_texel(levels.back())) return;

  // Each level comes from the pixels of the one before, so that encoding errors do not pile up.
  Image pixels = decode_image(levels.back());
  const bool holes = has_holes(format, pixels);
  while (!is_one_texel(pixels)) {
    pixels = next_level(pixels, holes);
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
