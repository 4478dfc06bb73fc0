#include "formats/granny/reader.hpp"

#include <unordered_map>

#include <glm/gtc/type_ptr.hpp>

#include "formats/granny/codes.hpp"
#include "formats/granny/parts.hpp"

namespace granary::granny {
namespace {

constexpr size_t kMaxWarnings = 100;

// Gives each object of one kind its index in the document: the root's list comes first, then any that only a
// reference reaches. Reading through this list, and not by recursion, makes cycles and deep chains harmless.
class Numbering {
 public:
  int32_t index_of(const Object& object) {
    if (!object) return kNone;
    const auto [entry, is_new] = indices_.try_emplace(object.address().key(), objects_.size());
    if (is_new) objects_.push_back(object);
    return entry->second;
  }

  void add_all(const Array& list) {
    list.for_each([&](const Object& object) { index_of(object); });
  }

  // `read` may number more objects, which are then read too.
  template <class Read>
  auto read_all(const Tree& tree, Read read) {
    std::vector<decltype(read(Object()))> parts;
    while (parts.size() < objects_.size() && tree.ok()) parts.push_back(read(Object(objects_[parts.size()])));
    return parts;
  }

 private:
  std::unordered_map<uint64_t, int32_t> indices_;
  std::vector<Object> objects_;
};

ArtTool read_art_tool(const Object& source) {
  ArtTool tool{.name = source.text("FromArtToolName")};
  if (const float units = source.real("UnitsPerMeter"); is_sound(units) && units > 0) tool.units_per_metre = units;
  tool.origin = read_vector(source, "Origin", tool.origin);
  tool.right = read_vector(source, "RightVector", tool.right);
  tool.up = read_vector(source, "UpVector", tool.up);
  tool.back = read_vector(source, "BackVector", tool.back);
  return tool;
}

Bone read_bone(const Object& source, size_t index, Diagnostics& warnings) {
  Bone bone{.name = source.text("Name"), .parent = source.integer("ParentIndex", kNoBone)};
  if (bone.parent < kNoBone || std::cmp_greater_equal(bone.parent, index)) {
    warnings.push_back(warning(kRepaired, "bone '{}' names bone {} as its parent, which does not come before it",
                               bone.name, bone.parent));
    bone.parent = kNoBone;
  }
  bone.rest = read_transform(source, source.find("Transform") ? "Transform" : "LocalTransform", bone.name, warnings);
  const std::vector<float> inverse_bind = source.reals("InverseWorldTransform");
  if (inverse_bind.size() == 16 && is_sound(inverse_bind)) {
    bone.inverse_bind = mat4(glm::mat4x3(glm::make_mat4(inverse_bind.data())));
  } else {
    warnings.push_back(warning(kRepaired, "bone '{}' has no usable inverse bind matrix", bone.name));
  }
  return bone;
}

Skeleton read_skeleton(const Object& source, Diagnostics& warnings) {
  Skeleton skeleton{.name = source.text("Name")};
  source.array("Bones").for_each(
      [&](const Object& bone) { skeleton.bones.push_back(read_bone(bone, skeleton.bones.size(), warnings)); });
  return skeleton;
}

// Roughly what make_models needs for its copy of a mesh or a skeleton.
uint64_t cost_of(const Mesh& mesh) {
  uint64_t cost = mesh.name.size() + 4 * mesh.indices.size() + 256 * (1 + mesh.groups.size());
  cost += mesh.positions.size() * (64 + 24 * mesh.morph_targets.size());
  for (const std::string& name : mesh.bindings) cost += 32 + name.size();
  for (const MorphTarget& target : mesh.morph_targets) cost += 96 + target.name.size();
  return cost;
}

uint64_t cost_of(const Skeleton& skeleton) {
  uint64_t cost = skeleton.name.size();
  for (const Bone& bone : skeleton.bones) cost += sizeof bone + bone.name.size();
  return cost;
}

class SceneReader {
 public:
  SceneReader(Tree& tree, Diagnostics& warnings) : tree_(tree), warnings_(warnings) {}

  Document read(const Object& root) {
    Document document{.art_tool = read_art_tool(root.object("ArtToolInfo")),
                      .exporter = root.object("ExporterInfo").text("ExporterName"),
                      .source_path = root.text("FromFileName")};
    textures_.add_all(root.array("Textures"));
    materials_.add_all(root.array("Materials"));
    skeletons_.add_all(root.array("Skeletons"));
    meshes_.add_all(root.array("Meshes"));

    // Each kind is read after all that can refer to it.
    root.array("Models").for_each([&](const Object& model) {
      if (model) document.models.push_back(read_model(model));
    });
    document.meshes = meshes_.read_all(tree_, [&](const Object& mesh) { return read_bound_mesh(mesh); });
    document.skeletons =
        skeletons_.read_all(tree_, [&](const Object& bones) { return read_skeleton(bones, warnings_); });
    document.materials = materials_.read_all(tree_, [&](const Object& material) { return read_material(material); });
    document.textures = textures_.read_all(tree_, [&](const Object& texture) { return read_texture(tree_, texture); });
    for (auto& [material, path] : shader_textures_) {
      document.materials[material].shader_texture = static_cast<int32_t>(document.textures.size());
      document.textures.push_back({.path = std::move(path)});
    }
    root.array("Animations").for_each([&](const Object& clip) {
      if (clip) document.clips.push_back(read_clip(tree_, clip, document.stored_tracks.emplace_back(), warnings_));
    });
    pay_for_models(document);
    return document;
  }

