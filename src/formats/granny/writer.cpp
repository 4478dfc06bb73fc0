#include "formats/granny/writer.hpp"

#include <algorithm>
#include <cmath>

#include "asset/pose.hpp"
#include "base/byte_writer.hpp"
#include "base/files.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/writer_checks.hpp"
#include "formats/granny/writer_forms.hpp"
#include "formats/granny/writer_types.hpp"

namespace granary::granny {
namespace writing {
namespace {

struct StoredTransform {
  uint32_t parts_in_use;
  vec3 position;
  vec4 orientation;
  mat3 scale_shear_rows;
};

StoredTransform to_stored(const Transform& transform) {
  const Transform identity;
  const quat& turn = transform.orientation;
  uint32_t parts = 0;
  if (transform.position != identity.position) parts |= kHasPosition;
  if (turn != identity.orientation) parts |= kHasOrientation;
  if (transform.scale_shear != identity.scale_shear) parts |= kHasScaleShear;
  return {parts, transform.position, {turn.x, turn.y, turn.z, turn.w}, glm::transpose(transform.scale_shear)};
}

struct StoredInfluences {
  std::array<uint8_t, 4> weights{};
  std::array<uint8_t, 4> bindings{};
};

// The weights fall from first to last. Their running sum is rounded, and not each, so that they add up to 255.
StoredInfluences stored_influences(const Influences& four) {
  std::array<std::pair<uint8_t, uint8_t>, 4> rounded{};
  float sum = 0;
  long given = 0;
  for (int i = 0; i < 4; ++i) {
    sum += four.weights[i];
    const long weight = std::lround(sum * 255) - given;
    given += weight;
    if (weight > 0) rounded[i] = {weight, four.bindings[i]};
  }
  std::ranges::stable_sort(rounded, std::greater(), &std::pair<uint8_t, uint8_t>::first);
  StoredInfluences stored;
  for (int i = 0; i < 4; ++i) std::tie(stored.weights[i], stored.bindings[i]) = rounded[i];
  return stored;
}

// For each binding, the box around the vertices that it moves, in its bone's space.
std::vector<Bounds> binding_bounds(const Mesh& mesh, const Skeleton& skeleton) {
  std::vector<Bounds> bounds(mesh.bindings.size());
  std::vector<mat4> to_bone;
  to_bone.reserve(mesh.bindings.size());
  for (const std::string& name : mesh.bindings) {
    to_bone.push_back(skeleton.bones[find_bone(skeleton, name)].inverse_bind);
  }
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const auto [weights, bindings] =
        mesh.influences.empty() ? StoredInfluences{.weights{255}} : stored_influences(mesh.influences[vertex]);
    for (size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) bounds[bindings[i]].add(transform_point(to_bone[bindings[i]], mesh.positions[vertex]));
    }
  }
  return bounds;
}

void set_curve(const Object& owner, std::string_view name, const Curve& curve) {
  const Object object = owner.inline_member(name);
  object.set("Degree", curve.degree);
  object.set_array("Knots", memory_of(curve.knots));
  object.set_array("Controls", memory_of(curve.controls));
}

class FileWriter {
 public:
  void add_model(const Model& model) {
    std::vector<Object> materials;
    materials.reserve(model.materials.size());
    for (const Material& material : model.materials) materials.push_back(add_material(model, material));
    const Object object = add(types_.model, model.name);
    object.link("Skeleton", add_skeleton(model.skeleton));
    object.set("InitialPlacement", to_stored(model.placement));
    const Object bindings = object.make_array("MeshBindings", model.meshes.size());
    for (size_t i = 0; i < model.meshes.size(); ++i) {
      bindings[i].link("Mesh", add_mesh(model.meshes[i], model.skeleton, materials));
    }
  }

  void add_clip(const Clip& clip) {
    std::vector<Object> groups;
    groups.reserve(clip.groups.size());
    for (const TrackGroup& group : clip.groups) groups.push_back(add_track_group(in_stock_form(group)));
    const Object object = add(types_.animation, clip.name);
    object.set("Duration", clip.duration);
    object.set("TimeStep", clip.time_step);
    object.link_all("TrackGroups", groups);
  }

