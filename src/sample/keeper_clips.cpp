#include <algorithm>
#include <cmath>
#include <map>

#include "sample/clips.hpp"
#include "sample/keeper.hpp"

namespace granary::sample::keeper {
namespace {

// How far a walk travels in one cycle, and the share of the cycle that a foot spends on the ground.
constexpr float kStride = 70, kGrounded = 0.55f;

struct Stance {
  vec3 shift{0};                           // Of the root, from the bind pose.
  std::map<std::string_view, quat> turns;  // Of a bone against its parent, about the bind pose's model axes.
};

// Bends a leg so that its ankle lies `offset` from where it is in the bind pose, with the sole at that pitch.
void plant(Stance& stance, const Side& side, vec3 offset, float pitch) {
  const vec3 hip = joint(side.thigh).position, knee = joint(side.calf).position, ankle = joint(side.foot).position;
  const float thigh = glm::distance(hip, knee), calf = glm::distance(knee, ankle);
  const vec3 reach = ankle + offset - hip - stance.shift, down = glm::normalize(reach);
  const float length = std::min(glm::length(reach), thigh + calf - 0.01f);
  const float along = (thigh * thigh - calf * calf + length * length) / (2 * length);
  const vec3 forwards = glm::normalize(glm::cross(down, vec3(1, 0, 0)));
  const vec3 to_knee = down * along + forwards * std::sqrt(thigh * thigh - along * along);

  const quat upper(glm::normalize(knee - hip), glm::normalize(to_knee));
  const quat lower(glm::normalize(ankle - knee), glm::normalize(down * length - to_knee));
  stance.turns[side.thigh] = upper;
  stance.turns[side.calf] = glm::conjugate(upper) * lower;
  stance.turns[side.foot] = glm::conjugate(lower) * turned(pitch);
}

// Two breaths, while he shifts his weight and looks around.
Stance idle(float phase) {
  const float breath = wave(2 * phase), sway = wave(phase);
  Stance stance{.shift{1.6f * sway, 0, -0.9f + 0.4f * breath}};
  stance.turns = {{kSpine, turned(-0.8f * breath, -1.5f * sway)},
                  {kChest, turned(-1.2f * breath, 0, 2 * sway)},
                  {kNeck, turned(0.8f * breath, 0, 5 * sway)},
                  {kHead, turned(1.5f * wave(2 * phase - 0.15f), 3 * wave(phase - 0.1f), 11 * sway)},
                  {kPonytail, turned(2 * breath, 7 * wave(phase - 0.25f))},
                  {kSheaf, turned(1.5f * wave(2 * phase - 0.2f), 1.5f * wave(phase - 0.2f))},
                  {kSides[0].upper_arm, turned(2 * sway, -1.5f * breath)},
                  {kSides[0].forearm, turned(-4 - 3 * wave(2 * phase - 0.1f))},
                  {kSides[1].forearm, turned(1.5f * breath)}};
  for (const Side& side : kSides) plant(stance, side, vec3(0), 0);
  return stance;
}

// On the ground a foot slides back at just the speed of travel, so that with root motion it stands still.
void step(Stance& stance, const Side& side, float phase) {
  constexpr float kFront = -kStride * kGrounded / 2;
  const float swing = std::max(phase - kGrounded, 0.0f) / (1 - kGrounded), arc = portable::sin(swing * kTurn / 2);
  const vec3 offset(0, kFront + kStride * (phase - ramp(0, 1, swing)), 9 * arc);
  plant(stance, side, offset, 24 * arc * portable::cos(swing * kTurn / 2) + 8 * arc * (1 - swing));
}

// The left foot lands at phase 0.
Stance walk(float phase) {
  const float stride = wave(phase + 0.25f), bounce = wave(2 * phase - 0.3f);
  Stance stance{.shift{1.8f * wave(phase), 0, -3.6f + 1.6f * bounce}};
  stance.turns = {{kSpine, turned(3, -2 * wave(phase), 3 * stride)},
                  {kChest, turned(bounce, 0, 5 * stride)},
                  {kHead, turned(-3 + 2 * wave(2 * phase - 0.45f), 2.5f * wave(phase - 0.1f), -6 * stride)},
                  {kPonytail, turned(6 + 8 * wave(2 * phase - 0.6f), 12 * wave(phase - 0.25f))},
                  {kSheaf, turned(3 * wave(phase - 0.2f), 3 * wave(2 * phase - 0.55f))},
                  {kSides[0].upper_arm, turned(26 * stride)},
                  {kSides[0].forearm, turned(-16 + 14 * wave(phase + 0.15f))},
                  {kSides[1].upper_arm, turned(-6 - 10 * stride)},
                  {kSides[1].forearm, turned(4 + 5 * stride)}};
  step(stance, kSides[0], glm::fract(phase));
  step(stance, kSides[1], glm::fract(phase + 0.5f));
  return stance;
}

// He lowers the fork until it is level, by `level` from 0 to 1. `reach` swings that arm from back (-1) to forward (1).
// `twist` turns his chest to the left, in degrees.
Stance fight(float level, float reach, float twist) {
  const Side& left = kSides[0];
  const Side& right = kSides[1];
  const float lean = 8 * reach;
  const float swing = -42 * reach;
  Stance stance{.shift{0, -11 * reach, -0.9f - 7 * level}};
  stance.turns = {{kSpine, turned(lean, 0, 0.45f * twist)},
                  {kChest, turned(0, 0, 0.55f * twist)},
                  {kHead, turned(-lean, 0, -0.7f * twist)},
                  {kPonytail, turned(14 * reach)},
                  {left.upper_arm, turned(30 * reach, -20 * level)},
                  {left.forearm, turned(-4 - 45 * level)},
                  {right.upper_arm, turned(swing)},
                  {right.forearm, turned(58 * level)},
                  {right.hand, turned(28 * level - swing - lean)}};
  plant(stance, left, {0, -16 * level, 0}, 0);
  plant(stance, right, {0, 10 * level, 0}, 0);
  return stance;
}

// Rises over one stretch of the phase, and falls over another.
float hump(float phase, vec2 rising, vec2 falling) {
  return ramp(rising.x, rising.y, phase) * ramp(falling.y, falling.x, phase);
}

Stance thrust(float phase) {
  const float reach = hump(phase, {0.33f, 0.5f}, {0.6f, 0.9f}) - 0.8f * hump(phase, {0.05f, 0.3f}, {0.33f, 0.45f});
  return fight(hump(phase, {0, 0.25f}, {0.7f, 1}), reach, 22 * reach);
}

// From his right to his left.
Stance sweep(float phase) {
  const float level = hump(phase, {0, 0.25f}, {0.7f, 1});
  return fight(level, 0.6f * level, level * glm::mix(-55.0f, 65.0f, ramp(0.32f, 0.62f, phase)));
}

// His root is at the saddle. `jolt` is how hard the mount shakes him.
Stance ride(float phase, float jolt) {
  const float bounce = wave(2 * phase - 0.2f);
  Stance stance{.shift = vec3(0, 0, 11 + 1.5f * jolt * bounce) - joint(kRoot).position};
  stance.turns = {{kSpine, turned(2 + 5 * jolt + 2 * jolt * bounce)},
                  {kChest, turned(-bounce, 0, 2 * wave(phase))},
                  {kHead, turned(-4 * jolt + 2 * wave(2 * phase - 0.4f), 0, 8 * (1 - jolt) * wave(phase))},
                  {kSides[0].upper_arm, turned(-22, 8)},
                  {kSides[0].forearm, turned(-42, 0, -35)},
                  {kSides[1].upper_arm, turned(-6, 6)}};
  for (const Side& side : kSides) {
    stance.turns[side.thigh] = turned(-48, -side.sign * 42);
    stance.turns[side.calf] = glm::conjugate(stance.turns[side.thigh]) * turned(8 + 4 * jolt * bounce, -side.sign * 8);
  }
  return stance;
}

Transform local_transform(const Bone& bone, const Stance& stance) {
  const Transform& bind = joint(bone.name);
  if (bone.parent == kNoBone) return {bind.position + stance.shift, bind.orientation};
  const auto found = stance.turns.find(bone.name);
  if (found == stance.turns.end()) return bone.rest;
  return {bone.rest.position,
          bone.rest.orientation * glm::conjugate(bind.orientation) * found->second * bind.orientation};
}

Clip make_clip(std::string_view name, float duration, int spans, Stance (*stance_at)(float)) {
  const Model model = bare_model();
  return sampled_clip(name, model, duration, spans, [&](float phase) {
    const Stance stance = stance_at(phase);
    LocalPose pose;
    for (const Bone& bone : model.skeleton.bones) pose.push_back(local_transform(bone, stance));
    return pose;
  });
}

}  // namespace

Clip idle_clip() { return make_clip("wait", 4, 24, idle); }

Clip walk_clip() {
  Clip clip = make_clip("walk", 1, 30, walk);
  clip.groups[0].loop_translation = {0, -kStride, 0};
  clip.groups[0].marks = {{0, "left step"}, {0.5f, "right step"}};
  return clip;
}

Clip thrust_clip() { return make_clip("combo_01", 1, 30, thrust); }

Clip sweep_clip() { return make_clip("combo_02", 1.2f, 30, sweep); }

Clip riding_idle_clip() {
  return make_clip("wait", 4, 16, [](float phase) { return ride(phase, 0); });
}

Clip riding_run_clip() {
  return make_clip("run", 0.8f, 16, [](float phase) { return ride(phase, 1); });
}

}  // namespace granary::sample::keeper