 private:
  SourceModel read_model(const Object& source) {
    SourceModel model{.name = source.text("Name"), .skeleton = skeletons_.index_of(source.object("Skeleton"))};
    model.placement = read_transform(source, "InitialPlacement", model.name, warnings_);
    source.array("MeshBindings").for_each([&](const Object& binding) {
      if (const int32_t mesh = meshes_.index_of(binding.object("Mesh")); mesh != kNone) model.meshes.push_back(mesh);
    });
    return model;
  }

  SourceMesh read_bound_mesh(const Object& source) {
    SourceMesh bound{.mesh = read_mesh(tree_, source, warnings_)};
    source.array("MaterialBindings").for_each([&](const Object& binding) {
      bound.materials.push_back(materials_.index_of(binding.object("Material")));
    });
    return bound;
  }

  SourceMaterial read_material(const Object& source) {
    const Object extended_data = source.object("ExtendedData");
    if (std::string path = read_shader_texture(extended_data); !path.empty()) {
      shader_textures_.emplace_back(materials_.index_of(source), std::move(path));
    }
    SourceMaterial material{.name = source.text("Name"),
                            .texture = textures_.index_of(source.object("Texture")),
                            .two_sided = extended_data.integer("Two-sided") != 0};
    source.array("Maps").for_each([&](const Object& map) {
      material.maps.push_back(
          {map.text("Usage"), materials_.index_of(map.object(map.find("Map") ? "Map" : "Material"))});
    });
    return material;
  }

  void pay_for_models(const Document& document) {
    for (const SourceModel& model : document.models) {
      if (tree_.ok() && model.skeleton != kNone) tree_.spend(cost_of(document.skeletons[model.skeleton]));
      for (const uint32_t mesh : model.meshes) {
        if (tree_.ok()) tree_.spend(cost_of(document.meshes[mesh].mesh));
      }
    }
  }

  Tree& tree_;
  Diagnostics& warnings_;
  Numbering textures_;
  Numbering materials_;
  Numbering skeletons_;
  Numbering meshes_;
  std::vector<std::pair<int32_t, std::string>> shader_textures_;  // With their materials.
};

bool is_scene(const Object& root) {
  return std::ranges::any_of(std::array{"Meshes", "Models", "Skeletons", "Animations", "Materials", "Textures"},
                             [&](std::string_view name) { return root.find(name) != nullptr; });
}

bool has_triangles(const SourceMesh& source) { return !source.mesh.indices.empty(); }

}  // namespace

Transform read_transform(const Object& source, std::string_view member, std::string_view owner, Diagnostics& warnings) {
  const Transform transform = source.transform(member);
  if (is_sound(std::bit_cast<std::array<float, 16>>(transform))) return transform;
  warnings.push_back(warning(kRepaired, "the transform of '{}' is not finite", owner));
  return {};
}

vec3 read_vector(const Object& source, std::string_view member, vec3 absent) {
  const std::vector<float> values = source.reals(member);
  return values.size() == 3 && is_sound(values) ? glm::make_vec3(values.data()) : absent;
}

Result<Document> read_document(ByteView file, Diagnostics& warnings) {
  GRANARY_TRY(Container container, read_container(file));
  const bool names_string_database = container.header.names_string_database;
  Tree tree(std::move(container));
  const Object root = tree.root();
  GRANARY_CHECK(tree.status());
  if (!is_scene(root) && names_string_database) {
    return fail(kStringDatabase, "its names are kept outside the file, in a string database, which is not supported");
  }
  if (!is_scene(root)) return fail(kCorrupt, "the root object is no scene: it has no list of meshes, models or clips");

  Diagnostics found;
  Document document = SceneReader(tree, found).read(root);
  GRANARY_CHECK(tree.status());
  // With nothing else to read, a mesh that is left out is the whole file's failure.
  const auto unread = std::ranges::find(found, kVertexLayout.id, &Diagnostic::code);
  if (unread != found.end() && document.clips.empty() && std::ranges::none_of(document.meshes, has_triangles)) {
    return Failure(std::move(*unread).as(Severity::Error));
  }
  if (found.size() > kMaxWarnings) {
    found[kMaxWarnings] = warning(kRepaired, "{} more faults were repaired", found.size() - kMaxWarnings);
    found.resize(kMaxWarnings + 1);
  }
  append(warnings, std::move(found), "");
  return document;
}

}  // namespace granary::granny
