#include "formats/cooked/player.hpp"

#include <algorithm>

#include "asset/pose.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/scene.hpp"

namespace granary::cooked {
namespace {

// Motion::pose may be given any model on any thread, so it binds anew each time. That takes some tens of
// microseconds; an engine keeps its sampler instead.
class CookedMotion final : public Motion {
 public:
  CookedMotion(File scene, uint32_t clip) : scene_(std::move(scene)), clip_(clip) {}

  float duration() const override { return granary_file_clip(&scene_.view, clip_).duration; }

  Pose pose(const Model& model, float time, Playback playback) const override {
    Result<Player> player = Player::bind(scene_, clip_, model);
    return player ? player->pose(time, playback) : rest_pose(model);
  }

 private:
  File scene_;
  uint32_t clip_;
};

}  // namespace

Result<Player> Player::bind(File scene, uint32_t clip, const Model& model) {
  const Model rig = rig_of(model);
  GRANARY_TRY(File rig_file,
              write_scene({&rig, 1}, {}).and_then([](Bytes bytes) { return open_file(std::move(bytes)); }));
  return Player(std::move(scene), clip, std::move(rig_file));
}

Player::Player(File scene, uint32_t clip, File rig)
    : scene_(std::move(scene)),
      rig_(std::move(rig)),
      model_(granary_file_model(&rig_.view, 0)),
      transforms_(model_.bone_count),
      matrices_(model_.bone_count) {
  const granary_clip view = granary_file_clip(&scene_.view, clip);
  memory_.resize(granary_sampler_size(&view, &model_));
  sampler_ = granary_sampler_init(memory_.data(), memory_.size(), &view, &model_);
}

Pose Player::pose(float time, Playback playback) {
  granary_sample(sampler_, time, transforms_.data());
  if (playback == Playback::WithRootMotion && !transforms_.empty()) {
    float offset[3];
    granary_root_motion(sampler_, time, offset);
    for (size_t axis = 0; axis < 3; ++axis) transforms_[0].position[axis] += offset[axis];
  }
  granary_local_to_model(&model_, transforms_.data(), matrices_.data());
  Pose pose(matrices_.size());
  std::ranges::transform(matrices_, pose.begin(), [](const granary_matrix& matrix) { return from_runtime(matrix); });
  return pose;
}

std::shared_ptr<const Motion> read_motion(const File& scene, uint32_t clip) {
  assert(clip < scene.view.clip_count);
  return std::make_shared<CookedMotion>(scene, clip);
}

}  // namespace granary::cooked
