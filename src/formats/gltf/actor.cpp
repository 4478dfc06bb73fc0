#include "formats/gltf/actor.hpp"

#include <algorithm>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/virtual_path.hpp"
#include "formats/gltf/body_spheres.hpp"
#include "formats/gltf/codes.hpp"
#include "formats/gltf/figure.hpp"
#include "formats/gltf/mesh.hpp"

namespace granary::gltf {
namespace {

// A bone with no vertices can still be given a weapon, so this much around every joint is kept exact, in metres.
constexpr float kJointRadius = 0.05f;
// Shear that moves nothing by this share of the tolerance is an exporter's rounding, and is dropped.
constexpr float kShearShare = 0.02f;

// The bones that a vertex follows, as indices into the mesh's bindings.
void for_each_binding(const Mesh& mesh, size_t vertex, auto visit) {
  if (mesh.influences.empty()) {
    visit(0);
    return;
  }
  for (const std::vector<Influences>* set : {&mesh.influences, &mesh.more_influences}) {
    for (int i = 0; i < 4 && !set->empty(); ++i) {
      if ((*set)[vertex].weights[i] > 0) visit((*set)[vertex].bindings[i]);
    }
  }
}

// What a part's bone follows: a bone of a body, through a fixed matrix from that bone's space to the part's vertices.
struct Anchor {
  int32_t bone = kNoBone;  // None stays where `from_vertices` puts it in the model.
  mat4 from_vertices{1};
};

// Every kind of attachment comes to this, so hair and weapons need no bones of their own.
std::vector<Anchor> anchors_of(const Part& part, const Skeleton& body) {
  const Skeleton& own = part.model->skeleton;
  const Pose rest = part.attachment == Attachment::ToBone ? rest_pose(own, mat4(1)) : rest_pose(*part.model);
  const int32_t holder = find_bone(body, part.bone);
  std::vector<Anchor> anchors;  // At first, from each bone's own space.
  for (int32_t i = 0; i < std::ssize(own.bones); ++i) {
    const Bone& bone = own.bones[i];
    if (part.attachment == Attachment::Body) {
      anchors.push_back({i});
    } else if (part.attachment == Attachment::ToBone) {
      anchors.push_back({holder, rest[i]});
    } else if (const int32_t twin = find_bone(body, bone.name); twin != kNoBone) {
      anchors.push_back({twin});
    } else if (bone.parent != kNoBone) {
      anchors.push_back({anchors[bone.parent].bone, anchors[bone.parent].from_vertices * to_matrix(bone.rest)});
    } else {
      anchors.push_back({kNoBone, rest[i]});
    }
  }
  for (size_t i = 0; i < anchors.size(); ++i) anchors[i].from_vertices *= own.bones[i].inverse_bind;
  return anchors;
}

// A mesh, with an anchor for each of its bindings, or one if it has none.
struct BoundMesh {
  const Mesh* mesh;
  const Part* part;
  size_t body;
  std::vector<Anchor> anchors;
};

// How each bone's node is turned and scaled in the model.
std::vector<mat3> nodes_at_rest(std::span<const RigBone> bones, std::span<const BoneCurve> rest) {
  std::vector<mat3> matrices;
  for (size_t i = 0; i < bones.size(); ++i) {
    const mat3 local(to_matrix(rest[i].at(0)));
    matrices.push_back(bones[i].parent == kNoBone ? local : matrices[bones[i].parent] * local);
  }
  return matrices;
}

// The joints of a skin, which are nodes, and their inverse bind matrices.
struct Skin {
  std::vector<uint32_t> joints;
  std::vector<mat4> inverse_binds;
};

class FigureBuilder {
 public:
  FigureBuilder(Builder& builder, const Actor& actor, Diagnostics& warnings)
      : builder_(builder), actor_(actor), warnings_(warnings) {
    for (const Part& part : actor.parts) {
      const bool is_body = part.attachment == Attachment::Body;
      if (is_body) figure_.bodies.push_back({part.model.get(), Space(part.model->basis)});
      bind_meshes(part, is_body ? figure_.bodies.size() - 1 : 0);
      // Bones keep their names, and all else gives way to them.
      for (const Bone& bone : part.model->skeleton.bones) {
        if (is_body) reserved_.try_emplace(bone.name, 1);
      }
    }
    figure_.root = builder.add_node({.name = other_name(actor.name.empty() ? "actor" : actor.name)});
  }

