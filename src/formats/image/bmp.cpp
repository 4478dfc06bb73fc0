// Windows bitmaps: 1 to 32 bits a pixel, with palettes, channel masks or runs, in any version of the header.

#include <algorithm>
#include <cstdlib>

#include "base/byte_reader.hpp"
#include "formats/image/pixels.hpp"
#include "formats/image/readers.hpp"

namespace granary::image {
namespace {

constexpr uint32_t kFileHeaderSize = 14, kCoreHeaderSize = 12, kInfoHeaderSize = 40, kHeaderSizeWithAlpha = 56;
constexpr uint32_t kPlain = 0, kRuns8 = 1, kRuns4 = 2, kMasks = 3, kMasksWithAlpha = 6;

struct Bitmap {
  Description description{.container = "BMP"};
  bool top_first = false;
  uint32_t bits = 0;
  uint32_t compression = kPlain;
  PixelLayout layout;
  Image palette;
  uint32_t data_offset = 0;

  bool has_runs() const { return compression == kRuns8 || compression == kRuns4; }
  size_t stride() const { return round_up(uint64_t{description.width} * bits, 32) / 8; }
};

bool is_readable(uint32_t bits, uint32_t compression) {
  if (compression == kRuns8 || compression == kRuns4) return bits == (compression == kRuns8 ? 8 : 4);
  if (compression == kMasks || compression == kMasksWithAlpha) return bits == 16 || bits == 24 || bits == 32;
  return compression == kPlain && (bits == 24 || (std::has_single_bit(bits) && bits <= 32));
}

// The masks or the palette. Masks lie at one offset, whether the header is long enough to hold them or not.
void read_colours(ByteReader& reader, uint32_t header_size, uint32_t colours_used, Bitmap& bitmap) {
  if (bitmap.bits <= 8) {
    const uint32_t count = colours_used > 0 ? std::min(colours_used, 1u << bitmap.bits) : 1u << bitmap.bits;
    const PixelLayout layout{header_size == kCoreHeaderSize ? 3u : 4u, kBgr.masks};
    reader.seek(uint64_t{kFileHeaderSize} + header_size);
    const ByteView entries = reader.bytes(std::min<size_t>(count * layout.bytes, reader.remaining()));
    bitmap.palette = unpack_pixels(entries, layout, entries.size() / layout.bytes, 1, 0);
  } else if (bitmap.compression == kPlain) {
    switch (bitmap.bits) {
      case 16: bitmap.layout = kBgr555; break;
      case 24: bitmap.layout = kBgr; break;
      default: bitmap.layout = kBgra; break;
    }
  } else {
    const bool with_alpha = header_size >= kHeaderSizeWithAlpha || bitmap.compression == kMasksWithAlpha;
    reader.seek(kFileHeaderSize + kInfoHeaderSize);
    bitmap.layout.bytes = bitmap.bits / 8;
    for (int c = 0; c < (with_alpha ? 4 : 3); ++c) bitmap.layout.masks[c] = reader.read<uint32_t>();
  }
}

Result<Bitmap> read_bitmap_headers(ByteView bytes) {
  ByteReader reader(bytes);
  Bitmap bitmap;
  reader.skip(10);
  bitmap.data_offset = reader.read<uint32_t>();
  const auto header_size = reader.read<uint32_t>();
  const bool is_core = header_size == kCoreHeaderSize;
  const uint32_t width = is_core ? reader.read<uint16_t>() : reader.read<uint32_t>();
  const int64_t height = is_core ? reader.read<uint16_t>() : reader.read<int32_t>();
  reader.skip(2);
  bitmap.bits = reader.read<uint16_t>();
  uint32_t colours_used = 0;
  if (header_size >= kInfoHeaderSize) {
    bitmap.compression = reader.read<uint32_t>();
    reader.skip(12);
    colours_used = reader.read<uint32_t>();
  }
  if (reader.ok()) {
    if (header_size < kCoreHeaderSize) return fail(kCorrupt, "the BMP header gives its own size as {}", header_size);
    if (!is_readable(bitmap.bits, bitmap.compression)) {
      return fail(kUnsupported, "BMP files with {} bits a pixel and compression {} are not read", bitmap.bits,
                  bitmap.compression);
    }
    read_colours(reader, header_size, colours_used, bitmap);
  }
  if (!reader.ok()) return fail(kTruncated, "the file ends at byte {}, within its BMP header", bytes.size());
  GRANARY_CHECK(check_size("BMP", width, std::abs(height)));

  bitmap.top_first = height < 0;
  bitmap.description.width = width;
  bitmap.description.height = std::abs(height);
  bitmap.description.encoding =
      std::to_string(bitmap.bits) + "-bit" + (bitmap.bits <= 8 ? " palette" : "") + (bitmap.has_runs() ? " RLE" : "");
  return bitmap;
}

// The leftmost pixel is in a byte's highest bits.
uint8_t index_at(ByteView packed, size_t pixel, uint32_t bits) {
  return packed[pixel * bits / 8] >> (8 - bits - pixel * bits % 8) & ((1 << bits) - 1);
}

Bytes spread_indices(const Bitmap& bitmap, ByteView rows) {
  const size_t width = bitmap.description.width;
  Bytes indices(width * bitmap.description.height);
  for (size_t y = 0; y < bitmap.description.height; ++y) {
    const ByteView row = rows.subspan(y * bitmap.stride());
    for (size_t x = 0; x < width; ++x) indices[y * width + x] = index_at(row, x, bitmap.bits);
  }
  return indices;
}

// Pixels that the runs skip take index 0, and those outside the image are dropped.
Bytes expand_runs(const Bitmap& bitmap, ByteReader& reader) {
  constexpr int kEndOfRow = 0, kEndOfImage = 1, kJump = 2;
  const size_t width = bitmap.description.width, height = bitmap.description.height;
  Bytes indices(width * height);
  for (size_t x = 0, y = 0; y + 1 < height || (y < height && x < width);) {
    const auto put = [&](uint8_t index) {
      if (x < width) indices[y * width + x] = index;
      ++x;
    };
    const ByteView pair = reader.bytes(2);
    if (!reader.ok() || (pair[0] == 0 && pair[1] == kEndOfImage)) break;
    if (pair[0] > 0) {
      for (size_t i = 0; i < pair[0]; ++i) put(index_at(pair.last(1), i % (8 / bitmap.bits), bitmap.bits));
    } else if (pair[1] == kEndOfRow) {
      x = 0;
      ++y;
    } else if (pair[1] == kJump) {
      x += reader.read<uint8_t>();
      y += reader.read<uint8_t>();
    } else {
      const ByteView packed = reader.bytes(round_up(pair[1] * bitmap.bits, 16) / 8);
      for (size_t i = 0; i < pair[1] && reader.ok(); ++i) put(index_at(packed, i, bitmap.bits));
    }
  }
  return indices;
}

}  // namespace

Result<Description> describe_bmp(ByteView bytes) {
  GRANARY_TRY(Bitmap bitmap, read_bitmap_headers(bytes));
  return std::move(bitmap.description);
}

Result<Image> read_bmp(ByteView bytes) {
  constexpr uint64_t kMostPixelsPerByte = kMaxTextureSize / 2;  // Two bytes can skip a whole row.
  GRANARY_TRY(const Bitmap bitmap, read_bitmap_headers(bytes));
  GRANARY_CHECK(check_plausible(bitmap.description, bytes.size(), kMostPixelsPerByte));
  const uint32_t width = bitmap.description.width, height = bitmap.description.height;
  ByteReader reader(bytes);
  reader.seek(bitmap.data_offset);
  // Some writers leave out the last row's padding.
  const size_t size = bitmap.stride() * (height - 1) + (size_t{width} * bitmap.bits + 7) / 8;
  const Bytes expanded = bitmap.has_runs() ? expand_runs(bitmap, reader) : Bytes();
  const ByteView rows = reader.bytes(bitmap.has_runs() ? 0 : size);
  if (!reader.ok()) {
    return fail(kTruncated, "the file ends at byte {}, within its {}x{} BMP image", bytes.size(), width, height);
  }

  Image image;
  if (bitmap.bits > 8) {
    image = unpack_pixels(rows, bitmap.layout, width, height, bitmap.stride());
  } else if (bitmap.has_runs()) {
    image = look_up_pixels(expanded, bitmap.palette, width, height);
  } else {
    image = look_up_pixels(spread_indices(bitmap, rows), bitmap.palette, width, height);
  }
  drop_unused_alpha(image);
  if (!bitmap.top_first) flip_vertically(image);
  return image;
}

}  // namespace granary::image
