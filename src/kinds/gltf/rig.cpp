#include "kinds/gltf/rig.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "base/text.hpp"
#include "formats/gltf/builder.hpp"
#include "kinds/gltf/codes.hpp"

namespace granary::kinds {
namespace {

using gltf::read::Document;
using gltf::read::Index;
using gltf::read::Node;

constexpr size_t kBlenderNameLength = 63;
constexpr double kMovedCentimetres = 1;

double largest_difference(const dmat4& a, const dmat4& b) {
  double largest = 0;
  for (int i = 0; i < 4; ++i) largest = std::max(largest, glm::distance(a[i], b[i]));
  return largest;
}

// A skin's matrices say where its joints were bound, but not in which space. `shown` is the pose that the file shows.
dmat4 space_of(const gltf::read::Skin& skin, const Document& document, std::span<const dmat4> shown) {
  const auto shown_space = [&](size_t joint) { return shown[skin.joints[joint]] * dmat4(skin.inverse_binds[joint]); };
  const size_t top = std::ranges::min_element(skin.joints) - skin.joints.begin();
  const dmat4 of_top = shown_space(top);
  const auto agrees = [&](size_t joint) {
    return largest_difference(shown_space(joint), of_top) < 1e-3 * glm::length(of_top[0]);
  };
  if (std::ranges::all_of(std::views::iota(size_t{0}, skin.joints.size()), agrees)) return of_top;

  // The file shows another pose. Exporters bind in the space of the scene, or in that of the armature.
  const Index parent = document.nodes[skin.joints[top]].parent;
  const dmat4 armature = parent ? shown[*parent] : dmat4(1);
  const bool is_armature = largest_difference(armature, of_top) < largest_difference(dmat4(1), of_top);
  const dmat4 space = is_armature ? armature : dmat4(1);
  const double volume = glm::determinant(of_top) / glm::determinant(space);
  return volume > 0.25 && volume < 4 ? space : of_top;
}

// A joint of several skins stands where the first has it.
std::vector<dmat4> binds_of(const Document& document) {
  const auto chain = [&](std::span<const std::optional<dmat4>> fixed) {
    std::vector<dmat4> matrices;
    for (const Node& node : document.nodes) {
      const dmat4 parent = node.parent ? matrices[*node.parent] : dmat4(1);
      matrices.push_back(fixed[matrices.size()].value_or(parent * local_matrix(node)));
    }
    return matrices;
  };
  std::vector<std::optional<dmat4>> bound(document.nodes.size());
  const std::vector<dmat4> shown = chain(bound);
  for (const gltf::read::Skin& skin : document.skins) {
    const dmat4 space = space_of(skin, document, shown);
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      const std::optional<dmat4> bind = inverse_of(skin.inverse_binds[i]);
      if (bind && !bound[skin.joints[i]]) bound[skin.joints[i]] = space * *bind;
    }
  }
  std::vector<dmat4> binds = chain(bound);
  for (dmat4& bind : binds) bind = kToGame * bind;
  return binds;
}

std::vector<bool> joints_of(const Document& document) {
  std::vector<bool> is_joint(document.nodes.size());
  for (const gltf::read::Skin& skin : document.skins) {
    for (const uint32_t joint : skin.joints) is_joint[joint] = true;
  }
  return is_joint;
}

// ---- The original's skeleton.

// An armature or a mesh can have the name of a bone, so joints come first.
std::map<std::string_view, uint32_t> nodes_by_name(const Document& document) {
  const std::vector<bool> is_joint = joints_of(document);
  std::map<std::string_view, uint32_t> nodes;
  for (const bool joints : {true, false}) {
    for (uint32_t i = 0; i < is_joint.size(); ++i) {
      if (is_joint[i] == joints && !document.nodes[i].name.empty()) nodes.try_emplace(document.nodes[i].name, i);
    }
  }
  return nodes;
}

std::vector<Index> match_bones(const Skeleton& skeleton, std::map<std::string_view, uint32_t> unmatched) {
  std::vector<Index> nodes;
  for (const Bone& bone : skeleton.bones) {
    auto node = unmatched.extract(bone.name);
    if (!node) node = unmatched.extract(std::string_view(bone.name).substr(0, kBlenderNameLength));
    nodes.push_back(node ? Index(node.mapped()) : std::nullopt);
  }
  return nodes;
}

void take_original(Rig& rig, const Document& document, std::span<const Model> originals) {
  const std::map<std::string_view, uint32_t> names = nodes_by_name(document);
  std::pair<ptrdiff_t, bool> best{-1, false};
  for (const Model& model : originals) {
    std::vector<Index> nodes = match_bones(model.skeleton, names);
    const auto is_found = [](const Index& node) { return node.has_value(); };
    const std::pair score{std::ranges::count_if(nodes, is_found), !model.meshes.empty()};
    if (score <= best) continue;
    best = score;
    rig.original = &model;
    rig.nodes = std::move(nodes);
  }
  rig.model = {.name = rig.original->name, .skeleton = rig.original->skeleton, .placement = rig.original->placement};
}

void warn_of_moved_bones(const Rig& rig, Diagnostics& warnings) {
  const std::vector<dmat4> wanted = bind_pose(rig.model);
  size_t moved = 0;
  std::pair<double, std::string_view> farthest;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!rig.nodes[i]) continue;
    const double distance = glm::distance(wanted[i][3], rig.binds[*rig.nodes[i]][3]);
    if (distance > kMovedCentimetres) ++moved;
    if (distance > farthest.first) farthest = {distance, rig.model.skeleton.bones[i].name};
  }
  if (moved == 0) return;
  warnings.push_back(warning(kMovedBones,
                             "the original has {} in another place, '{}' by {:.1f} cm; its places are used",
                             count_of(moved, "bone"), farthest.second, farthest.first));
}

