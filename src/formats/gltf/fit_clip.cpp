// Errors add up along a limb, but seldom all at once and in one direction, so dividing the tolerance between the
// bones wastes keys. Each bone starts with a generous share; the result is played through the whole skeleton, and
// the bones above any point that strays get less and are fitted again.

#include <cmath>

#include "asset/portable_math.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/rig.hpp"

namespace granary::gltf {
namespace {

constexpr float kFirstShare = 0.45f;
constexpr float kTightening = 0.7f;
constexpr float kMargin = 0.85f;  // For the moments between those that are measured.
constexpr int kMaxRounds = 10;
constexpr float kMeasurementsPerSecond = 211;  // In step with no frame rate.
constexpr size_t kMaxMeasuredMatrices = 1 << 20;
constexpr float kRounding = 4e-7f;  // No fit can be closer than floats are exact.

vec3 blend_vectors(vec3 a, vec3 b, float share) { return glm::mix(a, b, share); }

// glTF asks for a steady turn between two keys. Blender blends their four numbers. Keys must suit both.
using BlendTurns = quat (*)(quat a, quat b, float share);
quat turn_steadily(quat a, quat b, float share) { return glm::normalize(portable::slerp(a, b, share)); }
quat turn_by_numbers(quat a, quat b, float share) {
  return glm::normalize(a * (1 - share) + b * (glm::dot(a, b) < 0 ? -share : share));
}
constexpr std::array<BlendTurns, 2> kTurnBlends{turn_steadily, turn_by_numbers};

float beyond_rounding(vec3 a, vec3 b) { return glm::distance(a, b) - kRounding * glm::length(a); }
float largest_stretch(const mat3& m) { return std::max({glm::length(m[0]), glm::length(m[1]), glm::length(m[2])}); }

// The distances of these channels are in metres at the end of a lever.
struct VectorChannel {
  using Value = vec3;
  const BoneCurve& curve;
  vec3 Trs::* part;
  float lever;

  vec3 sample(float time, const vec3* /*before*/) const { return to_trs(curve.at(time)).*part; }
  float error(vec3 a, vec3 b, float share, vec3 exact) const { return distance(blend_vectors(a, b, share), exact); }
  float distance(vec3 a, vec3 b) const { return lever * beyond_rounding(a, b); }
};

struct TurnChannel {
  using Value = quat;
  const BoneCurve& curve;
  float lever;

  quat sample(float time, const quat* /*before*/) const { return curve.turn_at(time); }
  float error(quat a, quat b, float share, quat exact) const {
    return std::max(distance(turn_steadily(a, b, share), exact), distance(turn_by_numbers(a, b, share), exact));
  }
  float distance(quat a, quat b) const {
    return 2 * lever * (glm::length(glm::dot(a, b) < 0 ? a + b : a - b) - kRounding);
  }
};

// The two turns and the scale between them mean nothing apart, so they share their keys.
struct SplitChannel {
  using Value = SplitTransform;
  const BoneCurve& curve;
  const SplitTransform& rest;
  float lever;

  Value sample(float time, const Value* before) const { return split_shear(curve.at(time), before ? *before : rest); }

  float error(const Value& a, const Value& b, float share, const Value& exact) const {
    float largest = 0;
    for (const BlendTurns blend_turns : kTurnBlends) {
      const Trs outer{.rotation = blend_turns(a.outer.rotation, b.outer.rotation, share),
                      .scale = blend_vectors(a.outer.scale, b.outer.scale, share)};
      largest = std::max(largest, distance({outer, blend_turns(a.inner, b.inner, share)}, exact));
    }
    return largest;
  }

