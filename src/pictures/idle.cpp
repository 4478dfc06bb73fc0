#include "pictures/idle.hpp"

#include "kinds/actor/cast.hpp"
#include "kinds/clip/stance.hpp"

namespace granary::pictures {
namespace {

class FirstPose final : public Motion {
 public:
  explicit FirstPose(std::shared_ptr<const Motion> motion) : motion_(std::move(motion)) {}

  float duration() const override { return 0; }
  Pose pose(const Model& model, float /*time*/, Playback playback) const override {
    return motion_->pose(model, 0, playback);
  }

 private:
  std::shared_ptr<const Motion> motion_;
};

}  // namespace

std::string idle_clip_for(const kinds::Opened& opened, const Appearance& appearance) {
  const bool is_by_number = kinds::is_by_number(opened, appearance.outfit);
  return appearance.motion.empty() && appearance.idle.value_or(is_by_number) ? kinds::idle_clip(opened) : "";
}

std::shared_ptr<const Motion> idle_pose(tasks::Opener& opener, const kinds::Opened& opened,
                                        const Appearance& appearance, Diagnostics& warnings) {
  const std::string clip = idle_clip_for(opened, appearance);
  if (clip.empty()) return nullptr;
  auto motion = kinds::or_warn(opener.motion(opened, clip, warnings), warnings);
  return motion ? std::make_shared<const FirstPose>(std::move(*motion)) : nullptr;
}

}  // namespace granary::pictures