// ---- A skeleton of its own.

// The joints, and the nodes that a clip moves with a rigid mesh on them. Left out are the nodes that Granary's export
// adds to hold a bone's shear.
std::vector<bool> choose_bones(const Document& document) {
  const size_t count = document.nodes.size();
  std::vector<bool> is_bone = joints_of(document);
  std::vector<bool> carries_mesh(count);
  for (size_t i = count; i-- > 0;) {
    const Node& node = document.nodes[i];
    if (node.mesh && !node.skin) carries_mesh[i] = true;
    if (node.parent && carries_mesh[i]) carries_mesh[*node.parent] = true;
  }
  for (const gltf::read::Animation& animation : document.animations) {
    for (const gltf::read::Channel& channel : animation.channels) {
      if (carries_mesh[channel.node]) is_bone[channel.node] = true;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    const Index parent = document.nodes[i].parent;
    if (!parent || !is_bone[*parent] || document.nodes[*parent].name != document.nodes[i].name + "_shear") continue;
    is_bone[*parent] = false;
    is_bone[i] = true;
  }
  return is_bone;
}

// The game wants one bone above all others, and above every rigid mesh.
bool has_one_root(const Document& document, const std::vector<bool>& is_bone) {
  std::vector<bool> is_below_bone(is_bone.size());
  size_t roots = 0;
  for (size_t i = 0; i < is_bone.size(); ++i) {
    const Node& node = document.nodes[i];
    is_below_bone[i] = node.parent && (is_bone[*node.parent] || is_below_bone[*node.parent]);
    if (is_below_bone[i]) continue;
    if (is_bone[i]) {
      ++roots;
    } else if (node.mesh && !node.skin) {
      return false;
    }
  }
  return roots == 1;
}

// Bones get no scale at rest: whatever the game hangs on one would take it.
Result<> make_skeleton(Rig& rig, const Document& document, std::string_view name) {
  const std::vector<bool> is_bone = choose_bones(document);
  const auto count = static_cast<size_t>(std::ranges::count(is_bone, true));
  if (count >= kMaxImportedBones) {
    return fail(kImportTooLarge, "it has {} bones, and must have fewer than {}", count, kMaxImportedBones);
  }
  std::vector<Bone>& bones = rig.model.skeleton.bones;
  std::map<std::string, uint32_t> taken;
  // A clip finds its model by this name, so with bones it cannot be the name of either file.
  if (!has_one_root(document, is_bone)) {
    bones.push_back({.name = gltf::unique_name(count == 0 ? name : "Scene Root", taken)});
    rig.nodes.emplace_back();
  }
  const int32_t top = bones.empty() ? kNoBone : 0;
  std::vector<int32_t> holders;  // For each node, the nearest bone at or above it.
  for (uint32_t i = 0; i < is_bone.size(); ++i) {
    const Node& node = document.nodes[i];
    const int32_t parent = node.parent ? holders[*node.parent] : top;
    holders.push_back(is_bone[i] ? static_cast<int32_t>(bones.size()) : parent);
    if (!is_bone[i]) continue;
    Transform bind = gltf::to_transform(mat4(rig.binds[i]));
    bind.scale_shear = mat3(1);
    const mat4 above = parent == kNoBone ? mat4(1) : bones[parent].inverse_bind;
    const mat4 rest = above * to_matrix(bind);
    bones.push_back({.name = gltf::unique_name(node.name.empty() ? "bone" : node.name, taken),
                     .parent = parent,
                     .rest = {.position = rest[3], .orientation = glm::normalize(glm::quat_cast(mat3(rest)))},
                     .inverse_bind = mat4(glm::mat4x3(glm::inverse(dmat4(to_matrix(bind)))))});
    rig.nodes.emplace_back(i);
  }
  rig.model.name = bones[0].name;
  rig.model.skeleton.name = bones[0].name;
  return {};
}

}  // namespace

