// Texture stages as glTF's materials. The first stage is the base colour. A lightmap becomes occlusion, and a shine
// lower roughness; `extras` keeps what an engine needs to do either as the game does.

#include "formats/gltf/builder.hpp"

namespace granary::gltf {
namespace {

bool reads(const StageFunction& function, StageArg argument) {
  return (function.op != StageOp::SelectArg2 && function.arg1 == argument) ||
         (function.op != StageOp::SelectArg1 && function.arg2 == argument);
}

void write_texture(JsonWriter& json, std::string_view key, Index texture, UvSource uv) {
  if (!texture) return;
  json.key(key).object([&] {
    json.field("index", *texture);
    if (uv == UvSource::Uv1) json.field("texCoord", 1);
  });
}

void write_coverage(JsonWriter& json, const Material& material) {
  if (material.alpha != AlphaMode::Opaque) {
    json.field("alphaMode", material.alpha == AlphaMode::Mask ? "MASK" : "BLEND");
  }
  if (material.alpha == AlphaMode::Mask) json.field("alphaCutoff", material.alpha_cutoff);
  if (material.two_sided) json.field("doubleSided", true);
}

}  // namespace

uint32_t Builder::add_material(const Material& material, std::span<const TextureSlot> textures) {
  const auto texture_of = [&](const TextureStage& stage) {
    return stage.texture == kNoTexture ? Index() : add_texture(textures[stage.texture]);
  };
  const TextureStage& base = material.stages.front();
  const TextureStage& last = material.stages.back();
  const bool shines = last.uv == UvSource::Reflection;
  const Index colour = texture_of(base);
  const Index lightmap = material.stages.size() > 1 && !shines ? texture_of(last) : Index();
  const bool is_unlit =
      material.stages.size() == 1 && !reads(base.colour, StageArg::Current) && !reads(base.colour, StageArg::Diffuse);
  uses_unlit_ |= is_unlit;
  const vec4 stored = glm::clamp(material.factor, 0.0f, 1.0f);
  const vec4 factor(reads(base.colour, StageArg::Factor) ? to_linear(stored) : vec3(1),
                    material.alpha != AlphaMode::Opaque && reads(base.alpha, StageArg::Factor) ? stored.a : 1);

  const Fields fields = [&](JsonWriter& json) {
    json.field("name", material.name.empty() && colour ? pictures_[*colour].name : material.name);
    json.key("pbrMetallicRoughness").object([&] {
      write_texture(json, "baseColorTexture", colour, base.uv);
      if (factor != vec4(1)) write_vector(json, "baseColorFactor", factor);
      json.field("metallicFactor", 0);
      if (shines) json.field("roughnessFactor", 1 - 0.7f * stored.a);
    });
    write_texture(json, "occlusionTexture", lightmap, last.uv);
    write_coverage(json, material);
    if (is_unlit) json.key("extensions").object([&] { json.key("KHR_materials_unlit").object([] {}); });
    if (shines) json.key("extras").object([&] { json.field("shine", stored.a); });
    if (lightmap) json.key("extras").object([&] { json.field("lightmap", true); });
  };
  JsonWriter text;
  text.object([&] { fields(text); });
  const auto [known, is_new] = known_materials_.try_emplace(text.text(), size_of(List::Materials));
  return is_new ? add(List::Materials, fields) : known->second;
}

}  // namespace granary::gltf
