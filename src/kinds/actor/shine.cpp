#include "kinds/actor/shine.hpp"

#include <algorithm>

#include "kinds/resolver.hpp"
#include "kinds/texture/load.hpp"

namespace granary::kinds {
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

// The client's own map of that name, or the stand-in, which has no package.
TextureSlot load_sphere_map(const Library& library, std::string_view name, Diagnostics& warnings) {
  if (const Resolved found = resolve_texture(*library.files, name, name)) {
    if (auto texture = or_warn(load_texture(library, found.package, warnings), warnings)) {
      return {.path = std::string(name), .package = found.package, .image = std::move(*texture)};
    }
  }
  return {.path = std::string(name), .image = stand_in_sphere_map()};
}

void add_sphere_stage(Model& model, const TextureSlot& sphere, float strength, bool only_skins) {
  const auto sphere_slot = static_cast<int32_t>(model.textures.size());
  bool used = false;
  for (Material& material : model.materials) {
    const int32_t skin = material.stages[0].texture;
    if (skin == kNoTexture || material.stages.size() > 1 || material.alpha == AlphaMode::Blend) continue;
    if (only_skins && !model.textures[skin].is_skin) continue;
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

}  // namespace

SharedTexture stand_in_sphere_map() {
  static const auto texture = std::make_shared<const Texture>(draw_sphere_map());
  return texture;
}

void add_shine(const Library& library, std::span<Model> models, std::string_view sphere_map, int percent,
               Diagnostics& warnings) {
  if (percent <= 0) return;
  const auto has_skin = [](const Model& model) { return std::ranges::any_of(model.textures, &TextureSlot::is_skin); };
  const bool only_skins = std::ranges::any_of(models, has_skin);
  const TextureSlot sphere = load_sphere_map(library, sphere_map, warnings);
  for (Model& model : models) add_sphere_stage(model, sphere, static_cast<float>(percent) / 100, only_skins);
}

}  // namespace granary::kinds
