#include "content/subject_parts.hpp"

#include "base/virtual_path.hpp"
#include "content/resolver.hpp"

namespace granary::content {

Result<Input> locate_beside(Workspace& workspace, const Input& subject, std::string_view path, Diagnostics& warnings,
                            std::string_view suffix) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(to_path(path), ignored)) return workspace.locate(to_path(path), warnings);
  for (const std::string_view ending : {suffix, std::string_view()}) {
    Resolved found = resolve_file(*subject.files, std::string(path).append(ending), subject.package);
    if (found.how == Found::AsNamed) return Input{subject.files, std::move(found.package), false, subject.root};
  }
  return workspace.locate(to_path(path), warnings);
}

Result<Input> locate_weapon(Workspace& workspace, const Input& subject, std::string_view path, Diagnostics& warnings,
                            std::string_view suffix) {
  Result<Input> weapon = locate_beside(workspace, subject, path, warnings, suffix);
  for (const std::string_view extension : {"", ".gr2"}) {
    const std::string item = join_name("ymir work/item/weapon", package_name(path)).append(extension).append(suffix);
    if (!weapon && subject.files->contains(item)) weapon = Input{subject.files, item, false, subject.root};
  }
  return weapon;
}

Actor picture_actor(const std::string& package, SharedTexture texture, AlphaRule alpha) {
  const vec2 size(texture->levels[0].width, texture->levels[0].height);
  const vec2 half = 50.0f * size / std::max(size.x, size.y);
  Mesh mesh{.name = "picture",
            .positions = {{-half.x, 0, 0}, {half.x, 0, 0}, {half.x, 0, 2 * half.y}, {-half.x, 0, 2 * half.y}},
            .normals = std::vector<vec3>(4, {0, -1, 0}),
            .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
            .indices = {0, 1, 2, 0, 2, 3},
            .groups = {{.triangle_count = 2}}};
  constexpr StageFunction kUnlit{StageOp::SelectArg1, StageArg::Texture, StageArg::Current};
  Material material{
      .name = "picture", .stages = {{.texture = 0, .colour = kUnlit, .alpha = kUnlit}}, .two_sided = true};
  Model model{.name = std::string(stem_of(package)),
              .meshes = {std::move(mesh)},
              .materials = {std::move(material)},
              .textures = {{package, package, std::move(texture)}}};
  apply_material_rules(model, ModelRole::Character, alpha);
  return {std::string(stem_of(package)), {{std::make_shared<const Model>(std::move(model)), package}}};
}

}  // namespace granary::content
