#include "cli/info/description.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace granary::cli {

std::string Description::vector(std::string_view key, vec3 value) {
  json.key(key).values(std::array{value.x, value.y, value.z});
  return fmt::format("({:g}, {:g}, {:g})", value.x, value.y, value.z);
}

std::string describe_mesh(Description& out, const Mesh& mesh, const std::vector<std::string>& textures) {
  out.json.field("name", mesh.name);
  out.json.field("vertices", mesh.positions.size());
  out.json.field("triangles", mesh.indices.size() / 3);
  out.json.field("groups", mesh.groups.size());
  out.json.key("textures").values(textures);
  out.json.field("skinned", !mesh.influences.empty());
  out.json.field("morph_targets", mesh.morph_targets.size());
  for (const std::string& texture : textures) {
    if (!texture.empty()) out.lines.push_back("    " + texture);
  }
  std::string line = fmt::format("{}: {}, {}, {}, {}", mesh.name, count_of(mesh.positions.size(), "vertex", "vertices"),
                                 count_of(mesh.indices.size() / 3, "triangle"), count_of(mesh.groups.size(), "group"),
                                 mesh.influences.empty() ? "rigid" : "skinned");
  if (!mesh.morph_targets.empty()) line += ", " + count_of(mesh.morph_targets.size(), "morph target");
  return line;
}

std::string describe_skeleton(Description& out, const Skeleton& skeleton) {
  out.json.field("name", skeleton.name);
  out.json.field("bones", skeleton.bones.size());
  return fmt::format("{}: {}", skeleton.name, count_of(skeleton.bones.size(), "bone"));
}

std::string describe_clip(Description& out, std::string_view name, float duration, size_t tracks) {
  out.json.field("name", name);
  out.json.field("duration", static_cast<double>(duration));
  out.json.field("tracks", tracks);
  return fmt::format("{}: {:g} s, {}", name, duration, count_of(tracks, "track"));
}

void describe_models(Description& out, const std::vector<const Model*>& models) {
  std::vector<std::pair<const Model*, const Mesh*>> meshes;
  for (const Model* model : models) {
    for (const Mesh& mesh : model->meshes) meshes.emplace_back(model, &mesh);
  }
  out.list("meshes", "Meshes", meshes, [&](const auto& entry) {
    const auto [model, mesh] = entry;
    std::vector<std::string> textures;
    for (const TriangleGroup& group : mesh->groups) {
      const int32_t slot = model->materials[group.material].stages[0].texture;
      textures.push_back(slot == kNoTexture ? "" : model->textures[slot].path);
    }
    return describe_mesh(out, *mesh, textures);
  });
  out.list("skeletons", "Skeletons", models,
           [&](const Model* model) { return describe_skeleton(out, model->skeleton); });
}

}  // namespace granary::cli
