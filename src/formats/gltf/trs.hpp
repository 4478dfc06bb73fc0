#pragma once

// A glTF node scales along its own axes only. Any other transform takes two nodes.

#include "asset/math.hpp"

namespace granary::gltf {

struct Trs {
  vec3 translation{0};
  quat rotation{1, 0, 0, 0};
  vec3 scale{1};
};

// outer * inner, where the inner node only turns: the singular value decomposition of a scale with shear.
struct SplitTransform {
  Trs outer;
  quat inner{1, 0, 0, 0};
};

// Many splits are equal. This gives one close to `near`, so that a curve can be split moment by moment. It differs
// from `transform` by no more than a millionth of its scale.
SplitTransform split_shear(const Transform& transform, const SplitTransform& near = {});

// Drops any shear.
Trs to_trs(const Transform& transform);
// For a matrix with no shear.
Trs to_trs(const mat4& matrix);

// Takes the turn out of any matrix, and leaves a symmetric scale.
Transform to_transform(const mat4& matrix);

// a * b, with no loss.
Transform compose(const Transform& a, const Transform& b);

mat4 to_matrix(const Trs& trs);
mat4 to_matrix(const SplitTransform& split);
using granary::to_matrix;

// As glTF stores it: of unit length.
vec4 to_xyzw(quat rotation);

// glTF's colours are linear, and ours gamma-encoded.
vec3 to_linear(vec3 colour);

}  // namespace granary::gltf
