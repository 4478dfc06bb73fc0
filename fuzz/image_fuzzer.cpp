// DDS, TGA, BMP, PNG and JPEG, with the block codecs behind them.
// Seeds: *.dds *.tga *.bmp *.png *.jpg

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "formats/image/image.hpp"
#include "support/fuzz.hpp"

namespace granary {
namespace {

// Small images show all that large ones would, and far sooner.
constexpr uint64_t kMaxTexelsToDecode = 64 * 64, kMaxTexelsToEncode = 16 * 16;

void check_chain(const std::vector<Image>& levels, const image::Description& description) {
  fuzz::require(!levels.empty() && levels.size() <= description.levels);
  for (size_t i = 0; i < levels.size(); ++i) {
    const Image& level = levels[i];
    fuzz::require(level.width == std::max(description.width >> i, 1u));
    fuzz::require(level.height == std::max(description.height >> i, 1u));
    fuzz::require(level.data.size() == image_size(levels[0].format, level.width, level.height));
  }
}

void exercise(ByteView bytes) {
  const Result<image::Description> description = image::describe_image(bytes);
  if (!description) return;
  const uint64_t texels = uint64_t{description->width} * description->height;
  if (texels > kMaxTexelsToDecode * 256 && texels <= bytes.size() * 8256) return;  // Honestly large, perhaps.
  Diagnostics warnings;
  const Result<Texture> texture = image::read_image(bytes, warnings);
  if (!texture) return;
  check_chain(texture->levels, *description);
  for (const std::vector<Image>& face : texture->other_faces) check_chain(face, *description);
  if (texels > kMaxTexelsToDecode) return;

  fuzz::require(complete_mips(*texture).levels.size() == full_level_count(description->width, description->height));
  const Image pixels = decode_image(texture->levels[0]);
  if (texels > kMaxTexelsToEncode) return;
  const auto format = static_cast<PixelFormat>(bytes.back() % (static_cast<int>(PixelFormat::Etc2Rgba) + 1));
  fuzz::require(decode_image(encode_image(pixels, format)).data.size() == pixels.data.size());
  fuzz::require(image::read_image(image::write_png(pixels), warnings).value().levels[0] == pixels);
}

}  // namespace
}  // namespace granary

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  exercise({data, size});
  // No image file holds ETC2, but cooked files do.
  if (size >= 16) decode_image({PixelFormat::Etc2Rgba, 3, 3, Bytes(data + size - 16, data + size)});
  return 0;
}
