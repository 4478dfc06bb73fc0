// Each track gets a share of the tolerance, scaled by how far its bone reaches. The errors of a chain of bones add
// up, but seldom all in one direction, so the shares start generous. The packed clip is then played through the
// runtime, and the tracks above any bone that strays are packed again with less.

#include "formats/cooked/clip_compressor.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/byte_writer.hpp"
#include "formats/cooked/channel_fit.hpp"
#include "formats/cooked/player.hpp"
#include "runtime/track_stream.hpp"

namespace granary::cooked {
namespace {

// Shares of the tolerance.
constexpr float kFirstShare = 0.35f;
constexpr float kLeastShare = 0.01f;
constexpr float kUnboundShare = 0.25f;
// What is allowed at the times measured. The rest is for the error's peaks between them.
constexpr float kMeasuredShare = 0.85f;

constexpr float kUnboundReachInMetres = 1;
constexpr float kChecksPerSecond = 150;
// Bounds the time and memory that one clip takes: bones times checks.
constexpr size_t kMostMatrices = size_t{1} << 21;
constexpr int kMostRounds = 10;

struct TrackFit {
  float budget = 0;  // In file units.
  float reach = 0;   // From the joint to the farthest probe below it.
  Bytes packed;      // Empty until it is packed with this budget.
};

using TrackFits = std::map<const Track*, TrackFit>;

// A model, and the poses that the source gives it.
struct Reference {
  const Model* model;
  std::vector<const Track*> tracks;
  std::vector<float> times;
  std::vector<Pose> poses;
};

float probe_distance(const Model& model) { return kProbeDistanceInMetres / metres_per_unit(model); }

// Evenly spaced, but never fewer than three for each span of the busiest curve.
std::vector<float> check_times(float duration, std::span<const Track* const> tracks) {
  size_t knots = 1;
  for (const Track* track : tracks) {
    if (track) knots = std::max({knots, track->position.knots.size(), track->orientation.knots.size()});
  }
  const float most = kMostMatrices / std::max<float>(tracks.size(), 16);
  const auto steps = static_cast<size_t>(std::min(std::max(duration * kChecksPerSecond, 3.0f * knots), most));
  std::vector<float> times(steps + 1);
  for (size_t i = 0; i <= steps; ++i) times[i] = duration * (static_cast<float>(i) / steps);
  return times;
}

Reference make_reference(const Clip& clip, const Model& model) {
  const TrackGroup* group = choose_group(clip, model);
  Reference reference{&model, bind_tracks(group, model.skeleton)};
  if (std::ranges::none_of(reference.tracks, std::identity())) return reference;

  // As SplineMotion::pose, but binding the tracks and sampling the constant ones only once.
  const auto is_constant = [](const Track* track) {
    return !track || std::max({track->position.knots.size(), track->orientation.knots.size(),
                               track->scale_shear.knots.size()}) <= 1;
  };
  const auto local = [&](size_t bone, float time) {
    const Track* track = reference.tracks[bone];
    return to_matrix(track ? sample_track(*track, time) : model.skeleton.bones[bone].rest);
  };
  const mat4 placement =
      to_matrix(reference.tracks[0] ? root_placement(*group, clip.duration, 0, Playback::InPlace) : model.placement);
  Pose locals(reference.tracks.size());
  reference.times = check_times(clip.duration, reference.tracks);
  for (const float time : reference.times) {
    for (size_t bone = 0; bone < locals.size(); ++bone) {
      if (reference.poses.empty() || !is_constant(reference.tracks[bone])) locals[bone] = local(bone, time);
    }
    Pose& pose = reference.poses.emplace_back(locals);
    pose[0] = placement * pose[0];
    chain_parents(model.skeleton, pose);
  }
  return reference;
}

void share_tolerance(TrackFits& fits, const Reference& reference, float tolerance) {
  constexpr size_t kPosesToMeasure = 8;
  const std::vector<Bone>& bones = reference.model->skeleton.bones;
  std::vector<float> reach(bones.size());
  for (size_t i = 0; i < reference.poses.size(); i += reference.poses.size() / kPosesToMeasure + 1) {
    const Pose& pose = reference.poses[i];
    for (size_t bone = 0; bone < bones.size(); ++bone) {
      for (int32_t above = bones[bone].parent; above != kNoBone; above = bones[above].parent) {
        reach[above] = std::max(reach[above], glm::distance(pose[bone][3], pose[above][3]));
      }
    }
  }
  for (size_t bone = 0; bone < bones.size(); ++bone) {
    if (!reference.tracks[bone]) continue;
    TrackFit& fit = fits[reference.tracks[bone]];
    fit.budget = kFirstShare * tolerance / metres_per_unit(*reference.model);
    fit.reach = std::max(fit.reach, reach[bone] + probe_distance(*reference.model));
  }
}

Bytes pack_track(const Track& track, float duration, const TrackFit& fit) {
  ByteWriter out;
  out.text(std::string_view(track.name).substr(0, track.name.find('\0')));
  out.zeros(2);
  const size_t parts_at = out.size() - 1;
  uint8_t parts = 0;
  for (uint32_t part = 0; part < layout::kPartCount; ++part) {
    // Unit quaternions a distance d apart turn a point by up to 2d times its reach.
    const float lever = part == layout::kPositionPart ? 1 : 2 * fit.reach;
    const Bytes channel = fit_channel(track, part, duration, fit.budget / lever);
    if (!channel.empty()) parts |= 1 << part;
    out.bytes(channel);
  }
  out.patch(parts_at, parts);
  return out.take();
}

PackedClip pack_clip(const Clip& clip, TrackFits& fits, const TrackFit& unbound) {
  PackedClip packed{.name = clip.name, .duration = clip.duration};
  for (const TrackGroup& group : clip.groups) {
    ByteWriter stream;
    for (const Track& track : group.tracks) {
      TrackFit& fit = fits.try_emplace(&track, unbound).first->second;
      if (fit.packed.empty()) fit.packed = pack_track(track, clip.duration, fit);
      stream.bytes(fit.packed);
    }
    stream.zeros(layout::kStreamPadding);
    packed.groups.push_back({group.name, group.placement, group.loop_translation,
                             static_cast<uint32_t>(group.tracks.size()), stream.take()});
    packed.marks.insert(packed.marks.end(), group.marks.begin(), group.marks.end());
  }
  return packed;
}

// The worst error of each bone, in metres.
Result<std::vector<float>> measure(const File& scene, const Reference& reference) {
  GRANARY_TRY(Player player, Player::bind(scene, 0, *reference.model));
  std::vector<float> worst(reference.tracks.size());
  for (size_t i = 0; i < reference.times.size(); ++i) {
    const std::vector<float> errors =
        pose_errors(*reference.model, player.pose(reference.times[i]), reference.poses[i]);
    for (size_t bone = 0; bone < worst.size(); ++bone) worst[bone] = std::max(worst[bone], errors[bone]);
  }
  for (float& error : worst) error *= metres_per_unit(*reference.model);
  return worst;
}

// Cuts the budget of each track at or above a bone that strays. Returns whether any could be cut.
bool tighten(TrackFits& fits, const Reference& reference, std::vector<float> errors, float tolerance) {
  const float allowed = kMeasuredShare * tolerance;
  const float least = kLeastShare * tolerance / metres_per_unit(*reference.model);
  bool changed = false;
  for (size_t bone = errors.size(); bone-- > 0;) {
    const int32_t parent = reference.model->skeleton.bones[bone].parent;
    if (parent != kNoBone) errors[parent] = std::max(errors[parent], errors[bone]);
    if (errors[bone] <= allowed || !reference.tracks[bone]) continue;
    TrackFit& fit = fits[reference.tracks[bone]];
    if (fit.budget <= least) continue;
    fit.budget = std::max(least, fit.budget * std::max(0.85f * allowed / errors[bone], 0.3f));
    fit.packed.clear();
    changed = true;
  }
  return changed;
}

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
  TrackFits fits;
  std::vector<Reference> references;
  for (const Model& model : models) {
    Reference reference = make_reference(clip, model);
    if (reference.poses.empty()) continue;
    share_tolerance(fits, reference, tolerance);
    references.push_back(std::move(reference));
  }
  const float unit = models.empty() ? metres_per_unit(Model()) : metres_per_unit(models[0]);
  const TrackFit unbound{kUnboundShare * tolerance / unit, kUnboundReachInMetres / unit};

  for (int round = 1;; ++round) {
    PackedClip packed = pack_clip(clip, fits, unbound);
    if (references.empty()) return packed;
    GRANARY_TRY(Bytes bytes, write_scene({}, {&packed, 1}));
    GRANARY_TRY(const File scene, open_file(std::move(bytes)));
    float worst = 0;
    bool changed = false;
    for (const Reference& reference : references) {
      GRANARY_TRY(const std::vector<float> errors, measure(scene, reference));
      worst = std::max(worst, std::ranges::max(errors));
      changed = tighten(fits, reference, errors, tolerance) || changed;
    }
    packed.error = std::clamp(worst / kMeasuredShare, tolerance, std::numeric_limits<float>::max());
    if (!changed || round == kMostRounds) return packed;
  }
}

}  // namespace granary::cooked
