#include "asset/pose.hpp"

#include <algorithm>
#include <cassert>

#include "asset/cards.hpp"

namespace granary {
namespace {

// Bones that the body lacks hang from their parent, as they do at rest.
Pose pose_by_name(const Model& model, const Skeleton& body, const Pose& body_pose) {
  Pose pose = rest_pose(model);
  for (size_t i = 0; i < pose.size(); ++i) {
    const Bone& bone = model.skeleton.bones[i];
    if (const int32_t twin = find_bone(body, bone.name); twin != kNoBone) {
      pose[i] = body_pose[twin];
    } else if (bone.parent != kNoBone) {
      pose[i] = pose[bone.parent] * to_matrix(bone.rest);
    }
  }
  return pose;
}

Pose pose_on_bone(const Part& part, const Skeleton& body, const Pose& body_pose) {
  Pose pose = rest_pose(part.model->skeleton, mat4(1));
  if (const int32_t holder = find_bone(body, part.bone); holder != kNoBone) {
    for (mat4& matrix : pose) matrix = body_pose[holder] * matrix;
  }
  return pose;
}

void add_influences(mat4& sum, const Influences& influences, std::span<const mat4> skin) {
  for (int i = 0; i < 4; ++i) {
    if (influences.weights[i] != 0) sum += skin[influences.bindings[i]] * influences.weights[i];
  }
}

}  // namespace

int32_t find_bone(const Skeleton& skeleton, std::string_view name) {
  const auto bone = std::ranges::find(skeleton.bones, name, &Bone::name);
  return bone == skeleton.bones.end() ? kNoBone : static_cast<int32_t>(bone - skeleton.bones.begin());
}

void chain_parents(const Skeleton& skeleton, Pose& pose) {
  assert(pose.size() == skeleton.bones.size());
  for (size_t i = 0; i < pose.size(); ++i) {
    if (const int32_t parent = skeleton.bones[i].parent; parent != kNoBone) pose[i] = pose[parent] * pose[i];
  }
}

Pose rest_pose(const Skeleton& skeleton, const mat4& placement) {
  Pose pose;
  pose.reserve(skeleton.bones.size());
  for (const Bone& bone : skeleton.bones) pose.push_back(to_matrix(bone.rest));
  if (!pose.empty()) pose[0] = placement * pose[0];
  chain_parents(skeleton, pose);
  return pose;
}

std::vector<Pose> pose_actor(const Actor& actor, const Motion* motion, float time, Playback playback) {
  assert(actor.parts.empty() || actor.parts[0].attachment == Attachment::Body);
  std::vector<Pose> poses;
  poses.reserve(actor.parts.size());
  for (const Part& part : actor.parts) {
    const Skeleton& body = actor.parts[0].model->skeleton;
    switch (part.attachment) {
      case Attachment::Body:
        poses.push_back(motion ? motion->pose(*part.model, time, playback) : rest_pose(*part.model));
        break;
      case Attachment::ByName: poses.push_back(pose_by_name(*part.model, body, poses[0])); break;
      case Attachment::ToBone: poses.push_back(pose_on_bone(part, body, poses[0])); break;
    }
  }
  return poses;
}

std::vector<mat4> skin_matrices(const Mesh& mesh, const Skeleton& skeleton, const Pose& pose) {
  std::vector<mat4> skin(std::max<size_t>(mesh.bindings.size(), 1), mat4(1));
  for (size_t i = 0; i < mesh.bindings.size(); ++i) {
    const int32_t bone = find_bone(skeleton, mesh.bindings[i]);
    if (bone != kNoBone) skin[i] = pose[bone] * skeleton.bones[bone].inverse_bind;
  }
  return skin;
}

mat4 vertex_matrix(const Mesh& mesh, std::span<const mat4> skin, size_t vertex) {
  if (mesh.influences.empty()) return skin[0];
  mat4 sum(0);
  add_influences(sum, mesh.influences[vertex], skin);
  if (!mesh.more_influences.empty()) add_influences(sum, mesh.more_influences[vertex], skin);
  return sum;
}

Bounds posed_bounds(const Model& model, const Pose& pose, const mat4& transform) {
  Bounds bounds;
  for (const Mesh& mesh : model.meshes) {
    std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, pose);
    for (mat4& matrix : skin) matrix = transform * matrix;
    if (mesh.faces_camera) {
      for (const vec3 corner : cross_cards(mesh).positions) bounds.add(transform_point(skin[0], corner));
      continue;
    }
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      bounds.add(transform_point(vertex_matrix(mesh, skin, i), mesh.positions[i]));
    }
  }
  return bounds;
}

}  // namespace granary
