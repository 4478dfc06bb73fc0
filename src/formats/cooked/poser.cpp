#include "formats/cooked/poser.hpp"

#include <algorithm>

namespace granary::cooked {
namespace {

lanes::Affine at_all_times(const Transform& transform) {
  return {lanes::splat(glm::mat3_cast(transform.orientation) * transform.scale_shear),
          lanes::splat(transform.position)};
}

lanes::Mat3 turn_of(const lanes::Vec4& rotation) { return lanes::to_matrix(rotation, dot(rotation, rotation)); }

bool is_scaled(const BoneRows& rows) {
  const Cursor* scale = &rows[layout::kFirstScalePart];
  return !scale[0].is_always(Floats{1, 0, 0, 0}) || !scale[1].is_always(Floats{0, 1, 0, 0}) ||
         !scale[2].is_always(Floats{0, 0, 1, 0});
}

lanes::Mat3 linear_part(BoneRows& rows, Floats times) {
  Cursor* scale = &rows[layout::kFirstScalePart];
  return turn_of(rows[layout::kRotationPart].at(times)) *
         lanes::Mat3{scale[0].at(times).xyz(), scale[1].at(times).xyz(), scale[2].at(times).xyz()};
}

}  // namespace

BoneRows rows_of(const Transform& transform) {
  const mat3& scale = transform.scale_shear;
  return {Cursor(lanes::pack(transform.position)), Cursor(lanes::pack(transform.orientation)),
          Cursor(lanes::pack(scale[0])), Cursor(lanes::pack(scale[1])), Cursor(lanes::pack(scale[2]))};
}

Poser::Poser(const Skeleton& skeleton, const Transform& placement, std::span<const BoneRows> rows)
    : locals_(rows.size()), parents_(rows.size()), matrices_(rows.size() + 2) {
  const size_t placed = rows.size(), unplaced = placed + 1;
  matrices_[placed] = at_all_times(placement);
  matrices_[unplaced] = at_all_times(Transform());
  for (size_t bone = 0; bone < rows.size(); ++bone) {
    const int32_t parent = skeleton.bones[bone].parent;
    parents_[bone] = parent == kNoBone ? unplaced : parent;
    BoneRows own = rows[bone];
    Cursor& position = own[layout::kPositionPart];
    if (position.is_constant()) {
      locals_[bone].translation = position.at(Floats{}).xyz();
    } else {
      moves_.push_back({.position = position, .bone = bone});
    }
    if (std::ranges::all_of(std::span(own).subspan(layout::kRotationPart), &Cursor::is_constant)) {
      locals_[bone].linear = linear_part(own, Floats{});
    } else if (is_scaled(own)) {
      scaled_turns_.push_back({.rows = own, .bone = bone});
    } else {
      turns_.push_back({.rotation = own[layout::kRotationPart], .bone = bone});
    }
  }
  if (!parents_.empty()) parents_[0] = placed;
}

[[gnu::flatten]] std::span<const lanes::Affine> Poser::pose(Floats times) {
  for (Move& move : moves_) locals_[move.bone].translation = move.position.at(times).xyz();
  for (Turn& turn : turns_) locals_[turn.bone].linear = turn_of(turn.rotation.at(times));
  for (ScaledTurn& turn : scaled_turns_) locals_[turn.bone].linear = linear_part(turn.rows, times);
  for (size_t bone = 0; bone < locals_.size(); ++bone) {
    // Column by column, since a whole matrix would pass through the stack.
    const lanes::Affine& parent = matrices_[parents_[bone]];
    const lanes::Mat3 above = parent.linear;
    const lanes::Affine& local = locals_[bone];
    lanes::Affine& result = matrices_[bone];
    result.translation = above * local.translation + parent.translation;
    result.linear.x = above * local.linear.x;
    result.linear.y = above * local.linear.y;
    result.linear.z = above * local.linear.z;
  }
  return {matrices_.data(), locals_.size()};
}

StrayFinder::StrayFinder(const Skeleton& skeleton, float probe_distance, float allowed) : allowed_(allowed) {
  probes_.reserve(skeleton.bones.size());
  for (const Bone& bone : skeleton.bones) {
    Probes& probes = probes_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      probes.offsets[axis] = vec3(bone.inverse_bind[axis]) * probe_distance;
      probes.longest = std::max(probes.longest, glm::length(probes.offsets[axis]));
    }
  }
}

[[gnu::flatten]] std::span<const Stray> StrayFinder::find(std::span<const lanes::Affine> a,
                                                          std::span<const lanes::Affine> b) {
  strays_.clear();
  for (size_t bone = 0; bone < probes_.size(); ++bone) {
    const lanes::Mat3 gap = a[bone].linear - b[bone].linear;
    const lanes::Vec3 moved = a[bone].translation - b[bone].translation;
    // No probe swings farther than the norm of the whole matrix allows, and for most bones that is enough to know.
    const Floats at_joint = dot(moved, moved);
    const Floats norm = lanes::sqrt(dot(gap.x, gap.x) + dot(gap.y, gap.y) + dot(gap.z, gap.z));
    if (!lanes::any(lanes::sqrt(at_joint) + norm * probes_[bone].longest > allowed_)) continue;

    Floats farthest{};
    for (const vec3& offset : probes_[bone].offsets) {
      const lanes::Vec3 swing = gap * lanes::splat(offset);
      farthest = lanes::max(dot(swing, swing) + 2 * lanes::abs(dot(swing, moved)), farthest);
    }
    const Floats errors = lanes::sqrt(farthest + at_joint);
    Stray stray{.bone = bone, .error = allowed_};
    for (int lane = 0; lane < 4; ++lane) {
      if (errors[lane] > stray.error) stray = {.bone = bone, .lane = lane, .error = errors[lane]};
    }
    if (stray.error > allowed_) strays_.push_back(stray);
  }
  return strays_;
}

}  // namespace granary::cooked
