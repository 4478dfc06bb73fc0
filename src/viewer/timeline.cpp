#include "viewer/timeline.hpp"

#include <fmt/format.h>

#include "render/effect_instance.hpp"
#include "viewer/widgets.hpp"

namespace granary::viewer {

bool Timeline::advance(const Viewport& viewport, float length, bool runs_on) {
  if (length <= 0) return false;
  if (viewport.has_keys && ImGui::IsKeyPressed(ImGuiKey_Space, false)) playing = !playing;
  if (playing) time += viewport.seconds * speed;
  if (time > length) {
    const float within = std::fmod(time, length);
    if (runs_on) earlier += time - within;
    if (earlier > render::kLatestEffectTime) earlier = 0;
    time = within;
  }
  return playing;
}

void Timeline::show(float length) {
  constexpr float kButtonWidth = 60;
  constexpr float kSpeedWidth = 90;
  const char* label = playing ? "Pause###play" : "Play###play";
  if (ImGui::Button(label, {kButtonWidth, 0})) playing = !playing;
  tooltip("Space");

  ImGui::SameLine();
  ImGui::SetNextItemWidth(-kSpeedWidth - ImGui::GetStyle().ItemSpacing.x);
  const std::string format = fmt::format("%.2f / {:.2f} s", length);
  ImGui::SliderFloat("##time", &time, 0, length, format.c_str(),
                     ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
  if (ImGui::IsItemActive()) {
    playing = false;
    earlier = 0;
  }

  ImGui::SameLine();
  ImGui::SetNextItemWidth(kSpeedWidth);
  ImGui::SliderFloat("##speed", &speed, 0.1f, 4, "%.1fx", ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
  tooltip("Speed");
}

}  // namespace granary::viewer
