#include "asset/block_codec.hpp"

#include <algorithm>
#include <cassert>

#include "asset/blocks/block.hpp"
#include "base/parallel.hpp"

namespace granary {
namespace {

using namespace blocks;

struct Codec {
  std::string_view name;
  Decoder* decode = nullptr;
  RunEncoder* encode = nullptr;
  Decoder* decode_signed = nullptr;
};

template <Encoder* Encode, size_t BlockSize>
void one_by_one(std::span<const Texels> run, uint8_t* blocks) {
  for (size_t i = 0; i < run.size(); ++i) Encode(run[i], blocks + i * BlockSize);
}

const Codec& codec_of(PixelFormat format) {
  static constexpr std::array<Codec, 10> kCodecs{{
      {"RGBA8"},
      {"BC1", decode_bc1, encode_bc1},
      {"BC2", decode_bc2, encode_bc2},
      {"BC3", decode_bc3, encode_bc3},
      {"BC4", decode_bc4, one_by_one<encode_bc4, 8>, decode_bc4_signed},
      {"BC5", decode_bc5, one_by_one<encode_bc5, 16>, decode_bc5_signed},
      {"BC6H", decode_bc6h, one_by_one<encode_bc6h, 16>, decode_bc6h_signed},
      {"BC7", decode_bc7, one_by_one<encode_bc7, 16>},
      {"ETC2 RGB", decode_etc2_rgb, encode_etc2_rgb},
      {"ETC2 RGBA", decode_etc2_rgba, encode_etc2_rgba},
  }};
  assert(static_cast<size_t>(format) < kCodecs.size());
  return kCodecs[static_cast<size_t>(format)];
}

Image decode_blocks(const Image& image, Decoder* decode) {
  assert(decode != nullptr && image.data.size() == image_size(image.format, image.width, image.height));
  const size_t width = image.width, height = image.height, block_size = image_size(image.format, 4, 4);
  Image pixels{PixelFormat::Rgba8, image.width, image.height, Bytes(width * height * 4)};
  const uint8_t* block = image.data.data();
  Texels texels{};
  for (size_t top = 0; top < height; top += 4) {
    for (size_t left = 0; left < width; left += 4, block += block_size) {
      decode(block, texels);
      for (size_t y = 0; y < std::min<size_t>(4, height - top); ++y) {
        uint8_t* row = &pixels.data[((top + y) * width + left) * 4];
        if (left + 4 <= width) {
          std::memcpy(row, &texels[y * 4], 16);
        } else {
          std::memcpy(row, &texels[y * 4], (width - left) * 4);
        }
      }
    }
  }
  return pixels;
}

// A block that overhangs the image repeats its last column and row.
Texels gather(const Image& pixels, size_t left, size_t top) {
  Texels texels;
  for (size_t y = 0; y < 4; ++y) {
    const uint8_t* row = &pixels.data[std::min<size_t>(top + y, pixels.height - 1) * pixels.width * 4];
    if (left + 4 <= pixels.width) {
      std::memcpy(&texels[y * 4], row + left * 4, 16);
      continue;
    }
    for (size_t x = 0; x < 4; ++x) {
      texels[y * 4 + x] = load<Texel>(row + std::min<size_t>(left + x, pixels.width - 1) * 4);
    }
  }
  return texels;
}

Image encode_blocks(const Image& pixels, PixelFormat format) {
  constexpr size_t kBlocksPerTask = 1024;
  assert(pixels.data.size() == image_size(PixelFormat::Rgba8, pixels.width, pixels.height));
  Image image{format, pixels.width, pixels.height, Bytes(image_size(format, pixels.width, pixels.height))};
  const size_t block_size = image_size(format, 4, 4), count = image.data.size() / block_size;
  const size_t columns = (pixels.width + 3) / 4;
  parallel_for((count + kBlocksPerTask - 1) / kBlocksPerTask, [&](size_t task) {
    const size_t first = task * kBlocksPerTask, size = std::min(count - first, kBlocksPerTask);
    // The unused parts of an atlas repeat one block, which is encoded once.
    std::vector<Texels> run;
    run.reserve(size);
    std::vector<size_t> place_in_run(size);
    for (size_t i = 0; i < size; ++i) {
      const Texels texels = gather(pixels, (first + i) % columns * 4, (first + i) / columns * 4);
      if (run.empty() || texels != run.back()) run.push_back(texels);
      place_in_run[i] = run.size() - 1;
    }
    Bytes encoded(run.size() * block_size);
    codec_of(format).encode(run, encoded.data());
    for (size_t i = 0; i < size; ++i) {
      std::memcpy(&image.data[(first + i) * block_size], &encoded[place_in_run[i] * block_size], block_size);
    }
  });
  return image;
}

}  // namespace

Image decode_image(const Image& image) {
  return is_block_format(image.format) ? decode_blocks(image, codec_of(image.format).decode) : image;
}

Image decode_signed_image(const Image& image) { return decode_blocks(image, codec_of(image.format).decode_signed); }

Image encode_image(const Image& image, PixelFormat format) {
  if (image.format == format) return image;
  if (!is_block_format(format)) return decode_image(image);
  return is_block_format(image.format) ? encode_blocks(decode_image(image), format) : encode_blocks(image, format);
}

Texture convert_texture(const Texture& texture, PixelFormat format) {
  const auto convert = [format](const std::vector<Image>& levels) {
    std::vector<Image> converted;
    converted.reserve(levels.size());
    for (const Image& level : levels) converted.push_back(encode_image(level, format));
    return converted;
  };
  Texture result{.levels = convert(texture.levels)};
  for (const std::vector<Image>& face : texture.other_faces) result.other_faces.push_back(convert(face));
  return result;
}

std::string_view to_string(PixelFormat format) { return codec_of(format).name; }

}  // namespace granary
