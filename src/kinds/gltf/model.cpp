// Every mesh that the scene shows, in the bind pose and bound to the rig's bones.

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "base/text.hpp"
#include "formats/gltf/mesh.hpp"
#include "kinds/gltf/codes.hpp"
#include "kinds/gltf/materials.hpp"
#include "kinds/gltf/rig.hpp"

namespace granary::kinds {
namespace {

using gltf::read::Document;
using gltf::read::Index;

// Blender's exporter gives this joint the vertices that have no weights.
constexpr std::string_view kNeutralBone = "neutral_bone";
// In centimetres: the sizes between which a model with no original is believed.
constexpr float kSmallest = 2;
constexpr float kLargest = 5000;
// How many times larger or smaller than its original a model may be.
constexpr float kSizeFactor = 2;

float size_of(const Bounds& bounds) {
  const vec3 sides = bounds.max - bounds.min;
  return std::max({sides.x, sides.y, sides.z});
}

Bounds bounds_of(const Model& model) {
  Bounds bounds;
  for (const Mesh& mesh : model.meshes) {
    for (const vec3& position : mesh.positions) bounds.add(position);
  }
  return bounds;
}

size_t bound_bones(const Model& model) {
  std::set<std::string_view> names;
  for (const Mesh& mesh : model.meshes) names.insert(mesh.bindings.begin(), mesh.bindings.end());
  return names.size();
}

void warn_of_size(const Model& model, const Model* original, Diagnostics& warnings) {
  const Bounds bounds = bounds_of(model);
  const float size = size_of(bounds);
  if (!original || original->meshes.empty()) {
    if (size < kSmallest || size > kLargest) {
      warnings.push_back(warning(kWrongScale, "it is {:.3g} m long; a player is about 1.8 m tall", size / 100));
    }
    return;
  }
  const Bounds wanted = bounds_of(*original);
  const float wanted_size = size_of(wanted);
  const bool is_part = 2 * bound_bones(model) < bound_bones(*original);  // Such as hair, like a body.
  const float distance = glm::distance(bounds.centre(), wanted.centre());
  if (size > kSizeFactor * wanted_size || (size * kSizeFactor < wanted_size && !is_part)) {
    warnings.push_back(
        warning(kWrongScale, "it is {:.3g} m long, and the original {:.3g} m", size / 100, wanted_size / 100));
  } else if (distance > wanted_size) {
    warnings.push_back(warning(kWrongScale, "it lies {:.3g} m away from the original", distance / 100));
  }
}

void append_rigid(Mesh& whole, const Mesh& part) {
  for (TriangleGroup group : part.groups) {
    group.first_triangle += whole.indices.size() / 3;
    whole.groups.push_back(group);
  }
  for (const uint32_t index : part.indices) whole.indices.push_back(whole.positions.size() + index);
  whole.positions.append_range(part.positions);
  whole.normals.append_range(part.normals);
  whole.uv0.append_range(part.uv0);
}

class MeshImport {
 public:
  MeshImport(const Document& document, const Rig& rig, Diagnostics& warnings)
      : document_(document), rig_(rig), bones_(rig.model.skeleton.bones), warnings_(warnings) {}

  Result<Mesh> import(size_t node) {
    Mesh mesh = document_.shapes[*document_.nodes[node].mesh].mesh;
    const Mesh* twin = twin_of(node);
    if (twin) {
      mesh.name = twin->name;
    } else if (!document_.nodes[node].name.empty()) {
      mesh.name = document_.nodes[node].name;
    }
    if (document_.nodes[node].skin) return bind_skinned(std::move(mesh), node);
    mesh.influences.clear();
    mesh.more_influences.clear();
    mesh.bindings = {holder_of(node, twin)};
    return gltf::transform_mesh(std::move(mesh), std::array{mat4(rig_.binds[node])});
  }

  void warn_of_losses(size_t node) {
    const gltf::read::Shape& shape = document_.shapes[*document_.nodes[node].mesh];
    const std::string label = label_of(document_, node);
    if (shape.lacks_uv) warnings_.push_back(warning(kNoUvMap, "mesh {} has no UV map, so it has one colour", label));
    for (const auto& [has, what] :
         {std::pair(shape.has_colours, "vertex colours"), std::pair(shape.has_morphs, "shape keys"),
          std::pair(shape.has_lines, "loose edges or points")}) {
      if (has) warnings_.push_back(warning(kDropped, "mesh {} has {}, which the game does not draw", label, what));
    }
  }

 private:
  const Mesh* twin_of(size_t node) const {
    if (!rig_.original) return nullptr;
    const gltf::read::Node& source = document_.nodes[node];
    const std::string_view own_name = document_.shapes[*source.mesh].mesh.name;
    for (const std::string_view name : {own_name, without_number(own_name), without_number(source.name)}) {
      const auto twin = std::ranges::find(rig_.original->meshes, name, &Mesh::name);
      if (twin != rig_.original->meshes.end()) return &*twin;
    }
    return nullptr;
  }

  int32_t bone_above(Index node) const {
    while (node && rig_.bones[*node] == kNoBone) node = document_.nodes[*node].parent;
    return node ? rig_.bones[*node] : kNoBone;
  }

  // The bone that a rigid mesh follows.
  std::string holder_of(size_t node, const Mesh* twin) {
    if (const int32_t bone = bone_above(node); bone != kNoBone) return bones_[bone].name;
    if (twin && twin->bindings.size() == 1) return twin->bindings[0];
    if (rig_.original && bones_.size() > 1) {
      warnings_.push_back(warning(kNoWeights, "mesh {} has no weights and no bone for a parent, so it follows '{}'",
                                  label_of(document_, node), bones_[0].name));
    }
    return bones_[0].name;
  }

