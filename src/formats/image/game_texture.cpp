#include "formats/image/game_texture.hpp"

#include <algorithm>
#include <bit>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "asset/texture_alpha.hpp"
#include "formats/image/codes.hpp"
#include "formats/image/image.hpp"
#include "formats/image/pixels.hpp"

namespace granary::image {
namespace {

uint32_t nearest_game_size(uint32_t size) {
  const uint32_t below = std::bit_floor(size);
  const uint32_t nearest = size - below < below / 2 || size == below ? below : 2 * below;
  return std::clamp(nearest, kMinGameTextureSize, kMaxGameTextureSize);
}

// Keeps the texture's own levels from that size on, if one of them has it.
Texture resized(Texture texture, uint32_t width, uint32_t height) {
  const auto fits = [&](const Image& level) { return level.width == width && level.height == height; };
  const auto first = std::ranges::find_if(texture.levels, fits);
  if (first == texture.levels.end()) return {.levels = {resize_image(texture.levels.front(), width, height)}};
  texture.levels.erase(texture.levels.begin(), first);
  return texture;
}

Texture without_alpha(const Texture& texture) {
  Texture opaque = convert_texture(texture, PixelFormat::Rgba8);
  for (Image& level : opaque.levels) make_opaque(level);
  return opaque;
}

}  // namespace

Bytes write_game_dds(const Texture& texture, bool keep_alpha, Diagnostics& warnings) {
  const Image& top = texture.levels.front();
  const uint32_t width = nearest_game_size(top.width);
  const uint32_t height = nearest_game_size(top.height);
  if (width != top.width || height != top.height) {
    warnings.push_back(warning(kResizedForGame, "the picture has {}x{} pixels, and becomes {}x{}", top.width,
                               top.height, width, height));
  }
  if (!texture.other_faces.empty())
    warnings.push_back(warning(kOneFaceForGame, "only the first of its six faces is kept"));
  Texture result = resized({.levels = texture.levels}, width, height);

  const PixelFormat own = result.levels.front().format;
  const bool is_dxt = own == PixelFormat::Bc1 || own == PixelFormat::Bc2 || own == PixelFormat::Bc3;
  const bool opaque = is_opaque(result);
  const bool keeps_format = is_dxt && (opaque ? own == PixelFormat::Bc1 : keep_alpha);
  if (keeps_format) return write_dds(complete_mips(std::move(result)));
  if (keep_alpha && !opaque) {
    return write_dds(convert_texture(complete_mips(convert_texture(result, PixelFormat::Rgba8)), PixelFormat::Bc3));
  }
  return write_dds(convert_texture(complete_mips(without_alpha(result)), PixelFormat::Bc1));
}

}  // namespace granary::image
