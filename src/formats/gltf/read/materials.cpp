// Of a material, what the game has a use for: its colour, its gloss and its coverage.

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "asset/portable_math.hpp"
#include "base/virtual_path.hpp"
#include "formats/gltf/read/container.hpp"
#include "formats/gltf/read/parts.hpp"

namespace granary::gltf::read {
namespace {

UvChoice uv_choice_of(const Json& use) {
  const Json transform = use["extensions"]["KHR_texture_transform"];
  vec2 offset(0);
  vec2 scale(1);
  transform["offset"].numbers({glm::value_ptr(offset), 2});
  transform["scale"].numbers({glm::value_ptr(scale), 2});
  const float angle = std::clamp(transform["rotation"].number(0), -1e6f, 1e6f);
  const float cosine = portable::cos(angle);
  const float sine = portable::sin(angle);
  return {.set = transform["texCoord"].whole(use["texCoord"].whole()),
          .transform = {scale.x * vec2(cosine, -sine), scale.y * vec2(sine, cosine), offset}};
}

class MaterialReader {
 public:
  MaterialReader(const Json& root, Storage& storage, Document& document)
      : textures_(root["textures"]), images_(root["images"]), storage_(storage), document_(document) {}

  UvChoice add(const Json& source) {
    const Json metal = source["pbrMetallicRoughness"];
    const Json glossy = source["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    const Json colour = glossy ? glossy["diffuseTexture"] : metal["baseColorTexture"];
    const Json factor = glossy ? glossy["diffuseFactor"] : metal["baseColorFactor"];
    const std::string_view mode = source["alphaMode"].text();

    Material material{.name = name_of(source["name"].text()),
                      .colour = picture_of(colour),
                      .gloss = picture_of(source["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"]),
                      .texture_path = name_of(source["extras"].lenient()["texture"].text()),
                      .is_opaque = mode != "MASK" && mode != "BLEND",
                      .two_sided = source["doubleSided"].flag(),
                      .has_other_pictures = metal["metallicRoughnessTexture"] || source["normalTexture"] ||
                                            source["occlusionTexture"] || source["emissiveTexture"]};
    factor.numbers({glm::value_ptr(material.factor), 4});
    material.factor = glm::clamp(material.factor, 0.0f, 1.0f);
    if (mode == "MASK") material.cutoff = source["alphaCutoff"].number(0.5f);
    document_.materials.push_back(std::move(material));
    return uv_choice_of(colour);
  }

 private:
  Index picture_of(const Json& use) {
    if (!use) return std::nullopt;
    const Index texture = use["index"].required().index(textures_.size());
    const Index index = texture ? textures_.at(*texture)["source"].index(images_.size()) : std::nullopt;
    if (!index) return std::nullopt;
    const auto [known, is_new] = pictures_.try_emplace(*index, document_.pictures.size());
    if (is_new) {
      const Json image = images_.at(*index);
      std::string name(image["name"].text());
      if (name.empty() && image["uri"]) name = file_name_of(file_of_uri(image["uri"].text()).value_or(""));
      document_.pictures.push_back({.name = name_of(name), .file = storage_.image(image)});
    }
    return known->second;
  }

  Json textures_;
  Json images_;
  Storage& storage_;
  Document& document_;
  std::map<uint32_t, uint32_t> pictures_;  // By image.
};

}  // namespace

std::vector<UvChoice> read_materials(const Json& root, Storage& storage, Document& document) {
  MaterialReader reader(root, storage, document);
  std::vector<UvChoice> choices;
  for (const Json& material : root["materials"].items()) choices.push_back(reader.add(material));
  document.materials.emplace_back();
  choices.emplace_back();
  return choices;
}

}  // namespace granary::gltf::read
