#include "render/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace granary::render {

mat4 view_matrix(const Camera& camera) {
  return glm::translate(glm::lookAtRH(vec3(0), camera.forward, camera.up), -camera.eye);
}

mat4 projection_matrix(const Camera& camera, float aspect) {
  if (camera.is_orthographic()) {
    const vec3 half = camera.box / 2.0f;
    return glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, camera.box.z, 0.0f);
  }
  const float focal = 1 / std::tan(glm::radians(camera.field_of_view) / 2);
  return {focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, 0, -1, 0, 0, camera.near_plane, 0};
}

Frustum::Frustum(const Camera& camera, float aspect) {
  const mat4 rows = glm::transpose(projection_matrix(camera, aspect) * view_matrix(camera));
  planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[3] - rows[2], rows[2]};
}

bool Frustum::may_see(const Bounds& box, const mat4& transform) const {
  return !box.empty() && std::ranges::all_of(planes_, [&](vec4 world_plane) {
    const vec4 plane = world_plane * transform;
    const vec3 innermost = glm::mix(box.min, box.max, glm::greaterThan(vec3(plane), vec3(0)));
    return glm::dot(plane, vec4(innermost, 1)) >= 0;
  });
}

Camera orbit_camera(const Orbit& orbit) {
  const quat turn(glm::radians(vec3(-orbit.pitch, orbit.yaw, 0)));
  const vec3 back = turn * vec3(0, 0, 1);
  return {.eye = orbit.target + back * orbit.distance,
          .forward = -back,
          .up = turn * vec3(0, 1, 0),
          .near_plane = orbit.distance / 100};
}

// Over all yaws a point sweeps a level circle. A circle is in the picture when it lies behind the four sides of the
// frustum, and the distance that each side asks for is a sinusoid in the yaw, whose peak is known.
float fitted_distance(std::span<const vec3> points, const Orbit& orbit, float aspect) {
  constexpr float kFill = 0.92f;
  const float tan_y = std::tan(glm::radians(kFieldOfView) / 2) * kFill;
  const float sine = std::sin(glm::radians(orbit.pitch));
  const float cosine = std::cos(glm::radians(orbit.pitch));
  const float sideways = std::hypot(cosine, 1 / (tan_y * aspect));

  float distance = 0;
  for (const vec3 point : points) {
    const vec3 offset = point - orbit.target;
    const float radius = std::hypot(offset.x, offset.z);
    distance = std::max(distance, offset.y * sine + radius * sideways);
    for (const float slope : {1 / tan_y, -1 / tan_y}) {
      distance = std::max(distance, offset.y * (sine + cosine * slope) + radius * std::abs(cosine - sine * slope));
    }
  }
  return distance;
}

}  // namespace granary::render
