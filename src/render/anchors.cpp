#include "render/anchors.hpp"

#include <algorithm>
#include <bit>

#include <glm/gtc/type_ptr.hpp>
#include <granary_runtime_attach.h>

#include "asset/pose.hpp"

namespace granary::render {
namespace {

constexpr size_t kMostTimesKept = 2048;

mat4 attached_matrix(vec3 position, const mat4& bone) {
  const auto actor = std::bit_cast<granary_matrix>(mat4(1));
  const auto posed = std::bit_cast<granary_matrix>(bone);
  return std::bit_cast<mat4>(granary_attached_matrix(&actor, glm::value_ptr(position), &posed));
}

MatrixAt fixed(const mat4& matrix) {
  return [matrix](float /*time*/) { return matrix; };
}

// Another game's model has other units and axes, and an effect keeps its size on it.
mat4 in_metin2_space(const mat4& bone, const mat4& basis) {
  if (basis == kMetin2Basis) return bone;
  const mat4 change = glm::inverse(kMetin2Basis) * basis;
  return change * bone * glm::inverse(change);
}

}  // namespace

int32_t Anchors::bone_of(uint32_t part, const std::string& name) const {
  return name.empty() ? kNoBone : find_bone(actor_.parts[part].model->skeleton, name);
}

const mat4& Anchors::bone_at(size_t place, float time) {
  const float duration = motion_ ? motion_->duration() : 0;
  if (duration <= 0) time = 0;
  if (time < 0) time = duration + std::fmod(time, duration);
  if (posed_.size() > kMostTimesKept) posed_.clear();
  std::vector<mat4>& matrices = posed_[time];
  if (matrices.size() < bones_.size()) {
    const std::vector<Pose> poses = pose_actor(actor_, motion_.get(), time);
    matrices.clear();
    for (const auto& [part, bone] : bones_) {
      matrices.push_back(in_metin2_space(poses[part][bone], actor_.parts[part].model->basis));
    }
  }
  return matrices[place];
}

MatrixAt Anchors::following(uint32_t part, const std::string& bone, vec3 position) {
  const BoneOfPart wanted(part, bone_of(part, bone));
  if (wanted.second == kNoBone) return fixed(attached_matrix(position, mat4(1)));
  const size_t place = std::ranges::find(bones_, wanted) - bones_.begin();
  if (place == bones_.size()) bones_.push_back(wanted);
  return [self = shared_from_this(), place, position](float time) {
    return attached_matrix(position, self->bone_at(place, time));
  };
}

std::optional<MatrixAt> Anchors::of_event(const ClipEvent& event) {
  // It belongs at a target, and there is none.
  if (event.type == kTargetEffectEvent) return fixed(attached_matrix(event.position, mat4(1)));
  MatrixAt moving = following(0, event.bone, event.position);
  if (event.follows) return moving;
  if (!event.bone.empty() && bone_of(0, event.bone) == kNoBone) return std::nullopt;
  return fixed(moving(std::max(event.start, 0.0f)));
}

}  // namespace granary::render
