#include "formats/gltf/fit/shape.hpp"

#include "formats/gltf/fit/playing.hpp"

namespace granary::gltf {
namespace {

using lanes::Floats;

// These keys lie on the curve, and each takes more than three times the bytes of a plain turn.
constexpr float kShapeAllowance = 1.4f;
// Each way to blend turns is tried on both sides of the middle.
constexpr Floats kShapeProbes{0.2f, 0.42f, 0.58f, 0.8f};

lanes::Mat3 play_shape(const SplitTransform& a, const SplitTransform& b, Floats shares) {
  const auto turn = [&](quat from, quat to) {
    return play_turn(lanes::repeat(lanes::pack(from)), lanes::repeat(lanes::pack(to)), shares);
  };
  const lanes::Vec3 scale = lanes::splat(a.outer.scale) + lanes::splat(b.outer.scale - a.outer.scale) * shares;
  return scale_columns(turn(a.outer.rotation, b.outer.rotation), scale) * turn(a.inner, b.inner);
}

// No keys if all are within `slack` of `rest`, and one if they are of the first.
BoneChannel channel_of(const Keys<SplitTransform>& shapes, auto part, const SplitTransform& rest, float slack) {
  BoneChannel channel{.times = shapes.times};
  channel.values.reserve(shapes.values.size());
  for (const SplitTransform& shape : shapes.values) channel.values.push_back(lanes::pack(part(shape)));
  const auto stays_at = [&](Floats place) {
    return std::ranges::all_of(channel.values,
                               [&](Floats v) { return lanes::square_across(v - place)[0] <= slack * slack; });
  };
  if (stays_at(lanes::pack(part(rest)))) return {};
  if (stays_at(channel.values[0])) return {.times = {0}, .values = {channel.values[0]}};
  return channel;
}

}  // namespace

ShapeFitter::ShapeFitter(const RigBone& bone, const BoneCurve& curve, const BoneSplines& splines, float lever,
                         float duration)
    : bone_(&bone),
      curve_(&curve),
      splines_(&splines),
      lever_(lever),
      landmarks_(std::array{&splines.orientation, &splines.scale[0], &splines.scale[1], &splines.scale[2]}, duration) {
  shapes_.add(0, shape_at(0, bone.rest));
  shapes_.add(duration, {});
}

SplitTransform ShapeFitter::shape_at(float time, const SplitTransform& before) const {
  const Transform local = curve_->at(time);
  return bone_->is_split ? split_shear(local, before) : SplitTransform{to_trs(local)};
}

std::optional<Period> ShapeFitter::fit(BoneKeys& keys, Period period, size_t margin, const Allowance& allowance) {
  const KeyRange range = keys_around(shapes_.times, period, margin);
  const Period around{shapes_.times[range.first], shapes_.times[range.last]};
  if (!is_worth_fitting(around, period, margin)) return std::nullopt;
  const bool ends_clip = range.last + 1 == shapes_.times.size();
  const std::span<const float> marks = landmarks_.times();
  SplitTransform from = shapes_.values[range.first];
  SplineReader at_start(*splines_);
  at_start.seek(around.start);
  std::pair<float, SplitTransform> tried;

  const auto strain = [&](Period line, size_t landmark) {
    // The keys after the period continue from the split that its last key has.
    tried = {line.end, line.end == around.end && !ends_clip ? shapes_.values[range.last] : shape_at(line.end, from)};
    const float length = line.end - line.start;
    Floats size{};
    const auto errors_at = [&](Floats times, SplineReader& reader) {
      const lanes::Mat3 exact = reader.linear(times, reader.scale(times));
      size = lanes::max(longest_column_squared(exact), size);
      return longest_column_squared(play_shape(from, tried.second, (times - line.start) / length) - exact);
    };
    SplineReader reader = at_start;
    Floats errors = errors_at(line.start + kShapeProbes * length, reader);
    if (marks[landmark + 2] < line.end || !landmarks_.corners_within(line).empty()) {
      reader = at_start;
      for (size_t i = landmark; marks[i] < line.end; i += 4) {
        const Floats times = lanes::load(&marks[i]);
        errors = lanes::max(errors_at(times < line.end ? times : lanes::splat(line.end), reader), errors);
      }
    }
    const float rounding = 8 * kFloatRounding * std::sqrt(lanes::largest(size));
    const float allowed = kShapeAllowance * allowance.least(line) / lever_ + rounding;
    return lanes::largest(errors) / (allowed * allowed);
  };

  Keys<SplitTransform> fresh;
  KeySpacer spacer(landmarks_, around, std::min(shapes_.times[range.first + 1] - around.start, 0.05f));
  while (const std::optional<float> time = spacer.next(strain)) {
    from = *time == tried.first ? tried.second : shape_at(*time, from);
    fresh.add(*time, from);
    at_start.seek(*time);
  }
  if (ends_clip) shapes_.values.back() = shape_at(around.end, from);
  replace_between(shapes_.times, range, fresh.times);
  replace_between(shapes_.values, range, fresh.values);

  const auto still_channels = [&] {
    const auto form = [](const BoneChannel& channel) { return std::min<size_t>(channel.times.size(), 2); };
    return std::array{form(keys.rotation), form(keys.scale), form(keys.inner)};
  };
  // A later round that has no margin keeps the slack, so that a still channel stays so.
  if (slack_ == 0 || margin > 0) slack_ = std::ranges::min(allowance.by_block) / 4;
  const auto before = still_channels();
  write(keys, slack_ / lever_);
  return still_channels() == before ? around : Period{.end = shapes_.times.back()};
}

void ShapeFitter::write(BoneKeys& keys, float slack) const {
  const SplitTransform& rest = bone_->rest;
  keys.rotation = channel_of(shapes_, [](const SplitTransform& s) { return s.outer.rotation; }, rest, slack / 2);
  keys.scale = channel_of(shapes_, [](const SplitTransform& s) { return s.outer.scale; }, rest, slack);
  keys.inner = channel_of(shapes_, [](const SplitTransform& s) { return s.inner; }, rest, slack / 2);
}

}  // namespace granary::gltf
