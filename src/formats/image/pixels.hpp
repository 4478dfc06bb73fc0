#pragma once

// Uncompressed pixels in the layouts that files use.

#include <array>

#include "asset/texture.hpp"

namespace granary::image {

// A pixel is a little-endian integer, and each channel a run of its bits. Grey has three equal masks. A colour with
// no mask is 0, and an alpha with none is 255.
struct PixelLayout {
  uint32_t bytes = 4;               // From 1 to 8.
  std::array<uint64_t, 4> masks{};  // Red, green, blue, alpha.

  bool operator==(const PixelLayout&) const = default;
};

inline constexpr PixelLayout kRgba{4, {0xff, 0xff00, 0xff0000, 0xff000000}};
inline constexpr PixelLayout kBgra{4, {0xff0000, 0xff00, 0xff, 0xff000000}};
inline constexpr PixelLayout kBgr{3, {0xff0000, 0xff00, 0xff, 0}};
inline constexpr PixelLayout kBgra5551{2, {0x7c00, 0x3e0, 0x1f, 0x8000}};
inline constexpr PixelLayout kBgr555{2, {0x7c00, 0x3e0, 0x1f, 0}};
inline constexpr PixelLayout kGrey{1, {0xff, 0xff, 0xff, 0}};
inline constexpr PixelLayout kGreyAlpha{2, {0xff, 0xff, 0xff, 0xff00}};

// Transparent black Rgba8.
Image blank_image(uint32_t width, uint32_t height);

// To Rgba8, from rows `stride` bytes apart, which the caller has checked to lie within `rows`. Any masks are safe.
Image unpack_pixels(ByteView rows, const PixelLayout& layout, uint32_t width, uint32_t height, size_t stride);

// To Rgba8, from one byte for each pixel. An index past the palette, which is Rgba8, gives opaque black.
Image look_up_pixels(ByteView indices, const Image& palette, uint32_t width, uint32_t height);

// The rest take Rgba8.
void flip_vertically(Image& image);
void flip_horizontally(Image& image);
bool has_alpha(const Image& image);
void make_opaque(Image& image);

// For a fourth byte that the file does not declare as alpha: many programs keep alpha there anyway, and the others
// leave zeros. Makes the image opaque if its alpha is 0 throughout.
void drop_unused_alpha(Image& image);

}  // namespace granary::image
