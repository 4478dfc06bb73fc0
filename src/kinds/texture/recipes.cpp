#include "kinds/texture/recipes.hpp"

#include <algorithm>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "asset/texture_alpha.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/image.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/cooking.hpp"
#include "kinds/texture/load.hpp"

namespace granary::kinds {
namespace {

// Published, with no bytes, by a texture that is black.
constexpr std::string_view kBlackPart = "black";
// Likewise by a PNG with alpha, so that painting a texture cooks no model again.
constexpr std::string_view kAlphaPart = "alpha";

// Icons and the interface are seen pixel for pixel, and block compression ruins their edges.
bool is_lossless(cook::Context& context) {
  if (const std::optional<double> chosen = context.setting(kLossless.key)) return *chosen != 0;
  const std::string path = '/' + context.name();
  return path.contains("/icon/") || path.contains("/ui/");
}

void write_pngs(cook::Context& context, const Texture& texture) {
  using gltf::Channels;
  context.write(png_suffix(Channels::All), gltf::to_png(texture, Channels::All));
  if (is_opaque(texture)) return;
  context.publish(kAlphaPart, {});
  for (const Channels part : {Channels::Colour, Channels::Gloss})
    context.write(png_suffix(part), gltf::to_png(texture, part));
}

Result<> cook_texture(cook::Context& context, const Target& target) {
  GRANARY_TRY(const SharedTexture source, decode_source(context, "image", image::read_image));
  if (is_black(*source)) context.publish(kBlackPart, {});
  const Texture texture = fit_texture(context, target, *source);
  if (target.format == OutputFormat::Gltf) {
    write_pngs(context, texture);
  } else {
    context.write(cooked::kSuffix, cooked::write_texture(texture));
  }
  return {};
}

}  // namespace

std::vector<cook::Recipe> texture_recipes(const Target& target) {
  return {{.name = "texture",
           .version = 5,
           .libraries = image::library_versions(),
           .claims = is_texture_name,
           .cook = [target](cook::Context& context) { return cook_texture(context, target); },
           .settings = {kMaxSize, kLossless}}};
}

Texture fit_texture(cook::Context& context, const Target& target, const Texture& source) {
  const bool lossless = is_lossless(context);
  const double size = context.setting(kMaxSize.key).value_or(lossless ? kMaxTextureSize : target.max_texture_size);
  Texture texture = limit_size(source, static_cast<uint32_t>(std::clamp(size, kMaxSize.least, kMaxSize.most)));
  if (target.format == OutputFormat::Gltf) return texture;
  const Image& top = texture.levels.front();
  if (target.keeps_blocks && is_block_format(top.format)) return usable_by_engines(std::move(texture));
  if (lossless || !fills_whole_blocks(top)) return convert_texture(texture, PixelFormat::Rgba8);
  return convert_texture(texture, is_opaque(texture) ? target.opaque_pixels : target.pixels_with_alpha);
}

Texture usable_by_engines(Texture texture) {
  const Image& top = texture.levels.front();
  if (!is_block_format(top.format) || fills_whole_blocks(top)) return texture;
  return convert_texture(texture, PixelFormat::Rgba8);
}

bool is_black_texture(cook::Context& context, std::string_view package) {
  return context.result(package, kBlackPart).has_value();
}

std::string_view png_suffix(gltf::Channels channels) {
  if (channels == gltf::Channels::All) return ".png";
  return channels == gltf::Channels::Colour ? ".colour.png" : ".gloss.png";
}

bool has_png_with_alpha(cook::Context& context, std::string_view package) {
  return context.result(package, kAlphaPart).has_value();
}

std::shared_ptr<const Texture> cooked_png(cook::Context& context, std::string_view package) {
  Diagnostics ignored;
  const auto read = [&](const Bytes& png) { return image::read_image(png, ignored); };
  Result<Texture> texture = context.result(package, png_suffix(gltf::Channels::All)).and_then(read);
  return texture ? std::make_shared<const Texture>(std::move(*texture)) : nullptr;
}

}  // namespace granary::kinds
