#include <algorithm>
#include <cassert>

#include "asset/pose.hpp"
#include "sample/keeper.hpp"

namespace granary::sample::keeper {
namespace {

struct Joint {
  std::string_view name;
  std::string_view parent;
  Transform world;
};

// The right forearm is raised, to hold a tool upright.
vec3 wrist_of(const Side& side) { return side.sign > 0 ? vec3(39, -5, 71) : vec3(-39, -14, 83); }
vec3 elbow_of(const Side& side) { return {side.sign * 33, 2, 88}; }

// Parents come first. As in Metin2's figures, each bone's X runs along it, and the root is turned by a quarter.
std::vector<Joint> make_joints() {
  std::vector<Joint> joints;
  const auto add = [&](std::string_view name, std::string_view parent, vec3 from, vec3 to) {
    joints.push_back({name, parent, {from, quat(vec3(1, 0, 0), glm::normalize(to - from))}});
  };
  add(kRoot, "", {0, 0, 64}, {0, -1, 64});
  add(kPelvis, kRoot, {0, 0, 64}, {0, 0, 76});
  add(kSpine, kPelvis, {0, 0, 76}, {0, 0, 94});
  add(kChest, kSpine, {0, 0, 94}, {0, 0, 113});
  add(kNeck, kChest, {0, 0, 113}, {0, 0, 121});
  add(kHead, kNeck, {0, 0, 121}, {0, 0, 150});
  add(kPonytail, kHead, {0, 21, 128}, {0, 25, 110});
  add(kSheaf, kChest, {13, 27, 102}, {46, 27, 138});
  for (const Side& side : kSides) {
    const vec3 shoulder(side.sign * 20, 0, 106), elbow = elbow_of(side), wrist = wrist_of(side);
    add(side.upper_arm, kChest, shoulder, elbow);
    add(side.forearm, side.upper_arm, elbow, wrist);
    add(side.hand, side.forearm, wrist, fist_frame(side)[3]);
    const vec3 hip(side.sign * 12.5f, 0, 62), knee(hip.x, -2, 36), ankle(hip.x, 0, 11);
    add(side.thigh, kPelvis, hip, knee);
    add(side.calf, side.thigh, knee, ankle);
    add(side.foot, side.calf, ankle, {hip.x, -16, 3});
  }
  const mat4 grip = fist_frame(kSides[1]);
  joints.push_back({kGrip, kSides[1].hand, {grip[3], glm::quat_cast(grip)}});
  return joints;
}

const std::vector<Joint>& joints() {
  static const std::vector<Joint> kJoints = make_joints();
  return kJoints;
}

Model model_with(std::span<const Joint> chosen) {
  Model model{.name = std::string(kName), .skeleton{.name = std::string(kName)}, .placement = joint(kRoot)};
  for (const Joint& entry : chosen) {
    Bone bone{.name = std::string(entry.name),
              .parent = find_bone(model.skeleton, entry.parent),
              .inverse_bind = glm::inverse(to_matrix(entry.world))};
    if (bone.parent != kNoBone) {
      const Transform& parent = joint(entry.parent);
      const quat back = glm::conjugate(parent.orientation);
      bone.rest = {back * (entry.world.position - parent.position), back * entry.world.orientation};
    }
    model.skeleton.bones.push_back(std::move(bone));
  }
  return model;
}

}  // namespace

const Transform& joint(std::string_view bone) {
  const auto found = std::ranges::find(joints(), bone, &Joint::name);
  assert(found != joints().end());
  return found->world;
}

mat4 fist_frame(const Side& side) {
  const vec3 forearm = glm::normalize(wrist_of(side) - elbow_of(side));
  const vec3 z = glm::normalize(side.sign > 0 ? vec3(-0.2f, -1, 0.3f) : vec3(-0.13f, -0.05f, 1));
  const vec3 x = glm::normalize(glm::cross(-forearm, z));
  mat4 matrix(mat3(x, glm::cross(z, x), z));
  matrix[3] = vec4(wrist_of(side) + forearm * 7.5f - x * side.sign * 1.5f, 1);
  return matrix;
}

Model bare_model() { return model_with(joints()); }

Model bare_hair_model() {
  return model_with(std::span(joints().begin(), std::ranges::find(joints(), kPonytail, &Joint::name) + 1));
}

}  // namespace granary::sample::keeper