  Figure build(std::span<const Animation> animations, const AnimationOptions& options) {
    for (size_t i = 0; i < figure_.bodies.size(); ++i) {
      Body& body = figure_.bodies[i];
      for (const Bone& bone : body.model->skeleton.bones) body.bones.push_back({.parent = bone.parent});
      // A bone that shears in the source keeps its helper, which users may know by name, even if its node does not.
      measure_bones(i);
      choose_splits(body, animations, options);
      if (!options.whole_bones && choose_stretches(body)) {
        measure_bones(i);
        choose_splits(body, animations, options);
      }
      add_bones(body);
    }
    for (const BoundMesh& bound : meshes_) add_mesh(bound);
    for (const AttachedEffect& effect : actor_.effects) add_effect_node(effect);
    return std::move(figure_);
  }

 private:
  void bind_meshes(const Part& part, size_t body) {
    const Skeleton& skeleton = figure_.bodies[body].model->skeleton;
    const std::vector<Anchor> anchors = anchors_of(part, skeleton);
    for (const Mesh& mesh : part.model->meshes) {
      BoundMesh& bound = meshes_.emplace_back(&mesh, &part, body);
      for (const std::string& name : mesh.bindings) {
        const int32_t bone = find_bone(part.model->skeleton, name);
        bound.anchors.push_back(bone == kNoBone ? Anchor() : anchors[bone]);
      }
      if (bound.anchors.empty()) bound.anchors.emplace_back();
    }
  }

  std::string other_name(std::string_view wanted) { return unique_name(wanted, reserved_); }

  std::string bone_name(const std::string& wanted) {
    if (wanted.empty()) return other_name("bone");
    const bool is_first = bone_names_.try_emplace(wanted).second;
    return is_first ? wanted : other_name(wanted);
  }

  void measure_bones(size_t index) {
    Body& body = figure_.bodies[index];
    for (RigBone& bone : body.bones) bone.moved = {vec3(-kJointRadius), vec3(kJointRadius)};
    std::vector<mat4> to_joints(body.bones.size());
    for (int32_t i = 0; i < std::ssize(to_joints); ++i) to_joints[i] = body.to_joint(i);
    for (const BoundMesh& bound : meshes_) {
      for (size_t vertex = 0; bound.body == index && vertex < bound.mesh->positions.size(); ++vertex) {
        for_each_binding(*bound.mesh, vertex, [&](size_t binding) {
          const auto& [bone, from_vertices] = bound.anchors[binding];
          if (bone == kNoBone) return;
          body.bones[bone].moved.add(
              transform_point(to_joints[bone], transform_point(from_vertices, bound.mesh->positions[vertex])));
        });
      }
    }
  }

  // Whether any bone has one.
  static bool choose_stretches(Body& body) {
    const std::vector<mat3> rest = nodes_at_rest(body.bones, body.curves(nullptr, Playback::InPlace));
    for (size_t i = 0; i < rest.size(); ++i) body.bones[i].stretch = stretch_of(rest[i]);
    return std::ranges::any_of(body.bones, [](const RigBone& bone) { return bone.stretch != mat3(1); });
  }

  // How far from each joint, in its own space, lies the farthest thing that it moves at rest.
  static std::vector<float> reaches_of(const Body& body, std::span<const BoneCurve> rest) {
    std::vector<float> reach(body.bones.size());
    for (size_t i = reach.size(); i-- > 0;) {
      const RigBone& bone = body.bones[i];
      reach[i] = std::max(reach[i], bone.reach());
      if (bone.parent != kNoBone) {
        reach[bone.parent] = std::max(reach[bone.parent], glm::length(rest[i].at(0).position) + reach[i]);
      }
    }
    return reach;
  }

  static void choose_splits(Body& body, std::span<const Animation> animations, const AnimationOptions& options) {
    const std::vector<BoneCurve> rest = body.curves(nullptr, options.playback);
    const std::vector<float> reach = reaches_of(body, rest);
    const std::vector<mat3> rest_matrices = nodes_at_rest(body.bones, rest);
    const auto look_at = [&](std::span<const BoneCurve> curves) {
      for (size_t i = 0; i < curves.size(); ++i) {
        RigBone& bone = body.bones[i];
        const float scale = bone.parent == kNoBone ? 1 : glm::length(rest_matrices[bone.parent][0]);
        bone.is_split = bone.is_split || curves[i].shear() * reach[i] * scale > kShearShare * options.tolerance;
      }
    };
    look_at(rest);
    for (const Animation& animation : animations) look_at(body.curves(&animation.clip, options.playback));
    for (size_t i = 0; i < rest.size(); ++i) {
      body.bones[i].rest = body.bones[i].is_split ? split_shear(rest[i].at(0)) : SplitTransform{to_trs(rest[i].at(0))};
    }
  }