  float distance(const Value& a, const Value& b) const {
    const mat3 first(to_matrix(a));
    return lever * (largest_stretch(first - mat3(to_matrix(b))) - 8 * kRounding * largest_stretch(first));
  }
};

// No keys, if the channel stays at `rest`.
template <class Channel>
auto fit_channel(const Channel& channel, std::span<const float> breaks, float tolerance,
                 const typename Channel::Value& rest) {
  auto keys = KeyFitter(channel, tolerance).fit(breaks);
  if (keys.times.size() == 1 && channel.distance(keys.values[0], rest) <= tolerance / 8) keys = {};
  return keys;
}

class ClipFitter {
 public:
  ClipFitter(std::span<const RigBone> bones, std::span<const BoneCurve> curves, float duration)
      : bones_(bones), curves_(curves), levers_(bones.size()) {
    const size_t most = std::max<size_t>(kMaxMeasuredMatrices / bones.size(), 2);
    const auto count = static_cast<size_t>(std::min(duration * kMeasurementsPerSecond + 2, static_cast<float>(most)));
    for (size_t i = 0; i < count; ++i) {
      times_.push_back(duration * static_cast<float>(i) / static_cast<float>(count - 1));
      exact_.push_back(exact_pose(times_.back()));
    }
  }

  FittedClip fit(float tolerance) {
    FittedClip clip{std::vector<BoneKeys>(bones_.size())};
    std::vector<float> allowances(bones_.size(), kFirstShare * tolerance);
    std::vector<bool> to_fit(bones_.size(), true);
    for (int round = 0; round < kMaxRounds; ++round) {
      parallel_for(bones_.size(), [&](size_t i) {
        if (to_fit[i] && curves_[i].moves()) clip.bones[i] = fit_bone(i, allowances[i]);
      });
      const std::vector<float> errors = measure(clip);
      clip.error = std::ranges::max(errors);
      if (!(clip.error > kMargin * tolerance)) break;

      to_fit.assign(bones_.size(), false);
      for (size_t i = bones_.size(); i-- > 0;) {
        if (!to_fit[i] && errors[i] <= kMargin * tolerance) continue;
        to_fit[i] = true;
        allowances[i] *= kTightening;
        if (bones_[i].parent != kNoBone) to_fit[bones_[i].parent] = true;
      }
    }
    return clip;
  }

 private:
  // How far a change in a bone moves what hangs from it: the greatest over the clip.
  struct Levers {
    float translation = 0;
    float rotation = 0;
    float scale = 0;
  };

  mat4 chained(const Pose& pose, size_t bone, const mat4& local) const {
    return bones_[bone].parent == kNoBone ? local : pose[bones_[bone].parent] * local;
  }

  // Also lengthens the levers to fit it.
  Pose exact_pose(float time) {
    Pose locals(bones_.size());
    Pose pose(bones_.size());
    for (size_t i = 0; i < pose.size(); ++i) {
      locals[i] = to_matrix(curves_[i].at(time));
      pose[i] = chained(pose, i, locals[i]);
    }
    std::vector<float> reach(bones_.size());  // In the bone's own space.
    for (size_t i = pose.size(); i-- > 0;) {
      const RigBone& bone = bones_[i];
      reach[i] = std::max(reach[i], glm::length(glm::max(glm::abs(bone.moved.min), glm::abs(bone.moved.max))));
      const float outer = bone.parent == kNoBone ? 1 : largest_stretch(mat3(pose[bone.parent]));
      const float stretched = largest_stretch(mat3(locals[i])) * reach[i];
      levers_[i] = {std::max(levers_[i].translation, outer), std::max(levers_[i].rotation, outer * stretched),
                    std::max(levers_[i].scale, outer * reach[i])};
      if (bone.parent != kNoBone) {
        reach[bone.parent] = std::max(reach[bone.parent], glm::length(vec3(locals[i][3])) + stretched);
      }
    }
    return pose;
  }