  Result<int32_t> bone_of_joint(uint32_t joint, size_t node) const {
    if (rig_.bones[joint] != kNoBone) return rig_.bones[joint];
    if (!rig_.original) return std::max(bone_above(joint), 0);
    const std::string_view name = document_.nodes[joint].name;
    std::vector<std::string_view> names;
    names.reserve(bones_.size());
    for (const Bone& bone : bones_) names.push_back(bone.name);
    const bool is_copy = std::ranges::contains(names, without_number(name));
    return fail(kImportUnknownBone, "mesh {} has weights for the bone '{}', which the original does not have{}",
                label_of(document_, node), name,
                did_you_mean(is_copy ? without_number(name) : nearest_match(name, names)));
  }

  // Vertices with no weights go to `spare`. Gives how many are there, or at Blender's bone for them.
  size_t weigh_all(Mesh& mesh, const gltf::read::Skin& skin, uint16_t spare) const {
    size_t count = 0;
    for (Influences& influences : mesh.influences) {
      const bool is_neutral = document_.nodes[skin.joints[influences.bindings[0]]].name == kNeutralBone;
      if (influences.weights[0] > 0 && (!is_neutral || influences.weights[0] < 1)) continue;
      influences = {.bindings = {spare}, .weights = {1, 0, 0, 0}};
      ++count;
    }
    return count;
  }

  Result<Mesh> bind_skinned(Mesh mesh, size_t node) {
    const gltf::read::Skin& skin = document_.skins[*document_.nodes[node].skin];
    const auto spare = static_cast<uint16_t>(skin.joints.size());
    if (const size_t count = weigh_all(mesh, skin, spare); count > 0) {
      warnings_.push_back(warning(kNoWeights, "mesh {} has {} with no weight; those follow '{}'",
                                  label_of(document_, node), count_of(count, "vertex", "vertices"), bones_[0].name));
    }
    // From here on it has a binding for each joint that it uses.
    std::vector<mat4> matrices;
    std::map<uint16_t, uint16_t> bindings;
    for (std::vector<Influences>* set : {&mesh.influences, &mesh.more_influences}) {
      for (Influences& influences : *set) {
        for (int i = 0; i < 4 && influences.weights[i] > 0; ++i) {
          const uint16_t joint = influences.bindings[i];
          const auto [binding, is_new] = bindings.try_emplace(joint, matrices.size());
          influences.bindings[i] = binding->second;
          if (!is_new) continue;
          const uint16_t placed_as = joint == spare ? 0 : joint;
          matrices.emplace_back(rig_.binds[skin.joints[placed_as]] * dmat4(skin.inverse_binds[placed_as]));
          GRANARY_TRY(const int32_t bone, joint == spare ? 0 : bone_of_joint(skin.joints[joint], node));
          mesh.bindings.push_back(bones_[bone].name);
        }
      }
    }
    return gltf::transform_mesh(std::move(mesh), matrices);
  }

  const Document& document_;
  const Rig& rig_;
  const std::vector<Bone>& bones_;
  Diagnostics& warnings_;
};

Result<> check_size(const Document& document) {
  size_t corners = 0;
  for (const gltf::read::Node& node : document.nodes) {
    if (node.mesh) corners += document.shapes[*node.mesh].mesh.indices.size();
  }
  if (corners == 0) return fail(kNothingToImport, "its scene has no triangles");
  if (corners > gltf::read::kMaxCorners) {
    return fail(kImportTooLarge, "its scene has {} triangles; the limit is {}", corners / 3,
                gltf::read::kMaxCorners / 3);
  }
  return {};
}

void sort_like(std::vector<Mesh>& meshes, const Model& original) {
  std::ranges::stable_sort(meshes, {}, [&](const Mesh& mesh) {
    return std::ranges::find(original.meshes, mesh.name, &Mesh::name) - original.meshes.begin();
  });
}

}  // namespace

Result<Model> import_model(const Document& document, const ImportOptions& options, Diagnostics& warnings) {
  GRANARY_CHECK(check_size(document));
  GRANARY_TRY(const Rig rig, make_rig(document, options, warnings));
  Model model = rig.model;
  MeshImport meshes(document, rig, warnings);
  std::set<uint32_t> seen;
  for (size_t node = 0; node < document.nodes.size(); ++node) {
    const Index shape = document.nodes[node].mesh;
    if (!shape) continue;
    if (seen.insert(*shape).second) meshes.warn_of_losses(node);
    if (document.shapes[*shape].mesh.indices.empty()) continue;
    GRANARY_TRY(Mesh mesh, meshes.import(node));
    if (!std::ranges::all_of(mesh.positions, [](vec3 position) { return glm::length(position) < 1e9f; })) {
      return fail(kWrongScale, "mesh {} is too large or too far away", label_of(document, node));
    }
    if (mesh.name.empty()) mesh.name = options.name;
    // The game's own weapons are one mesh on one bone.
    const bool is_one_piece = !rig.original && document.skins.empty() && model.skeleton.bones.size() == 1;
    if (is_one_piece && !model.meshes.empty()) {
      append_rigid(model.meshes[0], mesh);
    } else {
      model.meshes.push_back(std::move(mesh));
    }
  }
  if (rig.original) sort_like(model.meshes, *rig.original);
  warn_of_size(model, rig.original, warnings);
  GRANARY_CHECK(import_materials(model, document, rig.original, options, warnings));
  return model;
}

}  // namespace granary::kinds
