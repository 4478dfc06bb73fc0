// DirectDraw Surface files: a header, perhaps a second one from Direct3D 10, then each face with all of its levels.

#include <algorithm>
#include <cassert>
#include <utility>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "formats/image/pixels.hpp"
#include "formats/image/readers.hpp"

namespace granary::image {
namespace {

constexpr uint32_t code(std::string_view letters) {
  return letters[0] | letters[1] << 8 | letters[2] << 16 | letters[3] << 24;
}

struct Header {
  uint32_t magic = code(kDdsSignature);
  uint32_t size = 124;
  uint32_t flags = 0x1007;  // Capabilities, height, width and pixel format are filled in.
  uint32_t height = 0, width = 0, pitch = 0, depth = 0, levels = 0;
  std::array<uint32_t, 11> reserved{};
  uint32_t format_size = 32;
  uint32_t format_flags = 0, four_cc = 0, bits = 0;
  std::array<uint32_t, 4> masks{};
  uint32_t caps = 0x1000;  // A texture.
  uint32_t caps2 = 0;
  std::array<uint32_t, 3> unused{};
};
static_assert(sizeof(Header) == 128);

struct Dx10Header {
  uint32_t format = 0, dimension = 3, flags = 0, layers = 1, alpha_mode = 0;
};

constexpr uint32_t kHasPitch = 0x8, kHasLevels = 0x20000, kHasLinearSize = 0x80000;
constexpr uint32_t kWithAlpha = 0x1, kAlphaOnly = 0x2, kFourCc = 0x4, kPalette = 0x20, kRgb = 0x40, kYuv = 0x200,
                   kLuminance = 0x20000, kBumpMap = 0xc0000;
constexpr uint32_t kCapsComplex = 0x8, kCapsLevels = 0x400000;
constexpr uint32_t kCube = 0x200, kAllFaces = 0xfc00, kVolume = 0x200000;
constexpr uint32_t kDx10Volume = 4, kDx10Cube = 0x4;

// A format that a header names by a code. Block formats are listed before their aliases, for the writer.
struct KnownFormat {
  std::string_view name;
  uint32_t four_cc = 0;
  std::array<uint8_t, 3> dxgi{};  // Plain, then sRGB and typeless, which are all read alike.
  PixelFormat format = PixelFormat::Rgba8;
  bool is_signed = false;
  PixelLayout layout;  // Of Rgba8 formats. With no masks, the format is known only to be refused by name.
};

constexpr KnownFormat plain(std::string_view name, uint32_t four_cc, std::array<uint8_t, 3> dxgi,
                            PixelLayout layout = {}) {
  return {.name = name, .four_cc = four_cc, .dxgi = dxgi, .layout = layout};
}

constexpr std::array kKnownFormats{
    KnownFormat{"DXT1", code("DXT1"), {71, 72, 70}, PixelFormat::Bc1},
    KnownFormat{"DXT3", code("DXT3"), {74, 75, 73}, PixelFormat::Bc2},
    KnownFormat{"DXT5", code("DXT5"), {77, 78, 76}, PixelFormat::Bc3},
    KnownFormat{"BC4", code("BC4U"), {80, 79}, PixelFormat::Bc4},
    KnownFormat{"BC5", code("BC5U"), {83, 82}, PixelFormat::Bc5},
    KnownFormat{"BC6H", 0, {95, 94}, PixelFormat::Bc6h},
    KnownFormat{"BC7", 0, {98, 99, 97}, PixelFormat::Bc7},
    KnownFormat{"DXT2", code("DXT2"), {}, PixelFormat::Bc2},
    KnownFormat{"DXT4", code("DXT4"), {}, PixelFormat::Bc3},
    KnownFormat{"BC4", code("ATI1"), {}, PixelFormat::Bc4},
    KnownFormat{"BC5", code("ATI2"), {}, PixelFormat::Bc5},
    KnownFormat{"BC4 signed", code("BC4S"), {81}, PixelFormat::Bc4, true},
    KnownFormat{"BC5 signed", code("BC5S"), {84}, PixelFormat::Bc5, true},
    KnownFormat{"BC6H signed", 0, {96}, PixelFormat::Bc6h, true},
    plain("R8G8B8A8", 0, {28, 29, 27}, kRgba),
    plain("B8G8R8A8", 0, {87, 91, 90}, kBgra),
    plain("B8G8R8X8", 0, {88, 93, 92}, {4, kBgr.masks}),
    plain("R10G10B10A2", 0, {24, 23}, {4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}),
    plain("R16G16B16A16", 36, {11}, {8, {0xffff, 0xffff0000, 0xffff00000000, 0xffff000000000000}}),
    plain("R16G16", 0, {35}, {4, {0xffff, 0xffff0000}}),
    plain("R8G8", 0, {49, 48}, {2, {0xff, 0xff00}}),
    plain("R16", 0, {56}, {2, {0xffff, 0xffff, 0xffff}}),
    plain("R8", 0, {61, 60}, kGrey),
    plain("A8", 0, {65}, {1, {0, 0, 0, 0xff}}),
    plain("B5G6R5", 0, {85}, {2, {0xf800, 0x7e0, 0x1f}}),
    plain("B5G5R5A1", 0, {86}, kBgra5551),
    plain("B4G4R4A4", 0, {115}, {2, {0xf00, 0xf0, 0xf, 0xf000}}),
    plain("R16F (16-bit float)", 111, {54}),
    plain("G16R16F (16-bit float)", 112, {34}),
    plain("A16B16G16R16F (16-bit float)", 113, {10}),
    plain("R32F (32-bit float)", 114, {41}),
    plain("G32R32F (32-bit float)", 115, {16}),
    plain("A32B32G32R32F (32-bit float)", 116, {2}),
    plain("R11G11B10F (float)", 0, {26}),
    plain("R9G9B9E5 (float)", 0, {67}),
};

// A file's headers, understood.
struct Surface {
  Description description{.container = "DDS"};
  KnownFormat format;
  Image palette;           // Empty unless the pixels are indices.
  uint32_t top_pitch = 0;  // What the header says of the top level's rows; 0 if nothing.
  bool promises_levels = false;
  uint64_t undeclared_alpha = 0;  // A mask that the flags do not back.
  std::string_view left_out;      // What of the file is not read.
  size_t data_offset = 0;
};

// Direct3D's name for a layout lists its channels from the highest bits down: "A1R5G5B5".
std::string layout_name(const PixelLayout& layout) {
  const bool grey = layout.masks[0] == layout.masks[1];
  std::string name;
  for (uint32_t bit = layout.bytes * 8; bit > 0;) {
    const auto channel_at = [&](uint32_t at) {
      return std::ranges::find_if(layout.masks, [at](uint64_t mask) { return mask >> at & 1; }) - layout.masks.begin();
    };
    const auto channel = channel_at(bit - 1);
    const uint32_t top = bit;
    while (bit > 0 && channel_at(bit - 1) == channel) --bit;
    name += (grey ? "LLLAX" : "RGBAX")[channel] + std::to_string(top - bit);
  }
  return name;
}

uint32_t colour_bits(const Header& header) { return header.masks[0] | header.masks[1] | header.masks[2]; }

Result<PixelLayout> masked_layout(const Header& header) {
  if (header.format_flags & kYuv) return fail(kUnsupported, "YUV pixels in a DDS file are not read");
  if (header.format_flags & kBumpMap) return fail(kUnsupported, "signed bump map pixels in a DDS file are not read");
  if (header.bits == 0 || header.bits > 32 || header.bits % 8 != 0) {
    return fail(kCorrupt, "the DDS header gives {} bits a pixel", header.bits);
  }
  const uint64_t all = (uint64_t{1} << header.bits) - 1;
  PixelLayout layout{.bytes = header.bits / 8};
  for (int c = 0; c < 4; ++c) layout.masks[c] = header.masks[c] & all;
  if (!(header.format_flags & (kWithAlpha | kAlphaOnly)) && colour_bits(header) != 0) layout.masks[3] = 0;
  if (header.format_flags & kAlphaOnly && layout.masks == PixelLayout().masks) layout.masks[3] = all;
  // D3DX, which wrote nearly all files of 10-bit colour, puts the masks of red and blue in each other's place.
  if ((layout.masks[0] | layout.masks[2]) == 0x3ff003ff && layout.masks[1] == 0xffc00) {
    std::swap(layout.masks[0], layout.masks[2]);
  }
  const bool has_three_colours = layout.masks[0] != 0 && layout.masks[1] != 0 && layout.masks[0] != layout.masks[1];
  if (header.format_flags & kLuminance && !has_three_colours) {
    // Some writers leave a mask that lies outside the pixel.
    layout.masks[0] = layout.masks[0] != 0 ? layout.masks[0] : all & ~layout.masks[3];
    layout.masks[1] = layout.masks[2] = layout.masks[0];
  } else if (layout.masks[1] == 0 && layout.masks[2] == 0) {
    layout.masks[1] = layout.masks[2] = layout.masks[0];
  }
  if (layout.masks == PixelLayout().masks) return fail(kCorrupt, "the DDS header gives no format and no channel masks");
  return layout;
}

Result<KnownFormat> coded_format(const Header& header, const Dx10Header& dx10) {
  const bool is_dx10 = header.four_cc == code("DX10");
  const auto found = std::ranges::find_if(kKnownFormats, [&](const KnownFormat& known) {
    return is_dx10 ? dx10.format != 0 && std::ranges::count(known.dxgi, dx10.format) > 0
                   : known.four_cc == header.four_cc;
  });
  if (found == kKnownFormats.end()) {
    if (is_dx10) return fail(kUnsupported, "the DDS pixel format DXGI {} is not read", dx10.format);
    const std::string_view letters = as_text(memory_of(std::span(&header.four_cc, 1)));
    if (std::ranges::all_of(letters, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
      return fail(kUnsupported, "the DDS pixel format {} is not read", letters);
    }
    return fail(kUnsupported, "the DDS pixel format Direct3D {} is not read", header.four_cc);
  }
  if (!is_block_format(found->format) && found->layout.masks == PixelLayout().masks) {
    return fail(kUnsupported, "the DDS pixel format {} is not read", found->name);
  }
  return *found;
}

void find_shape(const Header& header, const Dx10Header& dx10, Surface& surface) {
  Description& description = surface.description;
  description.width = header.width;
  description.height = header.height;
  description.levels = std::clamp(header.levels, 1u, full_level_count(header.width, header.height));
  surface.promises_levels = header.flags & kHasLevels || header.caps & kCapsLevels;
  surface.top_pitch = header.flags & kHasPitch ? header.pitch : 0;
  if ((header.caps2 & kVolume || dx10.dimension == kDx10Volume) && header.depth > 1) {
    description.levels = 1;
    surface.left_out = "this is a volume texture; only its first slice is read";
  } else if (dx10.flags & kDx10Cube || (header.caps2 & kCube && (header.caps2 & kAllFaces) == kAllFaces)) {
    description.faces = 6;
  } else if (header.caps2 & kCube) {
    surface.left_out = "this cube map lacks some of its faces; only its first is read";
  }
  if (dx10.layers > 1) surface.left_out = "this is an array of textures; only its first is read";
}

// `header` stands in for the file's first.
Result<Surface> read_surface(const Header& header, ByteView bytes) {
  constexpr uint32_t kPaletteSize = 256;
  ByteReader reader(bytes);
  reader.skip(sizeof header);
  const bool is_coded = header.format_flags & kFourCc && header.four_cc != 0;
  const auto dx10 = is_coded && header.four_cc == code("DX10") ? reader.read<Dx10Header>() : Dx10Header();
  const ByteView palette = reader.bytes(!is_coded && header.format_flags & kPalette ? kPaletteSize * 4 : 0);
  if (!reader.ok()) return fail(kTruncated, "the file ends at byte {}, within its DDS header", bytes.size());
  GRANARY_CHECK(check_size("DDS", header.width, header.height));

  Surface surface{.data_offset = reader.offset()};
  find_shape(header, dx10, surface);
  if (is_coded) {
    GRANARY_TRY(surface.format, coded_format(header, dx10));
  } else if (!palette.empty()) {
    if (header.bits != 8) return fail(kUnsupported, "DDS palettes with {} bits a pixel are not read", header.bits);
    surface.format = plain("P8", 0, {}, kGrey);
    surface.palette = unpack_pixels(palette, kRgba, kPaletteSize, 1, 0);
    drop_unused_alpha(surface.palette);
  } else {
    GRANARY_TRY(surface.format.layout, masked_layout(header));
    const bool is_spare = (header.masks[3] & colour_bits(header)) == 0 &&
                          std::cmp_less_equal(std::bit_width(header.masks[3]), header.bits);
    if (is_spare && surface.format.layout.masks[3] == 0) surface.undeclared_alpha = header.masks[3];
  }
  const KnownFormat& format = surface.format;
  surface.description.encoding = format.name.empty() ? layout_name(format.layout) : std::string(format.name);
  return surface;
}

// Rows have no padding, but a few old writers padded them to four bytes and said so in the pitch.
size_t row_stride(const Surface& surface, uint32_t width) {
  const size_t pixel = surface.format.layout.bytes, top_row = surface.description.width * pixel;
  const bool padded = surface.top_pitch > top_row && surface.top_pitch == round_up(top_row, 4);
  return padded && surface.palette.data.empty() ? round_up(width * pixel, 4) : width * pixel;
}

uint64_t level_size(const Surface& surface, uint32_t width, uint32_t height) {
  const PixelFormat format = surface.format.format;
  return is_block_format(format) ? image_size(format, width, height) : row_stride(surface, width) * height;
}

// Whether the file ends just where the surface's last level does, or its first.
bool fills_file(const Surface& surface, size_t file_size) {
  const Description& description = surface.description;
  uint64_t face = 0;
  for (uint32_t level = 0; level < description.levels; ++level) {
    face += level_size(surface, std::max(description.width >> level, 1u), std::max(description.height >> level, 1u));
    const bool may_end = level == 0 || level + 1 == description.levels;
    if (may_end && surface.data_offset + face * description.faces == file_size) return true;
  }
  return false;
}

// The header as one of masks, for each size of pixel that something in it speaks for. The likeliest is first.
std::vector<Header> masked_readings(Header header) {
  header.format_flags &= ~kFourCc;
  const auto masked = static_cast<uint32_t>(round_up(std::bit_width(colour_bits(header) | header.masks[3]), 8));
  const bool has_size = header.bits != 0 && header.bits <= 32 && header.bits % 8 == 0;
  std::vector<Header> readings;
  if (has_size || masked == 0) readings.push_back(header);
  for (uint32_t bits = masked; bits != 0 && bits <= 32; bits += 8) {
    const bool has_that_pitch = header.flags & kHasPitch && header.pitch == uint64_t{header.width} * bits / 8;
    if (!has_size || masked > header.bits || has_that_pitch) readings.emplace_back(header).bits = bits;
  }
  return readings;
}

// What a header may mean if its flags, code, masks and size of pixel disagree. The likeliest is first.
std::vector<Header> readings_of(const Header& header) {
  std::vector<Header> readings = masked_readings(header);
  if (header.four_cc == 0) return readings;
  Header coded = header;
  coded.format_flags |= kFourCc;
  const bool has_masks = header.format_flags & (kRgb | kLuminance | kAlphaOnly) && masked_layout(readings[0]);
  const bool is_likelier = header.format_flags & kFourCc || !(has_masks || header.format_flags & kPalette);
  readings.insert(is_likelier ? readings.begin() : readings.end(), coded);
  return readings;
}

// The size of the data chooses among the readings.
Result<Surface> read_headers(ByteView bytes) {
  const std::vector<Header> readings = readings_of(ByteReader(bytes).read<Header>());
  for (const Header& reading : readings) {
    Result<Surface> surface = read_surface(reading, bytes);
    if (surface && fills_file(*surface, bytes.size())) return surface;
  }
  return read_surface(readings.front(), bytes);
}

// An alpha mask that the flags do not back counts, unless the top level's alpha is 0 throughout.
void weigh_undeclared_alpha(Surface& surface, ByteView data) {
  const uint32_t width = surface.description.width, height = surface.description.height;
  if (surface.undeclared_alpha == 0 || level_size(surface, width, height) > data.size()) return;
  PixelLayout layout = surface.format.layout;
  layout.masks[3] = surface.undeclared_alpha;
  Image top = unpack_pixels(data, layout, width, height, row_stride(surface, width));
  drop_unused_alpha(top);
  if (has_alpha(top)) surface.format.layout = layout;
}

Image read_level(const Surface& surface, ByteView bytes, uint32_t width, uint32_t height) {
  if (is_block_format(surface.format.format)) {
    Image image{surface.format.format, width, height, to_bytes(bytes)};
    if (surface.format.is_signed) return decode_signed_image(image);
    return image;
  }
  if (!surface.palette.data.empty()) return look_up_pixels(bytes, surface.palette, width, height);
  return unpack_pixels(bytes, surface.format.layout, width, height, row_stride(surface, width));
}

// As many of a face's levels as the file holds.
std::vector<Image> read_face(const Surface& surface, ByteReader& reader) {
  std::vector<Image> levels;
  for (uint32_t level = 0; level < surface.description.levels; ++level) {
    const uint32_t width = std::max(surface.description.width >> level, 1u);
    const uint32_t height = std::max(surface.description.height >> level, 1u);
    const ByteView bytes = reader.bytes(level_size(surface, width, height));
    if (!reader.ok()) break;
    levels.push_back(read_level(surface, bytes, width, height));
  }
  return levels;
}

}  // namespace

Result<Description> describe_dds(ByteView bytes) {
  GRANARY_TRY(Surface surface, read_headers(bytes));
  return std::move(surface.description);
}

Result<Texture> read_dds(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(Surface surface, read_headers(bytes));
  const Description& description = surface.description;
  ByteReader reader(bytes);
  reader.seek(surface.data_offset);
  if (level_size(surface, description.width, description.height) > reader.remaining()) surface.top_pitch = 0;
  weigh_undeclared_alpha(surface, bytes.subspan(surface.data_offset));

  Texture texture{.levels = read_face(surface, reader)};
  if (texture.levels.empty()) {
    return fail(kTruncated, "the file ends at byte {}, but its {}x{} {} image ends at byte {}", bytes.size(),
                description.width, description.height, description.encoding,
                surface.data_offset + level_size(surface, description.width, description.height));
  }
  for (uint32_t face = 1; face < description.faces; ++face) {
    texture.other_faces.push_back(read_face(surface, reader));
    if (!reader.ok()) return fail(kTruncated, "the file ends at byte {}, before its six faces do", bytes.size());
  }
  if (!reader.ok() && surface.promises_levels) {
    warnings.push_back(warning(kMissingLevels, "the file ends at byte {}, after {} of its {} mip levels", bytes.size(),
                               texture.levels.size(), description.levels));
  }
  if (!surface.left_out.empty()) warnings.push_back(warning(kPartlyRead, "{}", surface.left_out));
  return texture;
}

Bytes write_dds(const Texture& texture) {
  const Image& top = texture.levels.front();
  const auto known = std::ranges::find(kKnownFormats, top.format, &KnownFormat::format);
  if (known == kKnownFormats.end()) return write_dds(convert_texture(texture, PixelFormat::Rgba8));

  Header header{.height = top.height, .width = top.width, .levels = static_cast<uint32_t>(texture.levels.size())};
  if (is_block_format(top.format)) {
    header.flags |= kHasLinearSize;
    header.pitch = top.data.size();
    header.format_flags = kFourCc;
    header.four_cc = known->four_cc != 0 ? known->four_cc : code("DX10");
  } else {
    header.flags |= kHasPitch;
    header.pitch = top.width * 4;
    header.format_flags = kRgb | kWithAlpha;
    header.bits = 32;
    std::ranges::copy(kRgba.masks, header.masks.begin());
  }
  if (header.levels > 1) {
    header.flags |= kHasLevels;
    header.caps |= kCapsComplex | kCapsLevels;
  }
  const bool is_cube = !texture.other_faces.empty();
  if (is_cube) {
    header.caps |= kCapsComplex;
    header.caps2 = kCube | kAllFaces;
  }

  ByteWriter writer;
  writer.write(header);
  if (header.four_cc == code("DX10")) {
    writer.write(Dx10Header{.format = known->dxgi[0], .flags = is_cube ? kDx10Cube : 0});
  }
  for (const Image& level : texture.levels) writer.bytes(level.data);
  for (const std::vector<Image>& face : texture.other_faces) {
    assert(face.size() == texture.levels.size());
    for (const Image& level : face) writer.bytes(level.data);
  }
  return writer.take();
}

}  // namespace granary::image