  void add_bones(Body& body) {
    for (size_t i = 0; i < body.bones.size(); ++i) {
      const RigBone& bone = body.bones[i];
      const std::string name = bone_name(body.model->skeleton.bones[i].name);
      const uint32_t outer =
          builder_.add_node({.name = bone.is_split ? other_name(name + "_shear") : name,
                             .parent = bone.parent == kNoBone ? figure_.root : body.nodes[bone.parent].joint,
                             .pose = bone.rest.outer});
      body.nodes.push_back(
          {outer, bone.is_split ? builder_.add_node({name, outer, {.rotation = bone.rest.inner}}) : outer});
    }
  }

  void add_mesh(const BoundMesh& bound) {
    Body& body = figure_.bodies[bound.body];
    const Mesh& mesh = *bound.mesh;
    const bool is_held = bound.part->attachment == Attachment::ToBone;
    Node node{.name = other_name(mesh.name.empty() ? "mesh" : mesh.name)};
    // A clip's file has no triangles, and needs only the skin.
    const auto add_moved = [&](std::span<const mat4> skin, std::span<const uint16_t> joints) {
      if (mesh.groups.empty()) return Index();
      return add_meshes(builder_, mesh.name, std::array{transform_mesh(mesh, skin)}, *bound.part->model, joints);
    };
    if (mesh.influences.empty() || is_held) {
      // It follows one bone, so it is that bone's child and needs no skin.
      const int32_t bone = bound.anchors[0].bone;
      std::vector<mat4> matrices;
      matrices.reserve(bound.anchors.size());
      for (const Anchor& anchor : bound.anchors) {
        matrices.push_back((bone == kNoBone ? body.space.to_display() : body.to_joint(bone)) * anchor.from_vertices);
      }
      node.parent = bone == kNoBone ? figure_.root : body.nodes[bone].joint;
      node.mesh = add_moved(matrices, {});
    } else {
      std::vector<uint16_t> joints;
      node.skin = add_skin(bound, joints);
      node.mesh = add_moved(std::array{body.space.to_display()}, joints);
      if (const size_t count = count_over_four_weights(mesh, joints); count > 0 && node.mesh) {
        warnings_.push_back(warning(kManyWeights, "over four bones move {} of the vertices of '{}'; Unity keeps four",
                                    count, node.name));
      }
    }
    if (!node.mesh) return;
    const uint32_t index = builder_.add_node(std::move(node));
    if (!mesh.morph_targets.empty()) body.morphed.push_back({&mesh, index});
  }

  // Its axes are those of an effect in display space. A node's offset turns with its parent and an effect's does not,
  // so the offset is right at rest, and `extras` has it too.
  void add_effect_node(const AttachedEffect& effect) {
    const auto body = std::ranges::find(figure_.bodies, actor_.parts[effect.part].model.get(), &Body::model);
    if (body == figure_.bodies.end()) return;
    const mat3 to_display(body->space.to_display());
    const vec3 offset = to_display * effect.position + 0.0f;
    Node node{.name = other_name(stem_of(effect.file)), .parent = figure_.root, .pose = {.translation = offset}};
    const int32_t bone = effect.bone.empty() ? kNoBone : find_bone(body->model->skeleton, effect.bone);
    if (bone != kNoBone) {
      const mat3 at_rest = nodes_at_rest(body->bones, body->curves(nullptr, Playback::InPlace))[bone];
      const vec3 moved = glm::inverse(at_rest) * offset;
      node.parent = body->nodes[bone].joint;
      node.pose = {.translation = std::isfinite(glm::dot(moved, moved)) ? moved : vec3(0),
                   .rotation = to_transform(mat4(mat3(body->to_joint(bone)) * glm::inverse(to_display))).orientation};
    }
    node.extras = [file = effect.file, offset](JsonWriter& json) {
      json.field("effect", file);
      write_vector(json, "position", offset);
    };
    builder_.add_node(std::move(node));
  }

