#include "viewer/orbiting.hpp"

#include <algorithm>

#include <imgui.h>

namespace granary::viewer {
namespace {

constexpr float kDegreesPerPoint = 0.4f;
constexpr float kZoomPerNotch = 0.85f;

}  // namespace

render::Shot OrbitingCamera::shot_along(const render::Orbit& orbit) const {
  return {.yaw = orbit.yaw, .pitch = orbit.pitch, .roll = shot_.roll};
}

void OrbitingCamera::take_place_of(const OrbitingCamera& other) {
  orbit_ = other.orbit_;
  fitted_distance_ = other.fitted_distance_;
}

void OrbitingCamera::take_side_of(const OrbitingCamera& other) {
  if (other.orbit_) shot_ = shot_along(*other.orbit_);
}

render::Camera OrbitingCamera::camera() const {
  return render::rolled(render::orbit_camera(*orbit_), shot_.roll.value_or(0));
}

void OrbitingCamera::steer(const Viewport& viewport) {
  const ImGuiIO& io = ImGui::GetIO();
  render::Orbit& orbit = *orbit_;
  if (viewport.hovered && io.MouseWheel != 0) {
    const float distance = orbit.distance * std::pow(kZoomPerNotch, io.MouseWheel);
    orbit.distance = std::clamp(distance, fitted_distance_ / 1000, fitted_distance_ * 1000);
  }
  if (!viewport.held) return;

  if ((ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) && !io.KeyShift) {
    orbit.yaw = std::remainder(orbit.yaw - io.MouseDelta.x * kDegreesPerPoint, 360.0f);
    orbit.pitch = std::clamp(orbit.pitch + io.MouseDelta.y * kDegreesPerPoint, -90.0f, 90.0f);
  } else {
    // What is as far away as the target stays under the pointer.
    const render::Camera seen = camera();
    const float metres_per_point =
        2 * orbit.distance * std::tan(glm::radians(seen.field_of_view) / 2) / viewport.size.y;
    orbit.target +=
        (seen.up * io.MouseDelta.y - glm::cross(seen.forward, seen.up) * io.MouseDelta.x) * metres_per_point;
  }
}

void OrbitingCamera::add_grid(render::Scene& scene) const {
  constexpr int kReach = 10;
  const float wanted_step = fitted_distance_ / 25;
  const float decade = std::pow(10.0f, std::round(std::log10(wanted_step)));
  const float step = wanted_step > decade ? 2 * decade : decade;
  for (int line = -kReach; line <= kReach; ++line) {
    for (int piece = -kReach; piece < kReach; ++piece) {
      const vec3 from = vec3(line, 0, piece) * step;
      const vec3 to = vec3(line, 0, piece + 1) * step;
      const float fade = 1 - glm::length(from + to) / (2 * kReach * step);
      if (fade <= 0) continue;
      const vec4 colour(0.5f, 0.53f, 0.58f, fade * (line == 0 ? 0.6f : 0.3f));
      scene.lines.push_back({from, to, colour});
      scene.lines.push_back({{from.z, 0, from.x}, {to.z, 0, to.x}, colour});
    }
  }
}

}  // namespace granary::viewer
