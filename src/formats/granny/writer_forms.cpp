#include "formats/granny/writer_forms.hpp"

#include <algorithm>
#include <set>

#include "base/legacy_text.hpp"
#include "formats/granny/writer_checks.hpp"

namespace granary::granny::writing {
namespace {

void sort_groups(Mesh& mesh) {
  std::vector<TriangleGroup> groups = std::exchange(mesh.groups, {});
  const std::vector<uint32_t> indices = std::exchange(mesh.indices, {});
  std::ranges::stable_sort(groups, {}, &TriangleGroup::material);
  for (const TriangleGroup& group : groups) {
    if (group.triangle_count == 0) continue;
    if (mesh.groups.empty() || mesh.groups.back().material != group.material) {
      mesh.groups.push_back(
          {.material = group.material, .first_triangle = static_cast<uint32_t>(mesh.indices.size() / 3)});
    }
    mesh.groups.back().triangle_count += group.triangle_count;
    mesh.indices.append_range(
        std::span(indices).subspan(size_t{3} * group.first_triangle, size_t{3} * group.triangle_count));
  }
}

// A mesh with no bone, or with one that the skeleton lacks, stays where it is. So those get a root that never moves.
void bind_to_known_bones(Model& model) {
  Skeleton& skeleton = model.skeleton;
  if (skeleton.bones.empty() && !model.meshes.empty()) {
    skeleton = {.name = model.name, .bones = {{.name = model.name}}};
    model.placement = {};
    for (Mesh& mesh : model.meshes) {
      mesh.bindings = {model.name};
      mesh.influences.clear();
    }
    return;
  }

  std::set<std::string> known;
  for (const Bone& bone : skeleton.bones) known.insert(bone.name);
  std::string unmoved = "Unmoved";
  while (known.contains(unmoved)) unmoved += '_';
  bool is_needed = false;
  for (Mesh& mesh : model.meshes) {
    if (mesh.bindings.empty()) mesh.bindings.push_back(unmoved);
    for (std::string& name : mesh.bindings) {
      if (known.contains(name)) continue;
      name = unmoved;
      is_needed = true;
    }
  }
  if (is_needed) skeleton.bones.push_back({.name = unmoved});
}

void make_constant_if_one_key(Curve& curve) {
  if (curve.knots.size() <= 1) curve.degree = 0;
  if (curve.knots.size() == 1) curve.knots[0] = 0;
}

}  // namespace

void give_group(Mesh& mesh, std::vector<Material>& materials) {
  if (mesh.groups.empty() && !mesh.indices.empty()) {
    mesh.groups.push_back({.material = static_cast<uint32_t>(materials.size()),
                           .triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)});
    materials.emplace_back();
  }
}

Model in_stock_form(Model model) {
  for (Mesh& mesh : model.meshes) {
    mesh.normals.resize(mesh.positions.size(), vec3(0, 0, 1));
    mesh.uv0.resize(mesh.positions.size(), vec2(0));
    if (!is_skinned(mesh)) {
      mesh.influences.clear();
      mesh.bindings.resize(std::min<size_t>(mesh.bindings.size(), 1));
    }
    give_group(mesh, model.materials);
    sort_groups(mesh);
  }
  bind_to_known_bones(model);
  return model;
}

TrackGroup in_stock_form(TrackGroup group) {
  std::ranges::stable_sort(group.tracks, {}, [](const Track& track) { return to_legacy_text(track.name); });
  for (Track& track : group.tracks) {
    for (Curve* curve : {&track.position, &track.orientation, &track.scale_shear}) make_constant_if_one_key(*curve);
  }
  for (ScalarTrack& track : group.scalars) make_constant_if_one_key(track.value);
  return group;
}

}  // namespace granary::granny::writing