  Bytes finish(std::string_view scene_path) {
    const Object tool = root_.make("ArtToolInfo");
    tool.set_text("FromArtToolName", "Granary");
    tool.set("UnitsPerMeter", 100.0f);
    tool.set("RightVector", vec3(1, 0, 0));
    tool.set("UpVector", vec3(0, 0, 1));
    tool.set("BackVector", vec3(0, -1, 0));
    // Readers know the game's files by that release.
    root_.make("ExporterInfo").set_text("ExporterName", "Granary, in the format of SDK version 2.4.0.7");
    root_.set_text("FromFileName", scene_path);
    for (const Member& member : types_.root.members) {
      if (member.kind == Kind::ReferenceArray) root_.link_all(member.name, listed_[member.element]);
    }
    return builder_.finish(root_);
  }

 private:
  // An object that the root lists.
  Object add(const Type& type) { return listed_[&type].emplace_back(builder_.add(type)); }
  Object add(const Type& type, std::string_view name) {
    const Object object = add(type);
    object.set_text("Name", name);
    return object;
  }

  Object add_parent_material(std::string_view name, const std::vector<std::pair<std::string_view, Object>>& maps) {
    const Object material = add(types_.material, name);
    const Object entries = material.make_array("Maps", maps.size());
    for (size_t i = 0; i < maps.size(); ++i) {
      entries[i].set_text("Usage", maps[i].first);
      entries[i].link("Map", maps[i].second);
    }
    return material;
  }

  // The innermost material, which holds a texture.
  Object bitmap(const std::string& path) {
    if (const auto known = bitmaps_.find(path); known != bitmaps_.end()) return known->second;
    const Object texture = add(types_.texture);
    texture.set_text("FromFileName", path);
    // A texture with no pixels in the file still describes them, as raw RGBA.
    texture.set("Encoding", int32_t{1});
    const Object layout = texture.inline_member("Layout");
    layout.set("BytesPerPixel", int32_t{4});
    layout.set("ShiftForComponent", std::array<int32_t, 4>{0, 8, 16, 24});
    layout.set("BitsForComponent", std::array<int32_t, 4>{8, 8, 8, 8});
    const Object material = add(types_.material, "Bitmap");
    material.link("Texture", texture);
    return bitmaps_.emplace(path, material).first->second;
  }

  Object add_layer(const Model& model, std::string_view name, int32_t texture, bool has_opacity_map) {
    if (texture == kNoTexture) return add_parent_material(name, {});
    const Object map = bitmap(model.textures[texture].path);
    if (!has_opacity_map) return add_parent_material(name, {{"Diffuse Color", map}});
    return add_parent_material(name, {{"Diffuse Color", map}, {"Opacity", map}});
  }

  Object add_material(const Model& model, const Material& material) {
    Object object = add_layer(model, material.name, material.stages[0].texture, material.has_opacity_map);
    if (material.stages.size() > 1 && material.stages[1].uv == UvSource::Uv1) {
      const Object lightmap = add_layer(model, "Lightmap", material.stages[1].texture, false);
      object = add_parent_material(material.name, {{"Material 1", object}, {"Material 2", lightmap}});
    }
    object.make("ExtendedData", &types_.material_flags).set("Two-sided", int32_t{material.two_sided});
    return object;
  }

  Object add_skeleton(const Skeleton& skeleton) {
    const Object object = add(types_.skeleton, skeleton.name);
    const Object bones = object.make_array("Bones", skeleton.bones.size());
    for (size_t i = 0; i < skeleton.bones.size(); ++i) {
      const Bone& bone = skeleton.bones[i];
      bones[i].set_text("Name", bone.name);
      bones[i].set("ParentIndex", bone.parent);
      bones[i].set("Transform", to_stored(bone.rest));
      bones[i].set("InverseWorldTransform", bone.inverse_bind);
    }
    return object;
  }

  Object add_vertices(const Mesh& mesh) {
    ByteWriter vertices;
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      vertices.write(mesh.positions[i]);
      if (is_skinned(mesh)) vertices.write(stored_influences(mesh.influences[i]));
      vertices.write(mesh.normals[i]);
      vertices.write(mesh.uv0[i]);
      if (!mesh.uv1.empty()) vertices.write(mesh.uv1[i]);
    }
    const Type* layout = mesh.uv1.empty() ? &types_.rigid_vertex : &types_.lightmapped_vertex;
    Section section = Section::RigidVertices;
    if (is_skinned(mesh)) {
      layout = &types_.skinned_vertex;
      section = Section::SkinnedVertices;
    }
    const Object object = add(types_.vertex_data);
    object.make_array("Vertices", mesh.positions.size(), layout, section).fill(vertices.view());
    return object;
  }

