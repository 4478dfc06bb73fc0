#include "formats/gltf/fit/measure.hpp"

namespace granary::gltf {
namespace {

using lanes::Affine;
using lanes::Floats;
using lanes::Vec3;

// Of the eight corners, opposite ones are tried together.
Floats farthest_corner_squared(const Affine& a, const Affine& b, vec3 centre, vec3 half_size) {
  const lanes::Mat3 difference = a.linear - b.linear;
  const Vec3 middle = difference * lanes::splat(centre) + (a.translation - b.translation);
  const auto [x, y, z] = scale_columns(difference, lanes::splat(half_size));
  const auto beyond_middle = [&](const Vec3& diagonal) {
    return dot(diagonal, diagonal) + 2 * lanes::abs(dot(diagonal, middle));
  };
  const Vec3 sum = x + y;
  const Vec3 gap = x - y;
  return dot(middle, middle) + lanes::max(lanes::max(beyond_middle(sum + z), beyond_middle(sum - z)),
                                          lanes::max(beyond_middle(gap + z), beyond_middle(gap - z)));
}

}  // namespace

ErrorMeter::KeyReader::KeyReader(const BoneChannel& keys, Floats rest)
    : times_(keys.times), values_(keys.values), constant_(keys.values.empty() ? rest : keys.values[0]) {}

ErrorMeter::Lines ErrorMeter::KeyReader::lines_at(Floats times) {
  // The last key is at the clip's end, so no time lies beyond it. One step is usual, and is taken with no branch.
  const auto key_before = [&](float time) {
    key_ += times_[key_ + 1] < time ? 1 : 0;
    while (times_[key_ + 1] < time) ++key_;
    return key_;
  };
  const size_t a = key_before(times[0]);
  const size_t b = key_before(times[1]);
  const size_t c = key_before(times[2]);
  const size_t d = key_before(times[3]);
  const Floats starts{times_[a], times_[b], times_[c], times_[d]};
  const Floats ends{times_[a + 1], times_[b + 1], times_[c + 1], times_[d + 1]};
  return {.from = lanes::transpose(values_[a], values_[b], values_[c], values_[d]),
          .to = lanes::transpose(values_[a + 1], values_[b + 1], values_[c + 1], values_[d + 1]),
          .shares = (times - starts) / (ends - starts)};
}

Vec3 ErrorMeter::KeyReader::vector(Floats times) {
  if (!moves()) return lanes::repeat(constant_).xyz();
  const Lines lines = lines_at(times);
  return lines.from.xyz() + (lines.to - lines.from).xyz() * lines.shares;
}

lanes::Mat3 ErrorMeter::KeyReader::turn(Floats times) {
  if (!moves()) return to_matrix(lanes::repeat(constant_), lanes::square_across(constant_));
  const Lines lines = lines_at(times);
  return play_turn(lines.from, lines.to, lines.shares);
}

void ErrorMeter::PlayedBone::update(Floats times, bool is_first) {
  if (is_first || splines->position.moves()) {
    exact.translation = reader.translation(times);
    keyed.translation = translation.vector(times);
  }
  if (is_first || scale_moves) exact_scale = reader.scale(times);
  if (!is_first && !linear_moves) return;
  exact.linear = reader.linear(times, exact_scale);
  keyed.linear = scale_columns(rotation.turn(times), scale.vector(times));
  if (rig->is_split) keyed.linear = keyed.linear * inner.turn(times);
}

ErrorMeter::ErrorMeter(std::span<const RigBone> bones, std::span<const BoneSplines> splines,
                       std::span<const BoneKeys> keys)
    : placed_(bones.size()) {
  bones_.reserve(bones.size());
  for (size_t i = 0; i < bones.size(); ++i) {
    const auto& [outer, inner] = bones[i].rest;
    bones_.push_back({.rig = &bones[i],
                      .splines = &splines[i],
                      .reader = SplineReader(splines[i]),
                      .translation = KeyReader(keys[i].translation, lanes::pack(outer.translation)),
                      .rotation = KeyReader(keys[i].rotation, lanes::pack(outer.rotation)),
                      .scale = KeyReader(keys[i].scale, lanes::pack(outer.scale)),
                      .inner = KeyReader(keys[i].inner, lanes::pack(inner)),
                      .scale_moves = splines[i].scale_moves(),
                      .linear_moves = splines[i].scale_moves() || splines[i].orientation.moves(),
                      .centre = bones[i].moved.centre(),
                      .half_size = (bones[i].moved.max - bones[i].moved.min) / 2.0f});
    bones_.back().update(Floats{}, /*is_first=*/true);
  }
}

[[gnu::flatten]] std::vector<float> ErrorMeter::measure(std::span<const float> times) {
  for (Placed& placed : placed_) placed.squared_errors = Floats{};
  for (size_t moment = 0; moment < times.size(); moment += 4) {
    const Floats four = lanes::load(&times[moment]);
    for (size_t i = 0; i < bones_.size(); ++i) {
      PlayedBone& bone = bones_[i];
      Placed& placed = placed_[i];
      bone.update(four, /*is_first=*/false);
      if (const int32_t parent = bone.rig->parent; parent != kNoBone) {
        placed.exact = placed_[parent].exact * bone.exact;
        placed.keyed = placed_[parent].keyed * bone.keyed;
      } else {
        placed.exact = bone.exact;
        placed.keyed = bone.keyed;
      }
      const Floats errors = farthest_corner_squared(placed.keyed, placed.exact, bone.centre, bone.half_size);
      placed.squared_errors = lanes::max(errors, placed.squared_errors);
    }
  }
  std::vector<float> errors(placed_.size());
  for (size_t i = 0; i < errors.size(); ++i) errors[i] = std::sqrt(lanes::largest(placed_[i].squared_errors));
  return errors;
}

}  // namespace granary::gltf
