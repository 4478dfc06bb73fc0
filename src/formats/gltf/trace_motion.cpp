// Curves for a clip that has lost its own, as a cooked one has.

#include <algorithm>
#include <cmath>

#include "formats/gltf/actor.hpp"

namespace granary::gltf {
namespace {

constexpr float kTracesPerSecond = 240;
constexpr float kMaxTracedTransforms = 1 << 21;

void append_key(Track& track, float time, const Transform& local) {
  const auto append = [time](Curve& curve, std::span<const float> value) {
    curve.degree = 1;
    curve.knots.push_back(time);
    curve.controls.insert(curve.controls.end(), value.begin(), value.end());
  };
  vec4 turn = to_xyzw(local.orientation);
  if (const std::vector<float>& before = track.orientation.controls; !before.empty()) {
    if (glm::dot(turn, load<vec4>(memory_of(before).last(sizeof turn).data())) < 0) turn = -turn;
  }
  append(track.position, std::bit_cast<std::array<float, 3>>(local.position));
  append(track.orientation, std::bit_cast<std::array<float, 4>>(turn));
  append(track.scale_shear, std::bit_cast<std::array<float, 9>>(glm::transpose(local.scale_shear)));
}

}  // namespace

Clip trace_motion(const Motion& motion, const Actor& actor, Playback playback) {
  Clip clip{.duration = motion.duration()};
  for (const Part& part : actor.parts) {
    const std::vector<Bone>& bones = part.model->skeleton.bones;
    if (part.attachment != Attachment::Body || bones.empty()) continue;
    TrackGroup& group = clip.groups.emplace_back(part.model->name);
    for (const Bone& bone : bones) group.tracks.push_back({bone.name});
    const float most = kMaxTracedTransforms / static_cast<float>(bones.size());
    const auto steps = static_cast<size_t>(std::min(clip.duration * kTracesPerSecond, most)) + 1;
    for (size_t step = 0; step <= steps; ++step) {
      const float time = clip.duration * (static_cast<float>(step) / static_cast<float>(steps));
      const Pose pose = motion.pose(*part.model, time, playback);
      for (size_t i = 0; i < bones.size(); ++i) {
        // Under a parent that is scaled to nothing, any transform will do.
        const glm::dmat4 parent(bones[i].parent == kNoBone ? mat4(1) : pose[bones[i].parent]);
        const bool is_flat = std::abs(glm::determinant(parent)) < 1e-18;
        append_key(group.tracks[i], time,
                   is_flat ? bones[i].rest : to_transform(mat4(glm::inverse(parent) * glm::dmat4(pose[i]))));
      }
    }
  }
  return clip;
}

}  // namespace granary::gltf
