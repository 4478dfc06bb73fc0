#include "content/shine.hpp"

#include <algorithm>

#include "content/resolver.hpp"
#include "content/texture_cache.hpp"

namespace granary::content {
namespace {

// 1 at `centre`, falling smoothly to 0 at `width` from it. The map scrolls, so it wraps.
float band(float position, float centre, float width) {
  const float apart = std::abs(position - centre);
  return 1 - glm::smoothstep(0.0f, width, std::min(apart, 1 - apart));
}

// A warm key light and a cool strip on dark steel. Polynomials only, so every system makes the same bytes.
Texture draw_sphere_map() {
  constexpr uint32_t kSize = 128;
  Image image{.width = kSize, .height = kSize};
  image.data.reserve(image_size(image.format, kSize, kSize));
  for (uint32_t y = 0; y < kSize; ++y) {
    for (uint32_t x = 0; x < kSize; ++x) {
      const vec2 at = (vec2(x, y) + 0.5f) / float{kSize};
      const vec3 colour = vec3(0.10f, 0.11f, 0.14f) +
                          vec3(0.95f, 0.88f, 0.72f) * band(at.x, 0.32f, 0.3f) * band(at.y, 0.3f, 0.35f) +
                          vec3(0.35f, 0.45f, 0.62f) * band(at.x, 0.8f, 0.14f);
      for (int i = 0; i < 3; ++i) image.data.push_back(static_cast<uint8_t>(std::min(colour[i], 1.0f) * 255));
      image.data.push_back(255);
    }
  }
  return {.levels = {std::move(image)}};
}

}  // namespace

std::shared_ptr<const Texture> stand_in_sphere_map() {
  static const auto texture = std::make_shared<const Texture>(draw_sphere_map());
  return texture;
}

TextureSlot sphere_map(const FileSource& files, std::string_view name, TextureCache* cache, Diagnostics& warnings) {
  if (const Resolved found = resolve_texture(files, name, name)) {
    Result<SharedTexture> texture =
        cache ? cache->load(files, found.package, warnings) : load_texture(files, found.package, warnings);
    if (texture) return {std::string(name), found.package, std::move(*texture)};
    warnings.push_back(std::move(texture.error()).as(Severity::Warning));
  }
  return {.path = std::string(name), .image = stand_in_sphere_map()};
}

void add_shine(Model& model, const TextureSlot& sphere, float strength, std::span<const std::string> skins) {
  const auto sphere_slot = static_cast<int32_t>(model.textures.size());
  bool used = false;
  for (Material& material : model.materials) {
    const int32_t skin = material.stages[0].texture;
    if (skin == kNoTexture || material.stages.size() > 1 || material.alpha == AlphaMode::Blend) continue;
    if (!skins.empty() && !std::ranges::contains(skins, model.textures[skin].path)) continue;
    material.factor.a = strength;
    // The alpha that is tested is scaled too.
    if (material.alpha == AlphaMode::Mask) material.alpha_cutoff *= strength;
    material.stages[0].alpha = {StageOp::Modulate, StageArg::Texture, StageArg::Factor};
    material.stages.push_back({.texture = sphere_slot,
                               .uv = UvSource::Reflection,
                               .colour = {StageOp::ModulateAlphaAddColor, StageArg::Current, StageArg::Texture},
                               .alpha = {StageOp::SelectArg1, StageArg::Current, StageArg::Current}});
    used = true;
  }
  if (used) model.textures.push_back(sphere);
}

}  // namespace granary::content
