#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"

namespace granary {

// The numbers are stored in cooked files: add to the end, and never reorder. Every format but Rgba8 is made of
// 4x4 blocks. Colours are gamma-encoded, and alpha is not premultiplied.
enum class PixelFormat : uint8_t { Rgba8, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7, Etc2Rgb, Etc2Rgba };

inline constexpr uint32_t kMaxTextureSize = 16384;

// One level of one face, top row first, with no padding between rows.
struct Image {
  PixelFormat format = PixelFormat::Rgba8;
  uint32_t width = 0;  // In pixels; need not be a multiple of 4.
  uint32_t height = 0;
  Bytes data;  // Exactly image_size(format, width, height) bytes.

  bool operator==(const Image&) const = default;
};

// All images have one format. Each level is half the one before, rounded down, and the chain may stop short of 1x1.
struct Texture {
  std::vector<Image> levels;                    // Never empty. The +X face of a cube map.
  std::vector<std::vector<Image>> other_faces;  // -X, +Y, -Y, +Z, -Z of a cube map; otherwise empty.

  bool operator==(const Texture&) const = default;
};

constexpr bool is_block_format(PixelFormat format) { return format != PixelFormat::Rgba8; }

// In bytes.
constexpr uint64_t image_size(PixelFormat format, uint64_t width, uint64_t height) {
  if (!is_block_format(format)) return width * height * 4;
  const bool half = format == PixelFormat::Bc1 || format == PixelFormat::Bc4 || format == PixelFormat::Etc2Rgb;
  return ((width + 3) / 4) * ((height + 3) / 4) * (half ? 8 : 16);
}

}  // namespace granary
