#include "render/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace granary::render {
namespace {

// Keeps the camera off a thin thing that points at it.
constexpr float kClearance = 1.25f;

quat turn_of(const Orbit& orbit) { return {glm::radians(vec3(-orbit.pitch, orbit.yaw, 0))}; }

}  // namespace

Camera rolled(Camera camera, float degrees) {
  if (degrees != 0) camera.up = glm::angleAxis(glm::radians(degrees), -glm::normalize(camera.forward)) * camera.up;
  return camera;
}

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
  const quat turn = turn_of(orbit);
  const vec3 back = turn * vec3(0, 0, 1);
  return {.eye = orbit.target + back * orbit.distance,
          .forward = -back,
          .up = turn * vec3(0, 1, 0),
          .near_plane = orbit.distance / 100};
}

OrbitFitter::OrbitFitter(const Orbit& orbit, float aspect, float roll)
    : orbit_(orbit),
      is_rolled_(roll != 0),
      axes_(glm::mat3_cast(turn_of(orbit) * quat(vec3(0, 0, glm::radians(roll))))),
      reach_(std::numeric_limits<float>::lowest()) {
  constexpr float kFill = 0.92f;
  slope_ = vec2(aspect, 1) * std::tan(glm::radians(kFieldOfView) / 2) * kFill;
}

void OrbitFitter::add(std::span<const vec3> points) {
  // Over all yaws a point sweeps a level circle. The distance that one side of the frustum needs to clear it is a
  // sinusoid in the yaw, whose peak is known.
  const float sine = axes_[2].y;
  const float cosine = axes_[1].y;
  const float sideways = std::hypot(cosine, 1 / slope_.x);
  for (const vec3 point : points) {
    const vec3 offset = point - orbit_.target;
    const vec3 seen = offset * axes_;
    reach_ = glm::max(reach_, vec4(seen.x, seen.y, -seen.x, -seen.y) + vec4(slope_, slope_) * seen.z);
    nearest_ = std::max(nearest_, seen.z);

    if (is_rolled_) {
      // The circle is not level in the picture, so the sphere around it must fit.
      const float per_radius = std::hypot(1.0f, 1 / std::min(slope_.x, slope_.y));
      turning_distance_ = std::max(turning_distance_, glm::length(offset) * per_radius);
      continue;
    }
    const float radius = std::hypot(offset.x, offset.z);
    turning_distance_ = std::max(turning_distance_, offset.y * sine + radius * sideways);
    for (const float run : {1 / slope_.y, -1 / slope_.y}) {
      turning_distance_ =
          std::max(turning_distance_, offset.y * (sine + cosine * run) + radius * std::abs(cosine - sine * run));
    }
  }
}

Orbit OrbitFitter::fixed() const {
  const vec2 ahead(reach_.x, reach_.y);
  const vec2 behind(reach_.z, reach_.w);
  const vec2 distances = (ahead + behind) / (2.0f * slope_);
  const float distance = std::max({distances.x, distances.y, nearest_ * kClearance});
  if (distance <= 0) return {.target = orbit_.target, .yaw = orbit_.yaw, .pitch = orbit_.pitch};
  const vec3 target = orbit_.target + axes_ * vec3((ahead - behind) / 2.0f, 0);
  return {.target = target, .yaw = orbit_.yaw, .pitch = orbit_.pitch, .distance = distance};
}

Orbit OrbitFitter::turning() const {
  const float distance = std::max(turning_distance_, nearest_ * kClearance);
  return {.target = orbit_.target, .yaw = orbit_.yaw, .pitch = orbit_.pitch, .distance = distance > 0 ? distance : 1};
}

}  // namespace granary::render
