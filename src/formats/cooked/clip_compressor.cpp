// Each track gets a share of the tolerance, scaled by how far its bone reaches. The errors of a chain of bones add
// up, but seldom all in one direction, so the shares are generous. The models are then posed from the source and from
// the packed curves. Where a bone strays, the channels above it that err most are refined, and only the times that
// this changes are measured again.

#include "formats/cooked/clip_compressor.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "asset/spline.hpp"
#include "formats/cooked/channel_fit.hpp"
#include "formats/cooked/mesh.hpp"
#include "formats/cooked/poser.hpp"

namespace granary::cooked {
namespace {

// Shares of the tolerance. A track on a chain of n moving channels gets kChainShare / sqrt(n + 1): more makes smaller
// clips, and more rounds. These may sum to over 1, since a channel's error is mostly far below its own tolerance.
constexpr float kChainShare = 2.1f;
constexpr float kLargestShare = 0.85f;
constexpr float kUnboundShare = 0.25f;
// What is allowed at the times measured. The rest is for the error's peaks between them.
constexpr float kMeasuredShare = 0.85f;

constexpr float kUnboundReachInMetres = 1;
constexpr float kChecksPerSecond = 150;
// Bounds the time that one round takes: bones times checks.
constexpr size_t kMostMatrices = size_t{1} << 21;
// After the first of these, every channel above a bone that strays is tightened.
constexpr int kSparingRounds = 12;
constexpr int kMostRounds = 20;
// For four times, in one round.
constexpr int kMostStraysMended = 16;
// Of the channels above a bone that strays, those are refined that cause this share of what the worst one does.
constexpr float kBlamedShare = 0.6f;
// Splitting is cheaper than tightening, so it is chosen if it can reach this share of the worst.
constexpr float kSplitShare = 0.3f;

struct TrackFit {
  std::vector<ChannelFit> channels;  // One for each part.
  float budget = 0;                  // In file units; 0 until a model has a bone for it.
  float reach = 0;                   // From the joint to the farthest probe below it.
};

// A model, and the tracks that move it.
struct Rig {
  const Model* model = nullptr;
  Transform placement;
  std::vector<TrackFit*> tracks;  // For each bone, or null.

  // `curve` is ChannelFit::source or ChannelFit::packed.
  Poser poser(Cursor (ChannelFit::*curve)(float) const) const {
    std::vector<BoneRows> rows(tracks.size());
    for (size_t bone = 0; bone < tracks.size(); ++bone) {
      if (tracks[bone]) {
        std::ranges::transform(tracks[bone]->channels, rows[bone].begin(),
                               [&](const ChannelFit& channel) { return (channel.*curve)(0); });
      } else {
        rows[bone] = rows_of(model->skeleton.bones[bone].rest);
      }
    }
    return {model->skeleton, placement, rows};
  }
};

// Evenly spaced times over the whole clip, in fours. Here and below, times are in ticks.
struct Checks {
  size_t fours = 1;

  Floats times(size_t four) const {
    const Floats places = static_cast<float>(4 * four) + Floats{0, 1, 2, 3};
    return places / static_cast<float>(4 * fours - 1) * float{layout::kLastTick};
  }

