#include "formats/gltf/trs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "asset/portable_math.hpp"

namespace granary::gltf {
namespace {

using glm::dmat3;
using glm::dvec3;

constexpr int kMaxSweeps = 16;
constexpr double kNoise = 1e-6;

// One-sided Jacobi: turns `axes` by the smallest angles that make the columns of `matrix * axes` perpendicular.
dmat3 stretch_axes(const dmat3& matrix, dmat3 axes) {
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    bool turned = false;
    for (const auto& [i, j] : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)}) {
      const dvec3 a = matrix * axes[i];
      const dvec3 b = matrix * axes[j];
      const double overlap = glm::dot(a, b);
      if (overlap * overlap <= kNoise * kNoise * glm::dot(a, a) * glm::dot(b, b)) continue;
      // The tangent of twice the angle is overlap / half_gap.
      const double half_gap = (glm::dot(a, a) - glm::dot(b, b)) / 2;
      const double tangent =
          overlap / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + overlap * overlap), half_gap));
      const double cosine = 1 / std::sqrt(1 + tangent * tangent);
      const double sine = tangent * cosine;
      const dvec3 first = cosine * axes[i] + sine * axes[j];
      axes[j] = cosine * axes[j] - sine * axes[i];
      axes[i] = first;
      turned = true;
    }
    if (!turned) break;
  }
  return axes;
}

// The rotation whose axes lie along perpendicular columns, each on the side of `near`'s. That also stands in for a
// column with no length.
dmat3 rotation_along(const dmat3& columns, const dmat3& near) {
  std::array order{0, 1, 2};  // The longest first.
  const dvec3 squares(glm::dot(columns[0], columns[0]), glm::dot(columns[1], columns[1]),
                      glm::dot(columns[2], columns[2]));
  for (const int i : {0, 1, 0}) {
    if (squares[order[i + 1]] > squares[order[i]]) std::swap(order[i], order[i + 1]);
  }
  const auto [first, second, third] = order;
  const double longest = glm::length(columns[first]);
  if (!(longest > 0)) return near;

  const auto on_side = [&](dvec3 axis, int i) { return glm::normalize(glm::dot(axis, near[i]) < 0 ? -axis : axis); };
  dmat3 rotation;
  rotation[first] = on_side(columns[first], first);
  for (const dvec3& candidate : {columns[second] / longest, near[second], near[third]}) {
    rotation[second] = candidate - glm::dot(candidate, rotation[first]) * rotation[first];
    if (glm::length(rotation[second]) > 1e-9) break;
  }
  rotation[second] = on_side(rotation[second], second);
  rotation[third] = glm::cross(rotation[(third + 1) % 3], rotation[(third + 2) % 3]);
  return rotation;
}

dmat3 to_rotation(quat rotation) { return glm::mat3_cast(glm::normalize(glm::dquat(rotation))); }

}  // namespace

SplitTransform split_shear(const Transform& transform, const SplitTransform& near) {
  const dmat3 linear = dmat3(glm::mat3_cast(transform.orientation)) * dmat3(transform.scale_shear);
  const dmat3 axes = stretch_axes(linear, glm::transpose(to_rotation(near.inner)));
  const dmat3 columns = linear * axes;
  const dmat3 rotation = rotation_along(columns, to_rotation(transform.orientation) * axes);
  const dvec3 scale(glm::dot(rotation[0], columns[0]), glm::dot(rotation[1], columns[1]),
                    glm::dot(rotation[2], columns[2]));
  return {{transform.position, quat(glm::quat_cast(rotation)), vec3(scale)},
          quat(glm::quat_cast(glm::transpose(axes)))};
}

Trs to_trs(const Transform& transform) {
  const mat3& scale = transform.scale_shear;
  return {transform.position, glm::normalize(transform.orientation), {scale[0][0], scale[1][1], scale[2][2]}};
}

Trs to_trs(const mat4& matrix) { return to_trs(to_transform(matrix)); }

Transform to_transform(const mat4& matrix) {
  const dmat3 linear{mat3(matrix)};
  const dmat3 axes = stretch_axes(linear, dmat3(1));
  const dmat3 columns = linear * axes;
  // Every stretch is positive, but for one in a mirror.
  dmat3 sides = glm::determinant(linear) < 0 ? dmat3(-columns[0], columns[1], columns[2]) : columns;
  if (glm::determinant(linear) == 0) sides = axes;
  const quat turn(glm::quat_cast(rotation_along(columns, sides) * glm::transpose(axes)));
  return {vec3(matrix[3]), turn, glm::transpose(glm::mat3_cast(turn)) * mat3(matrix)};
}

Transform compose(const Transform& a, const Transform& b) {
  const vec3 position = transform_point(to_matrix(a), b.position);
  if (a.scale_shear == mat3(1)) return {position, a.orientation * b.orientation, b.scale_shear};
  const mat3 turn = glm::mat3_cast(b.orientation);
  return {position, a.orientation * b.orientation, glm::transpose(turn) * a.scale_shear * turn * b.scale_shear};
}

mat4 to_matrix(const Trs& trs) {
  mat4 matrix(glm::mat3_cast(trs.rotation));
  for (int i = 0; i < 3; ++i) matrix[i] *= trs.scale[i];
  matrix[3] = vec4(trs.translation, 1);
  return matrix;
}

mat4 to_matrix(const SplitTransform& split) { return to_matrix(split.outer) * glm::mat4_cast(split.inner); }

vec4 to_xyzw(quat rotation) {
  const glm::dvec4 xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
  const double length = glm::length(xyzw);
  return length > 0 && std::isfinite(length) ? vec4(xyzw / length) : vec4(0, 0, 0, 1);
}

vec3 to_linear(vec3 colour) {
  for (int i = 0; i < 3; ++i) colour[i] = portable::srgb_to_linear(std::clamp(colour[i], 0.0f, 1.0f));
  return colour;
}

}  // namespace granary::gltf
