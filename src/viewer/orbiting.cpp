#include "viewer/orbiting.hpp"

#include <algorithm>

#include <imgui.h>

namespace granary::viewer {
namespace {

constexpr float kDegreesPerPoint = 0.4f;
constexpr float kZoomPerNotch = 0.85f;

}  // namespace

void steer_orbit(render::Orbit& orbit, const Viewport& viewport, float fitted_distance, float roll) {
  const ImGuiIO& io = ImGui::GetIO();
  if (viewport.hovered && io.MouseWheel != 0) {
    const float distance = orbit.distance * std::pow(kZoomPerNotch, io.MouseWheel);
    orbit.distance = std::clamp(distance, fitted_distance / 1000, fitted_distance * 1000);
  }
  if (!viewport.held) return;

  if ((ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) && !io.KeyShift) {
    orbit.yaw = std::remainder(orbit.yaw - io.MouseDelta.x * kDegreesPerPoint, 360.0f);
    orbit.pitch = std::clamp(orbit.pitch + io.MouseDelta.y * kDegreesPerPoint, -90.0f, 90.0f);
  } else {
    // What is as far away as the target stays under the pointer.
    const render::Camera camera = render::rolled(render::orbit_camera(orbit), roll);
    const float metres_per_point =
        2 * orbit.distance * std::tan(glm::radians(camera.field_of_view) / 2) / viewport.size.y;
    orbit.target +=
        (camera.up * io.MouseDelta.y - glm::cross(camera.forward, camera.up) * io.MouseDelta.x) * metres_per_point;
  }
}

void add_grid(render::Scene& scene, float fitted_distance) {
  constexpr int kReach = 10;
  const float decade = std::pow(10.0f, std::round(std::log10(fitted_distance / 25)));
  const float step = decade * (fitted_distance / 25 > decade ? 2.0f : 1.0f);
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