  // A mesh binds all of its model's materials, so its groups keep their numbers.
  Object add_mesh(const Mesh& mesh, const Skeleton& skeleton, std::span<const Object> materials) {
    const Object object = add(types_.mesh, mesh.name);
    const Object topology = add(types_.topology);
    object.link("PrimaryVertexData", add_vertices(mesh));
    object.link("PrimaryTopology", topology);
    topology.set_array("Groups", memory_of(mesh.groups));
    topology.set_array("Indices", memory_of(mesh.indices),
                       is_skinned(mesh) ? Section::SkinnedIndices : Section::RigidIndices);

    const Object material_bindings = object.make_array("MaterialBindings", materials.size());
    for (size_t i = 0; i < materials.size(); ++i) material_bindings[i].link("Material", materials[i]);

    const std::vector<Bounds> bounds = binding_bounds(mesh, skeleton);
    const Object bone_bindings = object.make_array("BoneBindings", mesh.bindings.size());
    for (size_t i = 0; i < mesh.bindings.size(); ++i) {
      bone_bindings[i].set_text("BoneName", mesh.bindings[i]);
      if (bounds[i].empty()) continue;
      bone_bindings[i].set("OBBMin", bounds[i].min);
      bone_bindings[i].set("OBBMax", bounds[i].max);
    }
    return object;
  }

  Object add_track_group(const TrackGroup& group) {
    constexpr int32_t kTravelTakenOut = 1;
    constexpr int32_t kTracksSorted = 2;
    const bool travels = group.loop_translation != vec3(0);
    const Object object = add(types_.track_group, group.name);
    object.set("InitialPlacement", to_stored(group.placement));
    object.set("AccumulationFlags", travels ? kTracksSorted | kTravelTakenOut : kTracksSorted);
    object.set("LoopTranslation", group.loop_translation);

    const Object tracks = object.make_array("TransformTracks", group.tracks.size());
    for (size_t i = 0; i < group.tracks.size(); ++i) {
      tracks[i].set_text("Name", group.tracks[i].name);
      set_curve(tracks[i], "PositionCurve", group.tracks[i].position);
      set_curve(tracks[i], "OrientationCurve", group.tracks[i].orientation);
      set_curve(tracks[i], "ScaleShearCurve", group.tracks[i].scale_shear);
    }
    const Object scalars = object.make_array("ScalarTracks", group.scalars.size());
    for (size_t i = 0; i < group.scalars.size(); ++i) {
      scalars[i].set_text("Name", group.scalars[i].name);
      set_curve(scalars[i], "ValueCurve", group.scalars[i].value);
    }
    if (group.marks.empty()) return object;

    const Object text_track = object.make_array("TextTracks", 1);
    text_track.set_text("Name", group.name);
    const Object entries = text_track.make_array("Entries", group.marks.size());
    for (size_t i = 0; i < group.marks.size(); ++i) {
      entries[i].set("TimeStamp", group.marks[i].time);
      entries[i].set_text("Text", group.marks[i].text);
    }
    return object;
  }

  Types types_;
  Builder builder_;
  Object root_ = builder_.add(types_.root);
  std::map<const Type*, std::vector<Object>> listed_;
  std::map<std::string, Object> bitmaps_;
};

}  // namespace
}  // namespace writing

Result<Bytes> write_granny(std::span<const Model> models, std::span<const Clip> clips, std::string_view scene_path) {
  for (const Model& model : models) GRANARY_CHECK(writing::check_stock(model));
  for (const Clip& clip : clips) GRANARY_CHECK(writing::check_stock(clip));

  writing::FileWriter writer;
  for (const Model& model : models) writer.add_model(writing::in_stock_form(model));
  for (const Clip& clip : clips) writer.add_clip(clip);
  Bytes file = writer.finish(scene_path);
  if (file.size() > kMaxFileSize) {
    return fail(kTooLarge, "it would have {} bytes; the limit is {}", file.size(), kMaxFileSize);
  }
  return file;
}

}  // namespace granary::granny