  BoneKeys fit_bone(size_t index, float allowance) const {
    const BoneCurve& curve = curves_[index];
    const SplitTransform& rest = bones_[index].rest;
    const Levers& levers = levers_[index];
    BoneKeys keys;
    keys.translation = fit_channel(VectorChannel{curve, &Trs::translation, levers.translation},
                                   curve.breaks({&Track::position}), allowance, rest.outer.translation);
    if (!bones_[index].is_split) {
      keys.rotation = fit_channel(TurnChannel{curve, levers.rotation}, curve.breaks({&Track::orientation}), allowance,
                                  rest.outer.rotation);
      keys.scale = fit_channel(VectorChannel{curve, &Trs::scale, levers.scale}, curve.breaks({&Track::scale_shear}),
                               allowance, rest.outer.scale);
      return keys;
    }

    const Keys<SplitTransform> split =
        fit_channel(SplitChannel{curve, rest, levers.scale}, curve.breaks({&Track::orientation, &Track::scale_shear}),
                    allowance, rest);
    for (size_t i = 0; i < split.times.size(); ++i) {
      keys.rotation.add(split.times[i], split.values[i].outer.rotation);
      keys.scale.add(split.times[i], split.values[i].outer.scale);
      keys.inner.add(split.times[i], split.values[i].inner);
    }
    // Mostly the shear is fixed and only the bone turns.
    const auto keep_one_if = [](auto& channel, auto is_same) {
      if (!channel.times.empty() && std::ranges::all_of(channel.values, is_same)) {
        channel = {{0.0f}, {channel.values[0]}};
      }
    };
    const float slack = allowance / 16 / levers.scale;
    keep_one_if(keys.scale, [&](vec3 scale) { return glm::distance(scale, keys.scale.values[0]) <= slack; });
    keep_one_if(keys.inner, [&](quat turn) { return glm::length(turn - keys.inner.values[0]) <= slack / 2; });
    return keys;
  }

  mat4 keyed_local(const BoneKeys& keys, size_t bone, float time, BlendTurns blend_turns) const {
    SplitTransform local = bones_[bone].rest;
    if (!keys.translation.times.empty()) local.outer.translation = keys.translation.at(time, blend_vectors);
    if (!keys.rotation.times.empty()) local.outer.rotation = keys.rotation.at(time, blend_turns);
    if (!keys.scale.times.empty()) local.outer.scale = keys.scale.at(time, blend_vectors);
    if (!keys.inner.times.empty()) local.inner = keys.inner.at(time, blend_turns);
    return bones_[bone].is_split ? to_matrix(local) : to_matrix(local.outer);
  }

  // For each bone, the farthest that a corner of its box strays. No vertex inside the box strays farther.
  std::vector<float> measure(const FittedClip& clip) const {
    std::vector<float> errors(bones_.size());
    for (const BlendTurns blend_turns : kTurnBlends) measure(clip, blend_turns, errors);
    return errors;
  }

  void measure(const FittedClip& clip, BlendTurns blend_turns, std::vector<float>& errors) const {
    Pose pose(bones_.size());
    for (size_t moment = 0; moment < times_.size(); ++moment) {
      for (size_t i = 0; i < pose.size(); ++i) {
        pose[i] = chained(pose, i, keyed_local(clip.bones[i], i, times_[moment], blend_turns));
        const mat4 difference = pose[i] - exact_[moment][i];
        const auto& [low, high] = bones_[i].moved;
        for (int corner = 0; corner < 8; ++corner) {
          const vec3 point(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z);
          errors[i] = std::max(errors[i], glm::length(transform_point(difference, point)));
        }
      }
    }
  }

  std::span<const RigBone> bones_;
  std::span<const BoneCurve> curves_;
  std::vector<Levers> levers_;
  std::vector<float> times_;
  std::vector<Pose> exact_;
};

}  // namespace

FittedClip fit_clip(std::span<const RigBone> bones, std::span<const BoneCurve> curves, float duration,
                    float tolerance) {
  if (bones.empty()) return {};
  return ClipFitter(bones, curves, duration).fit(tolerance);
}

}  // namespace granary::gltf