  size_t four_at(uint32_t tick) const { return uint64_t{tick} * (4 * fours - 1) / layout::kLastTick / 4; }
};

float probe_distance(const Model& model) { return kProbeDistanceInMetres / metres_per_unit(model); }

Floats distances(const lanes::Affine& a, const lanes::Affine& b) {
  const lanes::Vec3 between = a.translation - b.translation;
  return lanes::sqrt(dot(between, between));
}

// Unit quaternions a distance d apart turn a point by up to 2d times its reach.
float lever_of(uint32_t part, float reach) { return part == layout::kPositionPart ? 1 : 2 * reach; }

// For each bone, how far away the joints below it get.
std::vector<float> reaches_of(const Rig& rig) {
  const std::vector<Bone>& bones = rig.model->skeleton.bones;
  std::vector<float> reaches(bones.size());
  Poser poser = rig.poser(&ChannelFit::source);
  const Checks few{.fours = 2};
  for (size_t four = 0; four < few.fours; ++four) {
    const std::span<const lanes::Affine> pose = poser.pose(few.times(four));
    for (size_t bone = 0; bone < bones.size(); ++bone) {
      for (int32_t above = bones[bone].parent; above != kNoBone; above = bones[above].parent) {
        reaches[above] = std::max(reaches[above], lanes::largest(distances(pose[bone], pose[above])));
      }
    }
  }
  return reaches;
}

// For each bone, the most channels that move along any chain from a root through it to a leaf.
std::vector<size_t> chain_lengths(const Rig& rig) {
  const std::vector<Bone>& bones = rig.model->skeleton.bones;
  std::vector<size_t> lengths(bones.size());
  for (size_t bone = 0; bone < bones.size(); ++bone) {
    if (bones[bone].parent != kNoBone) lengths[bone] = lengths[bones[bone].parent];
    if (rig.tracks[bone]) lengths[bone] += std::ranges::count_if(rig.tracks[bone]->channels, &ChannelFit::moves);
  }
  for (size_t bone = bones.size(); bone-- > 0;) {
    const int32_t parent = bones[bone].parent;
    if (parent != kNoBone) lengths[parent] = std::max(lengths[parent], lengths[bone]);
  }
  return lengths;
}

void share_tolerance(const Rig& rig, float tolerance) {
  const std::vector<float> reaches = reaches_of(rig);
  const std::vector<size_t> lengths = chain_lengths(rig);
  for (size_t bone = 0; bone < rig.tracks.size(); ++bone) {
    TrackFit* fit = rig.tracks[bone];
    if (!fit) continue;
    // Errors in random directions add up as the root of their number.
    const float share = std::min(kChainShare / std::sqrt(static_cast<float>(lengths[bone] + 1)), kLargestShare);
    const float budget = share * tolerance / metres_per_unit(*rig.model);
    fit->budget = fit->budget == 0 ? budget : std::min(fit->budget, budget);
    fit->reach = std::max(fit->reach, reaches[bone] + probe_distance(*rig.model));
  }
}

// A channel above a bone that strays, and roughly how far its own error moves that bone.
struct Suspect {
  ChannelFit* channel = nullptr;
  size_t bone = 0;
  float blame = 0;
  bool can_split = false;
};

// Only those that can be refined.
std::vector<Suspect> suspects_of(const Rig& rig, std::span<const lanes::Affine> pose, const Stray& stray, float time) {
  const std::vector<Bone>& bones = rig.model->skeleton.bones;
  std::vector<Suspect> suspects;
  for (auto bone = static_cast<int32_t>(stray.bone); bone != kNoBone; bone = bones[bone].parent) {
    if (!rig.tracks[bone]) continue;
    const float reach = distances(pose[stray.bone], pose[bone])[stray.lane] + probe_distance(*rig.model);
    for (uint32_t part = 0; part < layout::kPartCount; ++part) {
      ChannelFit& channel = rig.tracks[bone]->channels[part];
      const float blame = channel.error_at(time) * lever_of(part, reach);
      const bool can_split = channel.can_split(time);
      if (blame > 0 && (can_split || channel.can_tighten())) {
        suspects.push_back(
            {.channel = &channel, .bone = static_cast<size_t>(bone), .blame = blame, .can_split = can_split});
      }
    }
  }
  return suspects;
}

// Plans the cheapest refinements that may mend an error of `excess` times what is allowed. Keeps those suspects.
void plan_refinements(std::vector<Suspect>& suspects, float time, float excess, bool is_sparing) {
  float worst = 0, worst_splittable = 0;
  for (const Suspect& suspect : suspects) {
    worst = std::max(worst, suspect.blame);
    if (suspect.can_split) worst_splittable = std::max(worst_splittable, suspect.blame);
  }
  // Splits do not mend a gross error: that comes of a lever that was underrated.
  const bool only_splits = is_sparing && excess < 2 && worst_splittable >= kSplitShare * worst;
  const float least_blame = kBlamedShare * (only_splits ? worst_splittable : worst);
  std::erase_if(suspects, [&](const Suspect& suspect) {
    return (is_sparing && suspect.blame < least_blame) || (only_splits && !suspect.can_split);
  });
  for (const Suspect& suspect : suspects) {
    if (only_splits || !suspect.channel->can_tighten()) {
      suspect.channel->plan_split(time);
    } else {
      suspect.channel->plan_tightening(std::clamp(0.85f / excess, 0.3f, 0.6f));
    }
  }
}

// Takes the worst first. What is planned for it counts for the other bones below the same channels.
void plan_for_strays(const Rig& rig, std::span<const lanes::Affine> pose, std::span<const Stray> strays, Floats times,
                     float allowed, bool is_sparing) {
  const std::vector<Bone>& bones = rig.model->skeleton.bones;
  std::vector<uint8_t> is_helped(bones.size());
  for (int mended = 0; mended < kMostStraysMended; ++mended) {
    const auto left = [&](const Stray& stray) { return is_helped[stray.bone] ? 0 : stray.error; };
    const Stray& stray = *std::ranges::max_element(strays, {}, left);
    if (is_helped[stray.bone]) return;
    std::vector<Suspect> suspects = suspects_of(rig, pose, stray, times[stray.lane]);
    plan_refinements(suspects, times[stray.lane], stray.error / allowed, is_sparing);
    is_helped[stray.bone] = 1;
    for (const Suspect& suspect : suspects) is_helped[suspect.bone] = 1;
    for (size_t bone = 0; bone < bones.size(); ++bone) {
      if (bones[bone].parent != kNoBone) is_helped[bone] |= is_helped[bones[bone].parent];
    }
  }
}

class Compressor {
 public:
  Compressor(const Clip& clip, float tolerance) : clip_(clip), tolerance_(tolerance) {
    for (const TrackGroup& group : clip.groups) {
      std::vector<TrackFit>& fits = groups_.emplace_back(group.tracks.size());
      for (size_t i = 0; i < fits.size(); ++i) {
        fits[i].channels.reserve(layout::kPartCount);
        for (uint32_t part = 0; part < layout::kPartCount; ++part) {
          fits[i].channels.emplace_back(group.tracks[i], part, clip.duration);
        }
      }
    }
  }

