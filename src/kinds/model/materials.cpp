#include "kinds/model/materials.hpp"

#include <algorithm>

#include "asset/texture_alpha.hpp"
#include "base/virtual_path.hpp"
#include "kinds/game_folders.hpp"

namespace granary::kinds {
namespace {

// The game's test for characters is "above zero".
constexpr float kAnyAlpha = 0.5f / 255;

std::optional<ModelRole> role_by_folder(std::string_view package) {
  if (package.starts_with(kZoneFolder) || package.starts_with(kGuildFolder)) return ModelRole::Building;
  if (!package.starts_with(kAssetFolder)) return std::nullopt;
  package.remove_prefix(kAssetFolder.size());
  // Forks add pc2/, monster2/, npc_mount/ and more.
  for (const std::string_view start : {"pc", "monster", "npc", "item", "pet", "mount"}) {
    if (package.starts_with(start)) return ModelRole::Character;
  }
  return std::nullopt;
}

}  // namespace

ModelRole role_of(std::string_view package, const Model& model) {
  if (const auto role = role_by_folder(package)) return *role;
  // A model that was copied out of its client still names the folder that it came from.
  for (const TextureSlot& slot : model.textures) {
    if (const auto role = role_by_folder(package_name(slot.path))) return *role;
  }
  const bool skinned = std::ranges::any_of(model.meshes, [](const Mesh& mesh) { return !mesh.influences.empty(); });
  return skinned ? ModelRole::Character : ModelRole::Building;
}

bool uses_histogram(const Model& model, AlphaRule rule) {
  return rule == AlphaRule::Histogram || (rule == AlphaRule::Default && !model.is_metin2);
}

void apply_material_rules(Model& model, ModelRole role, AlphaRule rule) {
  const bool is_character = role == ModelRole::Character;
  for (Material& material : model.materials) {
    material.two_sided = material.two_sided || is_character;
    material.alpha = AlphaMode::Opaque;
    material.alpha_cutoff = Material().alpha_cutoff;
    if (uses_histogram(model, rule)) {
      const int32_t slot = material.stages[0].texture;
      const Texture* texture = slot == kNoTexture ? nullptr : model.textures[slot].image.get();
      if (texture != nullptr && looks_cut_out(*texture)) material.alpha = AlphaMode::Mask;
    } else if (material.has_opacity_map) {
      material.alpha = is_character ? AlphaMode::Mask : AlphaMode::Blend;
      if (is_character) material.alpha_cutoff = kAnyAlpha;
    }
  }
}

}  // namespace granary::kinds
