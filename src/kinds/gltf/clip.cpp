// An animation, played moment by moment and keyed again on the rig's bones.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/gltf/codes.hpp"
#include "kinds/gltf/curves.hpp"
#include "kinds/gltf/player.hpp"

namespace granary::kinds {
namespace {

using glm::dvec3;
using gltf::read::Animation;
using gltf::read::Document;

constexpr float kFrame = 1.0f / 30;         // Of the game's own clips, in seconds.
constexpr float kLongestStep = 1.0f / 120;  // Between two moments that are played.
constexpr float kShortestStep = 1e-5f;      // A jump becomes a ramp twice as long.
constexpr size_t kMaxPoses = 1 << 22;       // Moments times bones, or nodes, or channels.
constexpr float kHeldLength = 100;          // Any bone may hold something this long, in centimetres.
constexpr double kShortestTravel = 5;       // In centimetres.

// ---- Which animation, and when.

// From 0, for not at all, to 3. Blender adds the object's name to that of a clip that it imports, as in
// "general/run_Armature".
int likeness(std::string_view name, std::string_view wanted) {
  if (name == wanted) return 3;
  if (equal_ignoring_case(name, wanted) || equal_ignoring_case(file_name_of(name), wanted)) return 2;
  const std::string start = to_lower(wanted) + "_";
  return wanted.empty() || to_lower(name).starts_with(start) || to_lower(file_name_of(name)).starts_with(start) ? 1 : 0;
}

std::string name_of(const Document& document, const Animation& animation) {
  return animation.name.empty() ? std::to_string(&animation - document.animations.data()) : animation.name;
}

Result<const Animation*> find_animation(const Document& document, std::string_view wanted) {
  if (document.animations.empty()) return fail(kImportUnknownClip, "it has no clips");
  const std::vector<std::string> names = clip_names(document);
  const auto likeness_of = [&](const std::string& name) { return likeness(name, wanted); };
  const auto best = std::ranges::max_element(names, {}, likeness_of);
  const int score = likeness_of(*best);
  if (*best == wanted || (score > 0 && std::ranges::count(names, score, likeness_of) == 1)) {
    return &document.animations[best - names.begin()];
  }
  if (wanted.empty()) return fail(kImportUnknownClip, "it has no mesh, and several clips: {}", join(names, ", "));
  return fail(kImportUnknownClip, "it has no one clip called '{}'; it has {}", wanted, join(names, ", "));
}

// Every key, and the moment before every jump.
std::vector<float> key_times(const Animation& animation) {
  std::vector<float> times;
  for (const gltf::read::Channel& channel : animation.channels) {
    times.append_range(channel.times);
    for (size_t i = 1; channel.interpolation == gltf::read::Interpolation::Step && i < channel.times.size(); ++i) {
      if (channel.values[i] == channel.values[i - 1]) continue;
      times.push_back(
          std::max(channel.times[i] - 2 * kShortestStep * std::max(channel.times[i], 1.0f), channel.times[0]));
    }
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

// The keys, with moments between those that lie far apart.
std::vector<float> moments_of(std::span<const float> keys) {
  std::vector<float> moments{keys[0]};
  const auto add = [&](float time) {
    if (time - keys[0] > moments.back() - keys[0]) moments.push_back(time);
  };
  for (size_t i = 1; i < keys.size(); ++i) {
    const float gap = keys[i] - keys[i - 1];
    const float steps = std::ceil(gap / kLongestStep - 0.01f);
    for (int step = 1; static_cast<float>(step) < steps; ++step) {
      add(keys[i - 1] + gap * static_cast<float>(step) / steps);
    }
    add(keys[i]);
  }
  return moments;
}

// Blender samples every frame, and by default has fewer of those than the game.
void warn_of_frame_rate(std::span<const float> keys, std::string_view name, Diagnostics& warnings) {
  if (keys.size() < 5) return;
  const float frame = keys[1] - keys[0];
  const auto is_uneven = [&](float a, float b) { return std::abs(b - a - frame) > 0.01f * frame; };
  if (frame > 1.01f * kFrame && frame < 1.5f * kFrame && std::ranges::adjacent_find(keys, is_uneven) == keys.end()) {
    warnings.push_back(
        warning(kFrameRate, "clip '{}' has {:.0f} keys a second, and the game's have 30", name, 1 / frame));
  }
}

// ---- The bones.

// The joints that the animation moves in vain, since neither they nor any node below them is a bone.
std::vector<std::string> lost_joints(const Document& document, const Animation& animation, const Rig& rig) {
  std::vector<bool> is_lost(document.nodes.size());
  for (const gltf::read::Skin& skin : document.skins) {
    for (const uint32_t joint : skin.joints) is_lost[joint] = true;
  }
  for (gltf::read::Index node : rig.nodes) {
    for (; node; node = document.nodes[*node].parent) is_lost[*node] = false;
  }
  std::vector<std::string> names;
  for (const gltf::read::Channel& channel : animation.channels) {
    const auto differs = [&](const vec4& value) { return glm::distance(value, channel.values[0]) > 1e-4f; };
    if (!is_lost[channel.node] || std::ranges::none_of(channel.values, differs)) continue;
    is_lost[channel.node] = false;
    names.push_back(label_of(document, channel.node));
  }
  return names;
}

class Retargeting {
 public:
  Retargeting(const Document& document, const Animation& animation, const Rig& rig)
      : document_(document),
        animation_(animation),
        rig_(rig),
        bones_(rig.model.skeleton.bones),
        binds_(bind_pose(rig.model)) {
    for (size_t i = 0; i < bones_.size(); ++i) {
      firsts_.push_back(find_bone(rig.model.skeleton, bones_[i].name));
      const dmat4 from_node = rig.nodes[i] ? inverse_of(rig.binds[*rig.nodes[i]]).value_or(dmat4(1)) : dmat4(1);
      in_node_.push_back(from_node * binds_[i]);
    }
    travels_.resize(bones_.size());
  }

  // A bone that repeats a name plays the first one's track.
  bool has_track(size_t bone) const { return rig_.nodes[bone] && std::cmp_equal(firsts_[bone], bone); }

  // If the last pose is the first one, farther along the ground, then that travel is left out of the poses.
  dvec3 take_out_travel(float start, float end) {
    const std::vector<dmat4> first = play_animation(document_, animation_, start);
    const std::vector<dmat4> last = play_animation(document_, animation_, end);
    std::vector<dvec3> moves(bones_.size(), dvec3(0));
    std::vector<dvec3> sorted;
    for (size_t i = 0; i < bones_.size(); ++i) {
      if (!has_track(i)) continue;
      moves[i] = (last[*rig_.nodes[i]] - first[*rig_.nodes[i]]) * in_node_[i][3];
      if (!std::isfinite(glm::length(moves[i]))) return dvec3(0);
      sorted.push_back(moves[i]);
    }
    std::ranges::stable_sort(sorted, {}, [](dvec3 move) { return glm::length(move); });
    const auto on_ground = [](dvec3 move) { return dvec3(move.x, move.y, 0); };
    const dvec3 usual = on_ground(sorted[sorted.size() / 2]);
    const auto comes_along = [&](dvec3 move) { return glm::distance(move, usual) < 0.1 * glm::length(usual); };
    const bool is_cycle = 3 * std::ranges::count_if(sorted, comes_along) >= 2 * std::ssize(sorted);
    if (!is_cycle || glm::length(usual) < kShortestTravel) return dvec3(0);
    // No cycle is perfect, so the bone nearest to the root decides.
    const dvec3 travel = on_ground(*std::ranges::find_if(moves, comes_along));
    for (size_t i = 0; i < bones_.size(); ++i) {
      if (glm::distance(moves[i], travel) < glm::length(moves[i])) travels_[i] = travel;
    }
    return travel;
  }

  // Relative to each bone's parent. Bone 0's holds the model's placement. `share` is how much of the clip has passed.
  std::vector<Transform> pose(float time, double share) const {
    const std::vector<dmat4> nodes = play_animation(document_, animation_, time);
    std::vector<dmat4> matrices;
    std::vector<Transform> locals;
    for (size_t i = 0; i < bones_.size(); ++i) {
      const Bone& bone = bones_[i];
      const dmat4 parent = bone.parent == kNoBone ? dmat4(1) : matrices[bone.parent];
      Transform local = i == 0 ? gltf::compose(rig_.model.placement, bone.rest) : bone.rest;
      if (!has_track(i)) {
        if (has_track(firsts_[i])) local = locals[firsts_[i]];
      } else if (const std::optional<dmat4> from_parent = inverse_of(parent)) {
        dmat4 matrix = nodes[*rig_.nodes[i]] * in_node_[i];
        matrix[3] -= glm::dvec4(travels_[i] * share, 0);
        local = split_like(*from_parent * matrix, local);
      }
      locals.push_back(local);
      matrices.push_back(parent * dmat4(to_matrix(local)));
    }
    return locals;
  }

  // For each bone, how far from it lies the farthest thing that it may move.
  std::vector<float> reaches() const {
    std::vector<float> reaches(bones_.size(), kHeldLength);
    for (size_t i = bones_.size(); i-- > 0;) {
      const int32_t parent = bones_[i].parent;
      if (parent == kNoBone) continue;
      const auto length = static_cast<float>(glm::distance(binds_[i][3], binds_[parent][3]));
      reaches[parent] = std::max(reaches[parent], reaches[i] + length);
    }
    return reaches;
  }

 private:
  // A mirrored bone stays mirrored along the same axis as at rest, so that the game can blend this clip with others.
  static Transform split_like(const dmat4& matrix, const Transform& rest) {
    const std::optional<dmat4> unscale = inverse_of(dmat4(mat4(rest.scale_shear)));
    Transform split = gltf::to_transform(mat4(unscale ? matrix * *unscale : matrix));
    if (unscale) split.scale_shear = split.scale_shear * rest.scale_shear;
    return split;
  }

  const Document& document_;
  const Animation& animation_;
  const Rig& rig_;
  const std::vector<Bone>& bones_;
  // For each bone.
  std::vector<dmat4> binds_;
  std::vector<int32_t> firsts_;  // The first bone of its name.
  std::vector<dmat4> in_node_;   // Where it stands in its node's space.
  std::vector<dvec3> travels_;
};

bool is_sound(const Transform& transform) {
  const mat4 matrix = to_matrix(transform);
  return glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]) + glm::length(matrix[3]) < 1e9f;
}

// `moments` are in the animation's own seconds.
Result<std::vector<Track>> key_bones(const Retargeting& retargeting, const Skeleton& skeleton,
                                     std::span<const float> moments) {
  std::vector<float> times(moments.begin(), moments.end());
  for (float& time : times) time -= moments[0];
  std::vector poses(skeleton.bones.size(), std::vector<Transform>(times.size()));
  parallel_for(times.size(), [&](size_t i) {
    const std::vector<Transform> pose = retargeting.pose(moments[i], i == 0 ? 0 : double{times[i]} / times.back());
    for (size_t bone = 0; bone < pose.size(); ++bone) poses[bone][i] = pose[bone];
  });
  const std::vector<float> reaches = retargeting.reaches();
  std::vector<Track> tracks;
  for (size_t bone = 0; bone < poses.size(); ++bone) {
    if (!retargeting.has_track(bone)) continue;
    const std::string& name = skeleton.bones[bone].name;
    if (!std::ranges::all_of(poses[bone], is_sound)) return fail(kWrongScale, "the clip moves '{}' too far", name);
    tracks.push_back(fit_track(times, poses[bone], reaches[bone]));
    tracks.back().name = name;
  }
  return tracks;
}

}  // namespace

std::vector<std::string> clip_names(const Document& document) {
  std::vector<std::string> names;
  names.reserve(document.animations.size());
  for (const Animation& animation : document.animations) names.push_back(name_of(document, animation));
  return names;
}

Result<Clip> import_clip(const Document& document, const ImportOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(const Animation* animation, find_animation(document, options.clip));
  const std::string name = name_of(document, *animation);
  GRANARY_TRY(const Rig rig, make_rig(document, options, warnings));
  if (animation->moves_morphs) {
    warnings.push_back(warning(kDropped, "clip '{}' moves shape keys, which the game does not play", name));
  }
  const bool has_bones = std::ranges::any_of(rig.nodes, [](const auto& node) { return node.has_value(); });
  if (!has_bones && rig.original) {
    return fail(kImportUnknownBone, "it has none of the original's bones, such as '{}'",
                rig.model.skeleton.bones[0].name);
  }
  if (animation->channels.empty() || !has_bones) {
    return fail(kNothingToImport, "clip '{}' moves no bone", name);
  }
  if (const std::vector<std::string> lost = lost_joints(document, *animation, rig); rig.original && !lost.empty()) {
    warnings.push_back(
        warning(kImportUnknownBone, "clip '{}' moves {}, which the original does not have", name, join(lost, ", ")));
  }

  const std::vector<float> keys = key_times(*animation);
  const float duration = keys.back() - keys.front();
  if (duration > kMaxImportedSeconds) {
    return fail(kImportTooLarge, "clip '{}' lasts {:g} s; the limit is {:g}", name, duration, kMaxImportedSeconds);
  }
  const std::vector<float> moments = moments_of(keys);
  const size_t width = std::max({document.nodes.size(), rig.nodes.size(), animation->channels.size() / 3});
  if (moments.size() * width > kMaxPoses) {
    return fail(kImportTooLarge, "clip '{}' has {} moments of {} nodes; the limit is {} in all", name, moments.size(),
                width, kMaxPoses);
  }
  warn_of_frame_rate(keys, name, warnings);

  Retargeting retargeting(document, *animation, rig);
  TrackGroup group{.name = rig.model.name};
  if (animation->travel) {
    group.loop_translation = kToGame * glm::dvec4(glm::clamp(*animation->travel, -1e6f, 1e6f), 0);
  } else if (!document.skins.empty()) {  // A door that slides does not walk.
    group.loop_translation = retargeting.take_out_travel(keys.front(), keys.back());
  }
  GRANARY_TRY(group.tracks, key_bones(retargeting, rig.model.skeleton, moments));
  return Clip{.name = name, .duration = duration, .time_step = kFrame, .groups = {std::move(group)}};
}

}  // namespace granary::kinds