  void add_model(const Model& model) {
    const TrackGroup* group = choose_group(clip_, model);
    const std::vector<const Track*> tracks = bind_tracks(group, model.skeleton);
    if (std::ranges::none_of(tracks, std::identity())) return;
    Rig rig{.model = &model, .placement = model.placement, .tracks = std::vector<TrackFit*>(tracks.size())};
    if (tracks[0]) rig.placement = root_placement(*group, clip_.duration, 0, Playback::InPlace);
    size_t knots = 1;
    for (size_t bone = 0; bone < tracks.size(); ++bone) {
      if (!tracks[bone]) continue;
      rig.tracks[bone] = &groups_[group - clip_.groups.data()][tracks[bone] - group->tracks.data()];
      knots = std::max({knots, tracks[bone]->position.knots.size(), tracks[bone]->orientation.knots.size()});
    }
    share_tolerance(rig, tolerance_);
    rigs_.push_back(std::move(rig));

    // Never fewer than three checks for each span of the busiest curve.
    wanted_checks_ = std::max({wanted_checks_, clip_.duration * kChecksPerSecond, 3.0f * knots});
    most_bones_ = std::max(most_bones_, tracks.size());
    const size_t most_checks = kMostMatrices / most_bones_;
    checks_.fours = static_cast<size_t>(std::min(wanted_checks_, static_cast<float>(most_checks))) / 4 + 1;
  }

  // `unit` is in metres, for the tracks that no model has a bone for.
  void fit(float unit) {
    for (TrackFit& fit : groups_ | std::views::join) {
      if (fit.budget == 0) {
        fit.budget = kUnboundShare * tolerance_ / unit;
        fit.reach = kUnboundReachInMetres / unit;
      }
      for (uint32_t part = 0; part < layout::kPartCount; ++part) {
        fit.channels[part].fit(fit.budget / lever_of(part, fit.reach));
      }
    }
  }

  // Refines until no bone strays, or nothing more can be done. Returns the error as granary_clip states it.
  float refine() {
    if (rigs_.empty()) return PackedClip().error;
    std::vector<float> errors(checks_.fours);
    std::vector<TickRange> changed{{0, layout::kLastTick}};
    for (int round = 1; !changed.empty(); ++round) {
      const std::vector<size_t> stale = fours_within(std::exchange(changed, {}));
      for (const size_t four : stale) errors[four] = 0;
      for (const Rig& rig : rigs_) measure(rig, stale, errors, round <= kSparingRounds);
      if (round == kMostRounds) break;
      for (TrackFit& fit : groups_ | std::views::join) {
        for (ChannelFit& channel : fit.channels) channel.refine(changed);
      }
    }
    return std::clamp(std::ranges::max(errors) / kMeasuredShare, tolerance_, std::numeric_limits<float>::max());
  }

