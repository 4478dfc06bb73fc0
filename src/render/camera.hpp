#pragma once

// Cameras in display space: metres, Y up. The graphics API's conventions for depth and Y are set here alone.

#include <array>
#include <span>

#include "asset/math.hpp"

namespace granary::render {

inline constexpr float kFieldOfView = 30;  // Vertical, in degrees: long enough a lens to keep a figure's proportions.

struct Camera {
  vec3 eye{0, 0, 1};
  vec3 forward{0, 0, -1};
  vec3 up{0, 1, 0};  // Need not be square to `forward`.
  float field_of_view = kFieldOfView;
  float near_plane = 0.05f;  // A perspective camera has no far plane.

  // Above 0 the camera is orthographic, and sees a box of this width, height and depth whatever the picture's shape.
  vec3 box{0};

  bool is_orthographic() const { return box.y > 0; }
};

// With what it sees turned clockwise by that many degrees.
Camera rolled(Camera camera, float degrees);

mat4 view_matrix(const Camera& camera);
// Clip space has Y up, and depth from 1 at the near plane down to 0.
mat4 projection_matrix(const Camera& camera, float aspect);

class Frustum {
 public:
  Frustum(const Camera& camera, float aspect);

  // False only if nothing of the box, moved by `transform`, is in sight.
  bool may_see(const Bounds& box, const mat4& transform = mat4(1)) const;

 private:
  std::array<vec4, 6> planes_{};
};

struct Orbit {
  vec3 target{0};
  float yaw = 0;     // In degrees. 0 looks at a character's face, and 90 at its left side.
  float pitch = 10;  // In degrees above the target.
  float distance = 1;
};

Camera orbit_camera(const Orbit& orbit);

// Finds the nearest orbit, at given angles, that has every point added in the picture, with a small margin.
class OrbitFitter {
 public:
  // The target of `orbit` is the points' middle; its distance is ignored. `roll` is as for `rolled`.
  OrbitFitter(const Orbit& orbit, float aspect, float roll = 0);

  void add(std::span<const vec3> points);

  // For that yaw alone. The target moves across the picture, so that opposite margins are even.
  Orbit fixed() const;
  // For every yaw round the target.
  Orbit turning() const;

 private:
  Orbit orbit_;
  bool is_rolled_;
  mat3 axes_;          // The camera's right, up and back.
  vec2 slope_;         // Of the frustum's sides, across and up.
  vec4 reach_;         // How far the points push those sides: right, up, left and down.
  float nearest_ = 0;  // How far they come towards the camera.
  float turning_distance_ = 0;
};

}  // namespace granary::render
