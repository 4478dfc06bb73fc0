// Truevision TGA: true colour, grey or palette; plain or run-length encoded; starting at any corner.

#include <algorithm>

#include "asset/block_codec.hpp"
#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "formats/image/game_texture.hpp"
#include "formats/image/pixels.hpp"
#include "formats/image/readers.hpp"

namespace granary::image {
namespace {

#pragma pack(push, 1)
struct TgaHeader {
  uint8_t id_length = 0, has_palette = 0, type = 0;
  uint16_t palette_first = 0, palette_size = 0;
  uint8_t palette_bits = 0;
  uint16_t left = 0, top = 0, width = 0, height = 0;
  uint8_t bits = 0, descriptor = 0;
};
#pragma pack(pop)
static_assert(sizeof(TgaHeader) == 18);

constexpr int kIndexed = 1, kTrueColour = 2, kGreyScale = 3, kRunLength = 8;
constexpr int kAlphaBits = 0x0f, kRightToLeft = 0x10, kTopToBottom = 0x20;
constexpr uint64_t kLongestRun = 128;

int kind_of(const TgaHeader& header) { return header.type & ~kRunLength; }
bool is_colour_depth(int bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

PixelLayout colour_layout(int bits, const TgaHeader& header) {
  if (bits > 16) return bits == 24 ? kBgr : kBgra;
  return bits == 16 && (header.descriptor & kAlphaBits) != 0 ? kBgra5551 : kBgr555;
}

// Version 2 ends in a footer, which may lead to an extension area. That has the last word on the alpha channel.
bool disowns_alpha(ByteView bytes) {
  constexpr std::string_view kSignature("TRUEVISION-XFILE.\0", 18);
  constexpr size_t kFooterSize = 26;
  constexpr size_t kExtensionSize = 495;  // Its last byte says what the alpha channel holds.
  constexpr uint8_t kNoAlpha = 0, kAlphaToIgnore = 1;
  if (bytes.size() < kFooterSize || !as_text(bytes).ends_with(kSignature)) return false;
  const size_t footer = bytes.size() - kFooterSize;
  const auto extension = load<uint32_t>(&bytes[footer]);
  if (extension < sizeof(TgaHeader) || !fits(extension, kExtensionSize, footer)) return false;
  if (load<uint16_t>(&bytes[extension]) < kExtensionSize) return false;
  const uint8_t meaning = bytes[extension + kExtensionSize - 1];
  return meaning == kNoAlpha || meaning == kAlphaToIgnore;
}

// Runs may cross rows. Empty if the file ends first.
Bytes expand_runs(ByteReader& reader, size_t pixels, size_t pixel_size) {
  Bytes expanded(pixels * pixel_size);
  for (size_t done = 0; done < pixels;) {
    const auto packet = reader.read<uint8_t>();
    const size_t count = std::min<size_t>((packet & 127) + 1, pixels - done), repeats = packet & 128 ? count : 1;
    const ByteView run = reader.bytes(count / repeats * pixel_size);
    if (!reader.ok()) return {};
    for (size_t i = 0; i < repeats; ++i) std::ranges::copy(run, &expanded[(done + i) * pixel_size]);
    done += count;
  }
  return expanded;
}

Image to_colours(const TgaHeader& header, ByteView pixels, ByteView stored_palette) {
  if (kind_of(header) == kIndexed) {
    Image palette =
        unpack_pixels(stored_palette, colour_layout(header.palette_bits, header), header.palette_size, 1, 0);
    palette.data.insert(palette.data.begin(), size_t{header.palette_first} * 4, 0);
    return look_up_pixels(pixels, palette, header.width, header.height);
  }
  const PixelLayout grey_layout = header.bits == 8 ? kGrey : kGreyAlpha;
  const PixelLayout layout = kind_of(header) == kTrueColour ? colour_layout(header.bits, header) : grey_layout;
  return unpack_pixels(pixels, layout, header.width, header.height, size_t{header.width} * layout.bytes);
}

Bytes write_pixels(const Image& pixels, bool with_alpha) {
  ByteWriter writer;
  writer.write(TgaHeader{.type = kTrueColour,
                         .width = static_cast<uint16_t>(pixels.width),
                         .height = static_cast<uint16_t>(pixels.height),
                         .bits = static_cast<uint8_t>(with_alpha ? 32 : 24),
                         .descriptor = static_cast<uint8_t>(kTopToBottom | (with_alpha ? 8 : 0))});
  for (size_t i = 0; i < pixels.data.size(); i += 4) {
    const std::array bgra{pixels.data[i + 2], pixels.data[i + 1], pixels.data[i], pixels.data[i + 3]};
    writer.bytes(ByteView(bgra).first(with_alpha ? 4 : 3));
  }
  return writer.take();
}

}  // namespace

bool looks_like_tga(ByteView bytes) {
  const auto header = ByteReader(bytes).read<TgaHeader>();
  if (header.has_palette > 1 || (header.has_palette && !is_colour_depth(header.palette_bits))) return false;
  switch (kind_of(header)) {
    case kIndexed: return header.has_palette && header.bits == 8;
    case kTrueColour: return is_colour_depth(header.bits);
    case kGreyScale: return header.bits == 8 || header.bits == 16;
    default: return false;
  }
}

Result<Description> describe_tga(ByteView bytes) {
  const auto header = ByteReader(bytes).read<TgaHeader>();
  GRANARY_CHECK(check_size("TGA", header.width, header.height));
  std::string encoding = std::to_string(header.bits) + "-bit";
  if (kind_of(header) == kIndexed) encoding += " palette";
  if (kind_of(header) == kGreyScale) encoding += " grey";
  if (header.type & kRunLength) encoding += " RLE";
  return Description{"TGA", encoding, header.width, header.height};
}

Result<Image> read_tga(ByteView bytes) {
  GRANARY_TRY(const Description description, describe_tga(bytes));
  GRANARY_CHECK(check_plausible(description, bytes.size(), kLongestRun / 2));
  ByteReader reader(bytes);
  const auto header = reader.read<TgaHeader>();
  reader.skip(header.id_length);
  const ByteView palette = reader.bytes(header.has_palette ? header.palette_size * ((header.palette_bits + 7) / 8) : 0);

  const size_t count = size_t{header.width} * header.height, pixel_size = (header.bits + 7) / 8;
  const bool has_runs = (header.type & kRunLength) != 0;
  const Bytes expanded = has_runs ? expand_runs(reader, count, pixel_size) : Bytes();
  const ByteView pixels = has_runs ? ByteView(expanded) : reader.bytes(count * pixel_size);
  if (!reader.ok()) {
    return fail(kTruncated, "the file ends at byte {}, within its {}x{} TGA image", bytes.size(), description.width,
                description.height);
  }

  Image image = to_colours(header, pixels, palette);
  if (disowns_alpha(bytes)) make_opaque(image);
  if ((header.descriptor & kAlphaBits) <= 1) drop_unused_alpha(image);
  if (!(header.descriptor & kTopToBottom)) flip_vertically(image);
  if (header.descriptor & kRightToLeft) flip_horizontally(image);
  return image;
}

Bytes write_tga(const Image& image) {
  const Image pixels = decode_image(image);
  return write_pixels(pixels, has_alpha(pixels));
}

Bytes write_game_tga(const Image& image) { return write_pixels(decode_image(image), true); }

}  // namespace granary::image