  PackedClip pack(float error) const {
    PackedClip packed{.name = clip_.name, .duration = clip_.duration, .error = error};
    for (const auto& [group, fits] : std::views::zip(clip_.groups, groups_)) {
      ByteWriter stream;
      for (const auto& [track, fit] : std::views::zip(group.tracks, fits)) {
        stream.text(std::string_view(track.name).substr(0, track.name.find('\0')));
        stream.zeros(2);
        const size_t parts_at = stream.size() - 1;
        uint8_t parts = 0;
        for (uint32_t part = 0; part < layout::kPartCount; ++part) {
          if (fit.channels[part].write(stream)) parts |= 1 << part;
        }
        stream.patch(parts_at, parts);
      }
      stream.zeros(layout::kStreamPadding);
      packed.groups.push_back({group.name, group.placement, group.loop_translation,
                               static_cast<uint32_t>(group.tracks.size()), stream.take()});
      packed.marks.append_range(group.marks);
    }
    return packed;
  }

 private:
  // Rising, and each once.
  std::vector<size_t> fours_within(std::vector<TickRange> ranges) const {
    std::ranges::sort(ranges, {}, &TickRange::first);
    std::vector<size_t> fours;
    size_t next = 0;
    for (const TickRange& range : ranges) {
      next = std::max(next, checks_.four_at(range.first));
      for (; next <= checks_.four_at(range.last); ++next) fours.push_back(next);
    }
    return fours;
  }

  // Raises `errors` to those of the bones that stray, in metres, and plans their refinements.
  void measure(const Rig& rig, std::span<const size_t> fours, std::span<float> errors, bool is_sparing) const {
    const float unit = metres_per_unit(*rig.model);
    const float allowed = kMeasuredShare * tolerance_ / unit;
    Poser source = rig.poser(&ChannelFit::source), packed = rig.poser(&ChannelFit::packed);
    StrayFinder finder(rig.model->skeleton, probe_distance(*rig.model), allowed);
    for (const size_t four : fours) {
      const Floats times = checks_.times(four);
      const std::span<const lanes::Affine> pose = source.pose(times);
      const std::span<const Stray> strays = finder.find(pose, packed.pose(times));
      if (strays.empty()) continue;
      errors[four] = std::max(errors[four], std::ranges::max(strays, {}, &Stray::error).error * unit);
      plan_for_strays(rig, pose, strays, times, allowed, is_sparing);
    }
  }

  const Clip& clip_;
  float tolerance_;
  std::vector<std::vector<TrackFit>> groups_;  // In the clip's order.
  std::vector<Rig> rigs_;
  Checks checks_;
  float wanted_checks_ = 0;
  size_t most_bones_ = 16;
};

}  // namespace

std::vector<float> pose_errors(const Model& model, const Pose& a, const Pose& b) {
  const float distance = probe_distance(model);
  std::vector<float> errors(a.size());
  for (size_t bone = 0; bone < errors.size(); ++bone) {
    const mat4 gap = a[bone] - b[bone];
    const vec3 at_joint(gap[3]);
    float worst_squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // The farther of the two probes on this axis; it is never nearer than the joint.
      const vec3 swing = mat3(gap) * vec3(model.skeleton.bones[bone].inverse_bind[axis]) * distance;
      worst_squared = std::max(worst_squared, glm::dot(swing, swing) + 2 * std::abs(glm::dot(swing, at_joint)));
    }
    errors[bone] = std::sqrt(worst_squared + glm::dot(at_joint, at_joint));
  }
  return errors;
}

Result<PackedClip> compress_clip(const Clip& clip, std::span<const Model> models, float tolerance) {
  assert(tolerance > 0);
  for (const TrackGroup& group : clip.groups) GRANARY_CHECK(check_bone_count(group.tracks.size()));
  for (const Model& model : models) GRANARY_CHECK(check_bone_count(model.skeleton.bones.size()));
  Compressor compressor(clip, tolerance);
  for (const Model& model : models) compressor.add_model(model);
  compressor.fit(models.empty() ? metres_per_unit(Model()) : metres_per_unit(models[0]));
  return compressor.pack(compressor.refine());
}

}  // namespace granary::cooked
