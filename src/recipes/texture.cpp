#include "recipes/texture.hpp"

#include <algorithm>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "asset/texture_alpha.hpp"
#include "formats/cooked/file.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/image.hpp"
#include "formats/image/libraries.hpp"

namespace granary::recipes {
namespace {

constexpr uint32_t kMobileSize = 1024;

struct Decoded {
  Diagnostics warnings;
  Result<Texture> texture;
};

// With a complete chain of mips, none above the size that is set.
Result<Texture> load(cook::Context& context, uint32_t default_size) {
  GRANARY_TRY(const Bytes bytes, context.read(context.name()));
  const auto decoded = context.decode_once("image", bytes, [&] {
    Decoded result;
    result.texture = image::read_image(bytes, result.warnings);
    return result;
  });
  append(context.diagnostics(), decoded->warnings, context.name());
  if (!decoded->texture) return Failure(decoded->texture.error());
  const double size = context.setting("max_texture_size").value_or(default_size);
  return limit_size(*decoded->texture, static_cast<uint32_t>(std::clamp<double>(size, 1, kMaxTextureSize)));
}

Result<> cook_desktop(cook::Context& context) {
  GRANARY_TRY(Texture texture, load(context, kMaxTextureSize));
  if (!is_block_format(texture.levels.front().format)) {
    texture = convert_texture(texture, is_opaque(texture) ? PixelFormat::Bc1 : PixelFormat::Bc3);
  }
  context.write(cooked::kSuffix, cooked::write_texture(texture));
  return {};
}

Result<> cook_mobile(cook::Context& context) {
  GRANARY_TRY(const Texture texture, load(context, kMobileSize));
  const PixelFormat format = is_opaque(texture) ? PixelFormat::Etc2Rgb : PixelFormat::Etc2Rgba;
  context.write(cooked::kSuffix, cooked::write_texture(convert_texture(texture, format)));
  return {};
}

Result<> cook_png(cook::Context& context) {
  GRANARY_TRY(const Texture texture, load(context, kMaxTextureSize));
  context.write(".png", image::write_png(texture.levels.front()));
  return {};
}

cook::Recipe texture_recipe(Result<> (*cook)(cook::Context&)) {
  return {.name = "texture",
          .version = 1,
          .libraries = image::library_versions(),
          .claims = image::has_image_extension,
          .cook = cook,
          .settings = {{.key = "max_texture_size", .least = 1, .most = 16384, .whole = true}}};
}

}  // namespace

cook::Recipe desktop_texture_recipe() { return texture_recipe(cook_desktop); }
cook::Recipe mobile_texture_recipe() { return texture_recipe(cook_mobile); }
cook::Recipe png_texture_recipe() { return texture_recipe(cook_png); }

}  // namespace granary::recipes
