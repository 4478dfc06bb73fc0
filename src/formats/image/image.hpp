#pragma once

// Image files. The format is told by content, never by name: real clients hold JPEGs named .dds.

#include <string>

#include "asset/texture.hpp"
#include "base/result.hpp"

namespace granary::image {

// What a file's header says.
struct Description {
  std::string_view container;  // "DDS", "TGA", "BMP", "PNG" or "JPEG"
  std::string encoding;        // "DXT1", "A1R5G5B5", "32-bit RLE"
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t levels = 1;
  uint32_t faces = 1;  // 6 in a cube map.
};

// Whether a package name ends in .dds, .tga, .bmp, .png, .jpg or .jpeg.
bool has_image_extension(std::string_view name);

// Whether the bytes start like an image. TGA has no signature, so ask other formats first.
bool is_image(ByteView bytes);

// Reads headers only.
Result<Description> describe_image(ByteView bytes);

// Block-compressed DDS levels come back untouched, and all else as Rgba8. No side is 0 or above kMaxTextureSize.
// Safe on any bytes. A file cut within its smaller levels gives the whole ones and a warning.
Result<Texture> read_image(ByteView bytes, Diagnostics& warnings);

// The writers take any pixel format, and give the same bytes for the same image. PNG and TGA files have an alpha
// channel unless it would be 255 throughout.
Bytes write_png(const Image& image);
Bytes write_tga(const Image& image);
Bytes write_jpeg(const Image& image, int quality = 90);
// Keeps the format, levels and faces. ETC2, which DDS cannot hold, is decoded.
Bytes write_dds(const Texture& texture);

}  // namespace granary::image
