#include "kinds/model/untextured.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/model/codes.hpp"
#include "kinds/model/load.hpp"

namespace granary::kinds {
namespace {

int32_t texture_of(const Model& model, const TriangleGroup& group) {
  return model.materials[group.material].stages[0].texture;
}

// Such as collisionPlane06, "collision plane", collisionsphere and heightPlane01.
bool is_collision_name(std::string_view name, bool is_metin2) {
  const std::string lower = to_lower(trim(name));
  return lower.starts_with("collision") || (is_metin2 && lower.starts_with("height"));
}

// `stand_in` is the path of the texture that a model gets for want of its own.
bool is_collision_shape(const Model& model, const Mesh& mesh, std::string_view stand_in) {
  const bool is_named_so = is_collision_name(mesh.name, model.is_metin2) ||
                           (model.meshes.size() == 1 && is_collision_name(model.name, model.is_metin2));
  return is_named_so && std::ranges::all_of(mesh.groups, [&](const TriangleGroup& group) {
           const int32_t slot = texture_of(model, group);
           return slot == kNoTexture || model.textures[slot].path == stand_in;
         });
}

}  // namespace

void drop_collision_shapes(std::vector<Model>& models, std::string_view package) {
  const std::string stand_in(file_name_of(texture_named_after(package)));
  const auto has_other_mesh = [&](const Model& model) {
    return std::ranges::any_of(model.meshes,
                               [&](const Mesh& mesh) { return !is_collision_shape(model, mesh, stand_in); });
  };
  if (std::ranges::none_of(models, has_other_mesh)) return;
  std::erase_if(models, [&](const Model& model) { return !model.meshes.empty() && !has_other_mesh(model); });
  for (Model& model : models) {
    std::erase_if(model.meshes, [&](const Mesh& mesh) { return is_collision_shape(model, mesh, stand_in); });
  }
}

std::optional<Diagnostic> find_untextured(std::span<const Model> models) {
  std::vector<std::string_view> names;
  for (const Model& model : models) {
    const auto is_bare = [&](const TriangleGroup& group) { return texture_of(model, group) == kNoTexture; };
    for (const Mesh& mesh : model.meshes) {
      if (mesh.colours.empty() && std::ranges::any_of(mesh.groups, is_bare)) names.push_back(mesh.name);
    }
  }
  if (names.empty()) return std::nullopt;
  const std::string others =
      names.size() == 1 ? "" : " and of " + count_of(names.size() - 1, "other mesh", "other meshes");
  return warning(kNoTextureNamed, "it names no texture for triangles of the mesh '{}'{}", names[0], others);
}

}  // namespace granary::kinds
