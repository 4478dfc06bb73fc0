#include "formats/granny/writer_checks.hpp"

#include <cmath>

#include "asset/spline.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/writer.hpp"

namespace granary::granny::writing {
namespace {

// Under half of a 255th, so that the stored weights add up to 255.
constexpr float kWeightSlack = 0.001f;

// Puts the name of the part in front of the error, if there is one.
Result<> within(std::string_view kind, std::string_view name, Result<> result) {
  if (result) return {};
  return fail(kCannotWrite, "{} \"{}\": {}", kind, name, result.error().message);
}

Result<> check_stream(std::string_view what, size_t size, size_t vertices) {
  if (size == 0 || size == vertices) return {};
  return fail(kCannotWrite, "it has {} {} for {} vertices", size, what, vertices);
}

Result<> check_streams(const Mesh& mesh) {
  const size_t vertices = mesh.positions.size();
  GRANARY_CHECK(check_stream("normals", mesh.normals.size(), vertices));
  GRANARY_CHECK(check_stream("texture coordinates", mesh.uv0.size(), vertices));
  GRANARY_CHECK(check_stream("second texture coordinates", mesh.uv1.size(), vertices));
  GRANARY_CHECK(check_stream("colours", mesh.colours.size(), vertices));
  GRANARY_CHECK(check_stream("sets of weights", mesh.influences.size(), vertices));
  GRANARY_CHECK(check_stream("second sets of weights", mesh.more_influences.size(), vertices));
  if (mesh.influences.empty() && !mesh.more_influences.empty()) {
    return fail(kCannotWrite, "it has second sets of weights, but no first ones");
  }
  for (const MorphTarget& target : mesh.morph_targets) {
    if (target.positions.size() != vertices) {
      return fail(kCannotWrite, "morph target \"{}\" moves {} of {} vertices", target.name, target.positions.size(),
                  vertices);
    }
    GRANARY_CHECK(within("morph target", target.name, check_stream("normals", target.normals.size(), vertices)));
  }
  return {};
}

Result<> check_weights(const Mesh& mesh, size_t vertex) {
  float sum = 0;
  for (const std::vector<Influences>* set : {&mesh.influences, &mesh.more_influences}) {
    if (set->empty()) continue;
    const Influences& four = (*set)[vertex];
    for (int i = 0; i < 4; ++i) {
      if (four.bindings[i] >= mesh.bindings.size()) {
        return fail(kCannotWrite, "vertex {} follows bone {}, but the mesh has {}", vertex, four.bindings[i],
                    mesh.bindings.size());
      }
      if (four.weights[i] < 0) return fail(kCannotWrite, "vertex {} has a negative weight", vertex);
      sum += four.weights[i];
    }
  }
  if (std::abs(sum - 1) <= kWeightSlack) return {};
  return fail(kCannotWrite, "the weights of vertex {} add up to {}, not to 1", vertex, sum);
}

Result<> check_triangles(const Mesh& mesh, size_t materials) {
  if (mesh.indices.size() % 3 != 0) return fail(kCannotWrite, "its last triangle has fewer than three corners");
  for (const uint32_t index : mesh.indices) {
    if (index < mesh.positions.size()) continue;
    return fail(kCannotWrite, "a triangle uses vertex {}, but the mesh has {}", index, mesh.positions.size());
  }
  uint64_t grouped = 0;
  for (const TriangleGroup& group : mesh.groups) {
    grouped += group.triangle_count;
    if (group.material >= materials) {
      return fail(kCannotWrite, "a group uses material {}, but the model has {}", group.material, materials);
    }
    if (uint64_t{group.first_triangle} + group.triangle_count > mesh.indices.size() / 3) {
      return fail(kCannotWrite, "a group goes past the last triangle");
    }
  }
  // Some files draw a triangle twice. Each use is written out, so a small file could ask for an endless one.
  constexpr uint64_t kMostUses = 8;
  if (grouped > kMostUses * (mesh.indices.size() / 3)) return fail(kCannotWrite, "its groups overlap many times over");
  return {};
}

Result<> check_mesh(const Mesh& mesh, size_t materials) {
  GRANARY_CHECK(check_streams(mesh));
  for (size_t vertex = 0; vertex < mesh.influences.size(); ++vertex) GRANARY_CHECK(check_weights(mesh, vertex));
  return check_triangles(mesh, materials);
}

Result<> check_material(const Material& material, size_t textures) {
  if (material.stages.empty()) return fail(kCannotWrite, "it has no texture stage");
  for (const TextureStage& stage : material.stages) {
    if (stage.texture == kNoTexture || static_cast<size_t>(stage.texture) < textures) continue;
    return fail(kCannotWrite, "it uses texture {}, but the model has {}", stage.texture, textures);
  }
  return {};
}

Result<> check_model(const Model& model) {
  for (size_t i = 0; i < model.skeleton.bones.size(); ++i) {
    const Bone& bone = model.skeleton.bones[i];
    if (bone.parent == kNoBone || static_cast<size_t>(bone.parent) < i) continue;
    return fail(kCannotWrite, "bone \"{}\" does not come after its parent", bone.name);
  }
  for (const Material& material : model.materials) {
    GRANARY_CHECK(within("material", material.name, check_material(material, model.textures.size())));
  }
  for (const Mesh& mesh : model.meshes) {
    GRANARY_CHECK(within("mesh", mesh.name, check_mesh(mesh, model.materials.size())));
  }
  return {};
}

Result<> check_curve(const Curve& curve, size_t dimension) {
  if (curve.degree > kMaxCurveDegree) {
    return fail(kCannotWrite, "a curve has degree {}; the limit is {}", curve.degree, kMaxCurveDegree);
  }
  if (curve.controls.size() != curve.knots.size() * dimension) {
    return fail(kCannotWrite, "a curve has {} numbers for {} keys of {} each", curve.controls.size(),
                curve.knots.size(), dimension);
  }
  return {};
}

Result<> check_group(const TrackGroup& group) {
  for (const Track& track : group.tracks) {
    GRANARY_CHECK(within("track", track.name, check_curve(track.position, 3)));
    GRANARY_CHECK(within("track", track.name, check_curve(track.orientation, 4)));
    GRANARY_CHECK(within("track", track.name, check_curve(track.scale_shear, 9)));
  }
  for (const ScalarTrack& track : group.scalars)
    GRANARY_CHECK(within("track", track.name, check_curve(track.value, 1)));
  return {};
}

Result<> check_stock_mesh(const Mesh& mesh) {
  if (mesh.positions.size() > kMaxMeshVertices) {
    return fail(kCannotWrite, "it has {} vertices; the limit is {}, so split the mesh", mesh.positions.size(),
                kMaxMeshVertices);
  }
  if (is_skinned(mesh) && mesh.bindings.size() > kMaxMeshBones) {
    return fail(kCannotWrite, "it follows {} bones; the limit is {}, so split the mesh", mesh.bindings.size(),
                kMaxMeshBones);
  }
  if (!mesh.colours.empty()) return fail(kCannotWrite, "the game has no vertex colours");
  if (!mesh.morph_targets.empty()) return fail(kCannotWrite, "the game has no morph targets");
  if (!mesh.more_influences.empty()) return fail(kCannotWrite, "the game has at most four weights on a vertex");
  if (is_skinned(mesh) && !mesh.uv1.empty()) return fail(kCannotWrite, "the game has one UV map on a skinned mesh");
  return {};
}

Result<> check_stock_track(const Track& track) {
  for (const Curve* curve : {&track.position, &track.orientation, &track.scale_shear}) {
    if (curve->degree <= kMaxStockDegree || curve->knots.size() <= 1) continue;
    return fail(kCannotWrite, "a curve has degree {}; the game's have at most {}", curve->degree, kMaxStockDegree);
  }
  return {};
}

}  // namespace

Result<> check_sound(const Model& model) { return within("model", model.name, check_model(model)); }

Result<> check_sound(const Clip& clip) {
  for (const TrackGroup& group : clip.groups) GRANARY_CHECK(within("clip", clip.name, check_group(group)));
  return {};
}

Result<> check_stock(const Model& model) {
  GRANARY_CHECK(check_sound(model));
  for (const Mesh& mesh : model.meshes) {
    GRANARY_CHECK(within("model", model.name, within("mesh", mesh.name, check_stock_mesh(mesh))));
  }
  return {};
}

Result<> check_stock(const Clip& clip) {
  GRANARY_CHECK(check_sound(clip));
  for (const TrackGroup& group : clip.groups) {
    for (const Track& track : group.tracks) {
      GRANARY_CHECK(within("clip", clip.name, within("track", track.name, check_stock_track(track))));
    }
  }
  return {};
}

}  // namespace granary::granny::writing