dmat4 local_matrix(const Node& node) { return node.matrix ? *node.matrix : gltf::to_matrix(node.pose); }

std::optional<dmat4> inverse_of(const dmat4& matrix) {
  if (!(std::abs(glm::determinant(matrix)) > 1e-30)) return std::nullopt;
  return glm::inverse(matrix);
}

std::vector<dmat4> bind_pose(const Model& model) {
  std::vector<dmat4> pose;
  for (const mat4& at_rest : rest_pose(model)) {
    pose.push_back(inverse_of(model.skeleton.bones[pose.size()].inverse_bind).value_or(at_rest));
  }
  return pose;
}

std::string_view without_number(std::string_view name) {
  const size_t dot = name.find_last_not_of("0123456789");
  return dot != std::string_view::npos && name[dot] == '.' && dot + 4 == name.size() ? name.substr(0, dot) : name;
}

std::string label_of(const Document& document, size_t node) {
  const Node& labelled = document.nodes[node];
  const bool by_mesh = labelled.name.empty() && labelled.mesh;
  const std::string& name = by_mesh ? document.shapes[*labelled.mesh].mesh.name : labelled.name;
  return name.empty() ? "(no name)" : fmt::format("'{}'", name);
}

Result<Rig> make_rig(const Document& document, const ImportOptions& options, Diagnostics& warnings) {
  Rig rig{.binds = binds_of(document), .bones = std::vector(document.nodes.size(), kNoBone)};
  for (size_t i = 0; i < rig.binds.size(); ++i) {
    const dmat4& bind = rig.binds[i];
    if (glm::length(bind[0]) + glm::length(bind[1]) + glm::length(bind[2]) + glm::length(bind[3]) < 1e9) continue;
    return fail(kWrongScale, "object {} is too large or too far away", label_of(document, i));
  }
  if (options.like.empty()) {
    GRANARY_CHECK(make_skeleton(rig, document, options.name));
  } else {
    take_original(rig, document, options.like);
    warn_of_moved_bones(rig, warnings);
  }
  for (int32_t bone = 0; bone < std::ssize(rig.nodes); ++bone) {
    if (const Index node = rig.nodes[bone]) rig.bones[*node] = bone;
  }
  return rig;
}

}  // namespace granary::kinds
