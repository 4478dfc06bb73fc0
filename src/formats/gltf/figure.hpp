#pragma once

// An actor's nodes: what actor.cpp makes and animation.cpp moves.

#include "formats/gltf/actor.hpp"
#include "formats/gltf/rig.hpp"

namespace granary::gltf {

// The same node, unless the bone is split. Its children and its vertices follow `joint`.
struct BoneNodes {
  uint32_t outer = 0;
  uint32_t joint = 0;
};

struct MorphedMesh {
  const Mesh* mesh = nullptr;
  uint32_t node = 0;
};

struct Body {
  const Model* model = nullptr;
  Space space;
  std::vector<RigBone> bones;
  std::vector<BoneNodes> nodes;
  std::vector<MorphedMesh> morphed;

  // For a point in a bone's space, to that of its node.
  mat4 to_joint(int32_t bone) const { return mat4(bones[bone].stretch) * space.to_joint(); }
  // For a matrix from the model's space to a bone's.
  mat4 inverse_bind(int32_t bone, const mat4& from_vertices) const {
    return mat4(bones[bone].stretch) * space.convert_inverse_bind(from_vertices);
  }

  // For each bone: its movement in the clip, or at rest if that is null.
  std::vector<BoneCurve> curves(const Clip* clip, Playback playback) const;
};

struct Figure {
  uint32_t root = 0;
  std::vector<Body> bodies;
};

void add_animations(Builder& builder, const Figure& figure, std::span<const Animation> animations,
                    const AnimationOptions& options, Diagnostics& warnings);

}  // namespace granary::gltf
