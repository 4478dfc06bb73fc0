// Texture stages as glTF's materials. The first stage is the base colour, and its gloss a clear coat, which a shine
// turns up. `extras` keeps what an engine needs to do as the game does.

#include "asset/block_codec.hpp"
#include "base/virtual_path.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::gltf {
namespace {

constexpr std::string_view kUnlit = "KHR_materials_unlit";
constexpr std::string_view kClearcoat = "KHR_materials_clearcoat";
constexpr float kCoatRoughness = 0.2f;

// What a material comes to in glTF.
struct Surface {
  Index colour;
  Index gloss;
  Index lightmap;
  std::string colour_path;
  std::string lightmap_path;
  std::optional<float> shine;
  bool is_unlit = false;

  bool has_coat() const { return !is_unlit && (gloss || shine); }
};

bool reads(const StageFunction& function, StageArg argument) {
  return (function.op != StageOp::SelectArg2 && function.arg1 == argument) ||
         (function.op != StageOp::SelectArg1 && function.arg2 == argument);
}

const TextureSlot* slot_of(const TextureStage& stage, std::span<const TextureSlot> textures) {
  return stage.texture == kNoTexture ? nullptr : &textures[stage.texture];
}

const TextureSlot* lightmap_of(const Material& material, std::span<const TextureSlot> textures) {
  const TextureStage& last = material.stages.back();
  return material.stages.size() > 1 && last.uv != UvSource::Reflection ? slot_of(last, textures) : nullptr;
}

// As Metin2's files spell it, if it is one of theirs. Empty for a picture that is no file.
std::string game_path(const TextureSlot& slot) {
  if (slot.package.empty() && slot.image) return {};
  const std::string spelled = package_name(slot.path);
  for (const std::string& name : {spelled, slot.package}) {
    if (name.starts_with("ymir work/")) return "d:/" + name;
  }
  return slot.package.empty() ? spelled : slot.package;
}

void write_texture(JsonWriter& json, std::string_view key, Index texture, UvSource uv) {
  if (!texture) return;
  json.key(key).object([&] {
    json.field("index", *texture);
    if (uv == UvSource::Uv1) json.field("texCoord", 1);
  });
}

void write_base(JsonWriter& json, const Material& material, const Surface& surface) {
  const TextureStage& base = material.stages.front();
  const vec4 stored = glm::clamp(material.factor, 0.0f, 1.0f);
  const vec4 factor(reads(base.colour, StageArg::Factor) ? to_linear(stored) : vec3(1),
                    material.alpha != AlphaMode::Opaque && reads(base.alpha, StageArg::Factor) ? stored.a : 1);
  json.key("pbrMetallicRoughness").object([&] {
    write_texture(json, "baseColorTexture", surface.colour, base.uv);
    if (factor != vec4(1)) write_vector(json, "baseColorFactor", factor);
    json.field("metallicFactor", 0);
    if (surface.shine) json.field("roughnessFactor", 1 - 0.7f * *surface.shine);
  });
}

void write_coverage(JsonWriter& json, const Material& material) {
  if (material.alpha != AlphaMode::Opaque) {
    json.field("alphaMode", material.alpha == AlphaMode::Mask ? "MASK" : "BLEND");
  }
  if (material.alpha == AlphaMode::Mask) json.field("alphaCutoff", material.alpha_cutoff);
  if (material.two_sided) json.field("doubleSided", true);
}

void write_extensions(JsonWriter& json, const Surface& surface, UvSource uv) {
  if (surface.is_unlit) json.key("extensions").object([&] { json.key(kUnlit).object([] {}); });
  if (!surface.has_coat()) return;
  json.key("extensions").object([&] {
    json.key(kClearcoat).object([&] {
      json.field("clearcoatFactor", surface.shine.value_or(0));
      write_texture(json, "clearcoatTexture", surface.gloss, uv);
      json.field("clearcoatRoughnessFactor", kCoatRoughness);
    });
  });
}

void write_extras(JsonWriter& json, const Surface& surface) {
  if (surface.colour_path.empty() && !surface.shine && !surface.lightmap) return;
  json.key("extras").object([&] {
    if (!surface.colour_path.empty()) json.field("texture", surface.colour_path);
    if (surface.shine) json.field("shine", *surface.shine);
    if (surface.lightmap) json.field("lightmap", true);
    if (!surface.lightmap_path.empty()) json.field("lightmap_texture", surface.lightmap_path);
  });
}

void write_material(JsonWriter& json, std::string_view name, const Material& material, const Surface& surface) {
  json.field("name", name);
  write_base(json, material, surface);
  write_texture(json, "occlusionTexture", surface.lightmap, material.stages.back().uv);
  write_coverage(json, material);
  write_extensions(json, surface, material.stages.front().uv);
  write_extras(json, surface);
}

}  // namespace

uint32_t Builder::add_material(const Material& material, std::span<const TextureSlot> textures) {
  const TextureStage& base = material.stages.front();
  const TextureSlot* colour = slot_of(base, textures);
  const TextureSlot* lightmap = lightmap_of(material, textures);

  Surface surface;
  const bool takes_light = reads(base.colour, StageArg::Current) || reads(base.colour, StageArg::Diffuse);
  surface.is_unlit = !takes_light && (material.stages.size() == 1 || (lightmap != nullptr && options_.bakes_light));
  if (material.stages.back().uv == UvSource::Reflection) surface.shine = std::clamp(material.factor.a, 0.0f, 1.0f);
  if (colour != nullptr) {
    const bool is_opaque = material.alpha == AlphaMode::Opaque;
    surface.colour = add_texture(*colour, is_opaque ? Channels::Colour : Channels::All);
    if (is_opaque && !surface.is_unlit) surface.gloss = add_texture(*colour, Channels::Gloss);
    surface.colour_path = game_path(*colour);
  }
  if (lightmap != nullptr) {
    surface.lightmap = add_texture(*lightmap);
    surface.lightmap_path = game_path(*lightmap);
  }
  if (surface.is_unlit) extensions_.insert(kUnlit);
  if (surface.has_coat()) extensions_.insert(kClearcoat);

  // Artists left most materials with names such as "9 - Default".
  std::string name = colour != nullptr ? picture_name(*colour) : "";
  if (name.empty()) name = material.name.empty() ? "material" : material.name;
  JsonWriter text;
  text.object([&] { write_material(text, name, material, surface); });
  const auto [known, is_new] = known_materials_.try_emplace(text.text(), size_of(List::Materials));
  if (!is_new) return known->second;
  return add(List::Materials,
             [&](JsonWriter& json) { write_material(json, unique_name(name, material_names_), material, surface); });
}

const Image* Builder::light_to_bake(const Material& material, std::span<const TextureSlot> textures) {
  const TextureSlot* slot = lightmap_of(material, textures);
  const Index picture = slot != nullptr && options_.bakes_light ? add_texture(*slot) : Index();
  if (!picture) return nullptr;
  const auto [known, is_new] = lightmaps_.try_emplace(*picture);
  if (is_new) {
    const std::shared_ptr<const Texture> texture = slot->image ? slot->image : options_.load(*slot);
    if (texture) known->second = decode_image(texture->levels[0]);
  }
  return known->second.data.empty() ? nullptr : &known->second;
}

}  // namespace granary::gltf
