#pragma once

// Vectors are columns, and a * b applies b first.

#include <limits>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace granary {

using glm::mat3;
using glm::mat4;
using glm::quat;
using glm::vec2;
using glm::vec3;
using glm::vec4;

// Scale and shear first, then the turn, then the move. Real bones have shear, so the scale is a whole matrix.
struct Transform {
  vec3 position{0};
  quat orientation{1, 0, 0, 0};
  mat3 scale_shear{1};
};

inline mat4 to_matrix(const Transform& transform) {
  mat4 matrix(glm::mat3_cast(transform.orientation) * transform.scale_shear);
  matrix[3] = vec4(transform.position, 1);
  return matrix;
}

inline vec3 transform_point(const mat4& matrix, vec3 point) { return matrix * vec4(point, 1); }

struct Bounds {
  vec3 min{std::numeric_limits<float>::max()};
  vec3 max{std::numeric_limits<float>::lowest()};

  bool empty() const { return min.x > max.x; }
  vec3 centre() const { return (min + max) * 0.5f; }
  void add(vec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void add(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
};

// Takes Metin2's space (centimetres, Z up, facing -Y) to display space, which is glTF's: metres, Y up, facing +Z.
inline constexpr mat4 kMetin2Basis{0.01f, 0, 0, 0, 0, 0, -0.01f, 0, 0, 0.01f, 0, 0, 0, 0, 0, 1};

}  // namespace granary