  // Every node of the skeleton, so that importers make one whole armature of it, helpers and all.
  Skin whole_skin(const Body& body) const {
    Skin skin;
    for (size_t i = 0; i < body.nodes.size(); ++i) {
      const mat4 inverse_bind = body.inverse_bind(static_cast<int32_t>(i), body.model->skeleton.bones[i].inverse_bind);
      if (body.bones[i].is_split) {
        skin.joints.push_back(body.nodes[i].outer);
        skin.inverse_binds.push_back(glm::mat4_cast(body.bones[i].rest.inner) * inverse_bind);
      }
      skin.joints.push_back(body.nodes[i].joint);
      skin.inverse_binds.push_back(inverse_bind);
    }
    return skin;
  }

  // Fills `joints` with the joint of each binding. Meshes that agree on their matrices share a skin.
  uint32_t add_skin(const BoundMesh& bound, std::vector<uint16_t>& joints) {
    const Body& body = figure_.bodies[bound.body];
    std::vector<bool> weighted(bound.anchors.size());
    for (size_t vertex = 0; vertex < bound.mesh->positions.size(); ++vertex) {
      for_each_binding(*bound.mesh, vertex, [&](size_t binding) { weighted[binding] = true; });
    }

    // Joints are numbered in 16 bits.
    Skin skin = 2 * body.nodes.size() + bound.anchors.size() <= UINT16_MAX ? whole_skin(body) : Skin();
    std::vector<bool> in_use(skin.joints.size());
    joints.resize(bound.anchors.size());
    for (size_t i = 0; i < joints.size(); ++i) {
      if (!weighted[i]) continue;
      const auto& [bone, from_vertices] = bound.anchors[i];
      const mat4 inverse_bind =
          bone == kNoBone
              ? mat4(glm::mat4x3(body.space.to_display() * from_vertices * glm::inverse(body.space.to_display())))
              : body.inverse_bind(bone, from_vertices);
      const uint32_t node = bone == kNoBone ? figure_.root : body.nodes[bone].joint;
      size_t joint = std::ranges::find(skin.joints, node) - skin.joints.begin();
      // A node has one matrix in a skin, so a second binding to it needs a child that stands in the same place.
      const bool is_taken = joint < in_use.size() && in_use[joint] && skin.inverse_binds[joint] != inverse_bind;
      if (is_taken || joint == skin.joints.size()) {
        joint = skin.joints.size();
        skin.joints.push_back(
            is_taken || bone == kNoBone ? builder_.add_node({other_name(bound.mesh->bindings[i]), node}) : node);
        skin.inverse_binds.emplace_back();
        in_use.push_back(false);
      }
      skin.inverse_binds[joint] = inverse_bind;
      in_use[joint] = true;
      joints[i] = joint;
    }

    const uint32_t matrices =
        builder_.add_accessor({memory_of(skin.inverse_binds), 16, Accessor::Float, Use::InverseBinds});
    const auto [known, is_new] = skins_.try_emplace({skin.joints, matrices}, builder_.size_of(List::Skins));
    if (!is_new) return known->second;
    return builder_.add(List::Skins, [&](JsonWriter& json) {
      json.field("name", bound.part->model->name);
      json.field("inverseBindMatrices", matrices);
      json.key("joints").values(skin.joints);
    });
  }

  Builder& builder_;
  const Actor& actor_;
  Diagnostics& warnings_;
  Figure figure_;
  std::vector<BoundMesh> meshes_;
  std::map<std::string, uint32_t> reserved_;
  std::map<std::string, uint32_t> bone_names_;
  std::map<std::pair<std::vector<uint32_t>, uint32_t>, uint32_t> skins_;
};

}  // namespace

std::vector<BoneCurve> Body::curves(const Clip* clip, Playback playback) const {
  const TrackGroup* group = clip ? choose_group(*clip, *model) : nullptr;
  std::vector<BoneCurve> all;
  for (const Track* track : bind_tracks(group, model->skeleton)) {
    const RigBone& bone = bones[all.size()];
    BoneCurve curve(space, *model, all.size(), bone.stretch,
                    bone.parent == kNoBone ? mat3(1) : bones[bone.parent].stretch);
    curve.play(track, group, clip ? clip->duration : 0, playback);
    all.push_back(curve);
  }
  return all;
}

void add_actor(Builder& builder, const Actor& actor, std::span<const Animation> animations,
               const AnimationOptions& options, Diagnostics& warnings) {
  assert(!actor.parts.empty() && actor.parts[0].attachment == Attachment::Body);
  const Figure figure = FigureBuilder(builder, actor, warnings).build(animations, options);
  add_animations(builder, figure, animations, options, warnings);
  add_body_spheres(builder, figure, actor.spheres);
}

}  // namespace granary::gltf
