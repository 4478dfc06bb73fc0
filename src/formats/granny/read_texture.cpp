#include <array>

#include "formats/granny/codes.hpp"
#include "formats/granny/parts.hpp"

namespace granary::granny {
namespace {

enum class Encoding : int32_t { Raw = 1, S3tc = 2, Bink = 3 };

// Where each of red, green, blue and alpha lies in a little-endian pixel.
struct PixelLayout {
  uint32_t bytes = 0;
  std::vector<uint32_t> shifts;
  std::vector<uint32_t> bits;

  bool is_valid() const {
    if (bytes < 1 || bytes > 8 || shifts.size() != 4 || bits.size() != 4) return false;
    for (size_t i = 0; i < 4; ++i) {
      if (bits[i] != 0 && (bits[i] > 32 || !fits(shifts[i], bits[i], 8 * bytes))) return false;
    }
    return true;
  }

  uint8_t channel(uint64_t pixel, size_t index) const {
    if (bits[index] == 0) return index == 3 ? 255 : 0;
    const uint64_t full = (uint64_t{1} << bits[index]) - 1;
    return ((pixel >> shifts[index] & full) * 255 + full / 2) / full;
  }
};

ByteView pixels_of(const Object& level) {
  const Column column = level.numbers(level.find("Pixels") ? "Pixels" : "PixelBytes");
  return column.stride == 1 ? ByteView(column.first, column.rows) : ByteView();
}

// Each of these fills `image.data`, or gives false if the level is too short.
bool read_raw_level(const Object& level, const PixelLayout& layout, Image& image) {
  const ByteView pixels = pixels_of(level);
  const uint64_t row_size = uint64_t{image.width} * layout.bytes;
  const uint64_t stride = std::max<uint64_t>(static_cast<uint32_t>(level.integer("Stride")), row_size);
  if (!fits(stride * (image.height - 1), row_size, pixels.size())) return false;
  image.data.resize(image_size(image.format, image.width, image.height));
  uint8_t* out = image.data.data();
  for (size_t y = 0; y < image.height; ++y) {
    for (size_t x = 0; x < image.width; ++x) {
      uint64_t pixel = 0;
      std::memcpy(&pixel, &pixels[y * stride + x * layout.bytes], layout.bytes);
      for (size_t i = 0; i < 4; ++i) *out++ = layout.channel(pixel, i);
    }
  }
  return true;
}

bool read_block_level(const Object& level, Image& image) {
  const ByteView pixels = pixels_of(level);
  const uint64_t size = image_size(image.format, image.width, image.height);
  if (pixels.size() < size) return false;
  image.data = to_bytes(pixels.first(size));
  return true;
}

Result<PixelFormat> format_of(const Object& source, const PixelLayout& layout) {
  constexpr std::array kBlockFormats{PixelFormat::Bc1, PixelFormat::Bc1, PixelFormat::Bc2, PixelFormat::Bc3};
  const auto sub_format = static_cast<uint32_t>(source.integer("SubFormat"));
  switch (Encoding{source.integer("Encoding")}) {
    case Encoding::Raw:
      if (layout.is_valid()) return PixelFormat::Rgba8;
      return fail(kEmbeddedTexture, "its pixel layout makes no sense");
    case Encoding::S3tc:
      if (sub_format < kBlockFormats.size()) return kBlockFormats[sub_format];
      return fail(kEmbeddedTexture, "there is no S3TC format {}", sub_format);
    case Encoding::Bink: return fail(kEmbeddedTexture, "Bink compression is not supported");
  }
  return fail(kEmbeddedTexture, "encoding {} is not supported", source.integer("Encoding"));
}

// The first face, with as many of its levels as are whole.
Result<Texture> read_image(Tree& tree, const Object& source, const Array& levels) {
  const Object stored_layout = source.object("Layout");
  const PixelLayout layout{static_cast<uint32_t>(stored_layout.integer("BytesPerPixel")),
                           stored_layout.unsigneds("ShiftForComponent"), stored_layout.unsigneds("BitsForComponent")};
  GRANARY_TRY(const PixelFormat format, format_of(source, layout));
  const auto width = static_cast<uint32_t>(source.integer("Width"));
  const auto height = static_cast<uint32_t>(source.integer("Height"));
  if (width == 0 || height == 0 || width > kMaxTextureSize || height > kMaxTextureSize) {
    return fail(kEmbeddedTexture, "its size, {}x{}, is not from 1 to {}", width, height, kMaxTextureSize);
  }

  Texture texture;
  for (size_t i = 0; i < levels.size() && (width | height) >> i != 0; ++i) {
    const Object level = levels[i];
    Image image{format, std::max(width >> i, 1U), std::max(height >> i, 1U), {}};
    if (!tree.spend(std::min<uint64_t>(image_size(format, image.width, image.height), 4 * pixels_of(level).size()))) {
      break;
    }
    const bool is_whole =
        is_block_format(format) ? read_block_level(level, image) : read_raw_level(level, layout, image);
    if (!is_whole) break;
    texture.levels.push_back(std::move(image));
  }
  if (texture.levels.empty()) return fail(kEmbeddedTexture, "it has too few bytes for {}x{} pixels", width, height);
  return texture;
}

}  // namespace

SourceTexture read_texture(Tree& tree, const Object& source) {
  SourceTexture texture{.path = source.text("FromFileName")};
  const Array images = source.array("Images");
  const Array levels = images.size() == 0 ? Array() : images[0].array("MIPLevels");
  // Exporters embed a single pixel in place of a picture that they could not load.
  const bool is_placeholder = !texture.path.empty() && source.integer("Width") == 1 && source.integer("Height") == 1;
  if (levels.size() == 0 || is_placeholder) return texture;
  if (auto image = read_image(tree, source, levels)) {
    texture.image = std::make_shared<const Texture>(std::move(*image));
  } else {
    texture.problem =
        warning(kEmbeddedTexture, "the embedded texture '{}' is skipped: {}", texture.path, image.error().message);
  }
  return texture;
}

}  // namespace granary::granny
