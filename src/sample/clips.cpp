#include "sample/clips.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "formats/granny/writer.hpp"

namespace granary::sample {
namespace {

// A curve that never changes keeps one control.
Curve make_curve(const std::vector<float>& knots, std::vector<float> controls) {
  const size_t dimension = controls.size() / knots.size();
  if (!std::equal(controls.begin() + dimension, controls.end(), controls.begin())) {
    return {2, knots, std::move(controls)};
  }
  controls.resize(dimension);
  return {0, {0}, std::move(controls)};
}

}  // namespace

// A quadratic spline's control pulls hardest half way between its own knot and the next, so it is sampled there. With
// the first knot doubled, the curve starts and ends exactly on its outer controls.
Clip sampled_clip(std::string_view name, const Model& model, float duration, int spans,
                  const std::function<LocalPose(float phase)>& pose_at) {
  std::vector<float> knots{0};
  for (int i = 0; i <= spans; ++i) knots.push_back(duration * i / spans);
  std::vector<LocalPose> poses;
  poses.reserve(knots.size());
  for (size_t i = 0; i < knots.size(); ++i) {
    poses.push_back(pose_at(glm::fract((knots[i] + knots[std::min(i + 1, knots.size() - 1)]) / 2 / duration)));
  }

  TrackGroup group{.name = model.name};
  for (size_t bone = 0; bone < model.skeleton.bones.size(); ++bone) {
    std::vector<float> positions, orientations;
    for (const LocalPose& pose : poses) {
      const auto [position, turn, scale] = pose[bone];
      positions.insert(positions.end(), {position.x, position.y, position.z});
      orientations.insert(orientations.end(), {turn.x, turn.y, turn.z, turn.w});
    }
    group.tracks.push_back(
        {model.skeleton.bones[bone].name, make_curve(knots, positions), make_curve(knots, orientations)});
  }
  return {std::string(name), duration, 1.0f / 30, {std::move(group)}};
}

void add_clip(std::vector<File>& all, std::string_view package, const Clip& clip, std::string_view groups) {
  const std::string stem(without_extension(package));
  const vec3 travel = clip.groups[0].loop_translation;
  const std::string script = fmt::format(
      "ScriptType\t\tMotionData\n\nMotionFileName\t\"{}\"\nMotionDuration\t{:.6f}\nAccumulation\t{:.2f} {:.2f} "
      "{:.2f}\n{}",
      artist_path(package), clip.duration, travel.x, travel.y, travel.z, groups);
  all.push_back({std::string(package), granny::write_granny({}, {&clip, 1}, artist_path(stem + ".scene")).value()});
  all.push_back({stem + ".msa", to_bytes(script)});
}

}  // namespace granary::sample
