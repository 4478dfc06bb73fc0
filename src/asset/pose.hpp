#pragma once

// Rest poses and skinning on the processor. The renderer's shader must agree with this.

#include <span>
#include <string_view>
#include <vector>

#include "asset/actor.hpp"

namespace granary {

// The first bone of that name, or kNoBone.
int32_t find_bone(const Skeleton& skeleton, std::string_view name);

// Turns matrices relative to each bone's parent into model-space ones, in place.
void chain_parents(const Skeleton& skeleton, Pose& pose);

// `placement` is the parent of bone 0 alone; other roots have none.
Pose rest_pose(const Skeleton& skeleton, const mat4& placement);
inline Pose rest_pose(const Model& model) { return rest_pose(model.skeleton, to_matrix(model.placement)); }

// A pose for each part. With no motion, bodies are at rest.
std::vector<Pose> pose_actor(const Actor& actor, const Motion* motion, float time,
                             Playback playback = Playback::InPlace);

// A matrix for each of the mesh's bindings, and one identity if it has none.
std::vector<mat4> skin_matrices(const Mesh& mesh, const Skeleton& skeleton, const Pose& pose);

// The blend of `skin` that moves one vertex.
mat4 vertex_matrix(const Mesh& mesh, std::span<const mat4> skin, size_t vertex);

// Around every posed vertex, after `transform`.
Bounds posed_bounds(const Model& model, const Pose& pose, const mat4& transform = mat4(1));

}  // namespace granary
