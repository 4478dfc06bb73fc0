#include "kinds/actor/riding.hpp"

#include <algorithm>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/gltf/trs.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/stance.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kSaddle = "saddle";

bool is_saddle(std::string_view bone) { return equal_ignoring_case(bone, kSaddle); }

int32_t find_saddle(const Skeleton& skeleton) { return find_bone_in_any_case(skeleton, kSaddle); }

// Most mounts are bipeds too, with the rider's names.
std::string mount_bone(const std::string& name) { return name.empty() || is_saddle(name) ? name : "mount " + name; }

// Relative to the saddle.
Pose pose_rider(const Riding& riding, const Motion* motion, float time) {
  const auto at = [&](float moment) {
    return motion != nullptr ? motion->pose(*riding.rider, moment, Playback::InPlace) : rest_pose(*riding.rider);
  };
  Pose pose = at(time);
  if (riding.has_riding_clips || pose.empty()) return pose;
  const vec4 root(vec3(at(0)[0][3]), 0);
  for (mat4& bone : pose) bone[3] -= root;
  return pose;
}

class RidingMotion final : public Motion {
 public:
  // `mount` may be null. Loops go on side by side. Of two clips that play once, the shorter holds its last pose.
  RidingMotion(std::shared_ptr<const Riding> riding, std::shared_ptr<const Motion> rider, bool rider_loops,
               std::shared_ptr<const Motion> mount, bool mount_loops)
      : riding_(std::move(riding)),
        rider_(std::move(rider)),
        mount_(std::move(mount)),
        rider_loops_(rider_loops),
        mount_loops_(mount_loops),
        duration_(rider_->duration()) {
    if (mount_ && !mount_loops) duration_ = std::max(duration_, mount_->duration());
    if (mount_ && mount_loops && rider_loops) duration_ = common_period(duration_, mount_->duration());
  }

  float duration() const override { return duration_; }

  void shorten_to_one_stride() {
    if (mount_ && mount_loops_ && rider_loops_) duration_ = std::max(rider_->duration(), mount_->duration());
  }

  Pose pose(const Model& model, float time, Playback playback) const override {
    const size_t count = riding_->mount->skeleton.bones.size() + riding_->rider->skeleton.bones.size();
    if (model.skeleton.bones.size() != count) return rest_pose(model);
    const auto time_for = [&](const Motion& motion, bool loops) {
      if (loops && rider_loops_) return time;
      const float within = loop_time(time, duration_);
      return loops ? within : std::min(within, motion.duration());
    };
    const Model& mount = *riding_->mount;
    Pose pose = mount_ ? mount_->pose(mount, time_for(*mount_, mount_loops_), playback) : rest_pose(mount);
    const mat4 saddle = pose[riding_->saddle];
    for (const mat4& bone : pose_rider(*riding_, rider_.get(), time_for(*rider_, rider_loops_))) {
      pose.push_back(saddle * bone);
    }
    return pose;
  }

 private:
  std::shared_ptr<const Riding> riding_;
  std::shared_ptr<const Motion> rider_;
  std::shared_ptr<const Motion> mount_;
  bool rider_loops_;
  bool mount_loops_;
  float duration_;
};

Model with_mount_names(Model model) {
  for (Bone& bone : model.skeleton.bones) bone.name = mount_bone(bone.name);
  for (Mesh& mesh : model.meshes) std::ranges::transform(mesh.bindings, mesh.bindings.begin(), mount_bone);
  return model;
}

// The rider's model on the joined skeleton. `seated` is its pose relative to the saddle.
Model join_skeletons(const Riding& riding, const Pose& seated) {
  Model joined = *riding.rider;
  joined.placement = riding.mount->placement;
  joined.skeleton.bones = riding.mount->skeleton.bones;
  for (Bone& bone : joined.skeleton.bones) bone.name = mount_bone(bone.name);

  const auto first = static_cast<int32_t>(joined.skeleton.bones.size());
  for (size_t i = 0; i < seated.size(); ++i) {
    Bone bone = riding.rider->skeleton.bones[i];
    const mat4 parent = bone.parent == kNoBone ? mat4(1) : seated[bone.parent];
    if (std::isnormal(glm::determinant(parent))) bone.rest = gltf::to_transform(glm::inverse(parent) * seated[i]);
    bone.parent = bone.parent == kNoBone ? riding.saddle : first + bone.parent;
    joined.skeleton.bones.push_back(std::move(bone));
  }
  return joined;
}

// All that the two are made of follows the joined skeleton.
void join_actors(Actor& actor, Actor mount, Model joined) {
  for (Part& part : mount.parts) {
    part.model = std::make_shared<const Model>(with_mount_names(*part.model));
    part.bone = mount_bone(part.bone);
    actor.parts.push_back(std::move(part));
  }
  actor.parts[0].model = std::make_shared<const Model>(std::move(joined));
  for (Part& part : std::span(actor.parts).subspan(1)) {
    if (part.attachment == Attachment::Body) part.attachment = Attachment::ByName;
  }
  for (AttachedEffect& effect : mount.effects) {
    effect.bone = mount_bone(effect.bone);
    actor.effects.push_back(std::move(effect));
  }
  for (AttachedEffect& effect : actor.effects) effect.part = 0;
  for (BodySphere& sphere : mount.spheres) {
    sphere.bone = mount_bone(sphere.bone);
    actor.spheres.push_back(std::move(sphere));
  }
}

// Null if it has none. A clip that cannot be read is told of when it is played.
std::shared_ptr<const Motion> idle_motion(const Opened& opened) {
  const std::string name = idle_clip(opened);
  if (name.empty()) return nullptr;
  Diagnostics ignored;
  Result<LoadedClip> clip = load_named_clip(opened, name, ignored);
  return clip ? motion_of(std::move(*clip)) : nullptr;
}

std::optional<LoadedClip> load_matching_clip(const Opened& opened, std::string_view rider_clip, Diagnostics& warnings) {
  const std::vector<ClipEntry>& clips = opened.riding->mount_clips;
  for (const std::string& name : matching_clips(rider_clip)) {
    const auto entry = std::ranges::find(clips, name, &ClipEntry::name);
    if (entry == clips.end()) continue;
    if (auto clip = or_warn(load_clip(opened.library, entry->package, warnings, name), warnings)) return clip;
  }
  return std::nullopt;
}

}  // namespace

bool has_saddle(const Library& library, std::string_view script) {
  const std::string model = body_model(library, script, std::nullopt);
  return !model.empty() && std::ranges::any_of(load_rigs(library, model),
                                               [](const Model& rig) { return find_saddle(rig.skeleton) != kNoBone; });
}

Result<> ride(Opened& opened, std::string_view script, const Outfit& outfit, const OpenOptions& options,
              Diagnostics& warnings) {
  GRANARY_TRY(const Figure figure, load_figure(opened.library, script, warnings));
  Opened mount{.library = opened.library, .package = std::string(script)};
  const int lod = std::min(outfit.lod, lod_count(*opened.library.files, figure.plan.model) - 1);
  GRANARY_CHECK(open_figure(mount, figure, {.lod = lod}, options, warnings));
  Actor& beast = std::get<Actor>(mount.content);
  Actor& actor = std::get<Actor>(opened.content);

  const auto riding = std::make_shared<Riding>();
  riding->mount = beast.parts[0].model;
  riding->rider = actor.parts[0].model;
  riding->saddle = find_saddle(riding->mount->skeleton);
  riding->mount_clips = std::move(mount.clips);
  if (riding->saddle == kNoBone) {
    return Failure(error(kNoSaddle, "it cannot be ridden: its model has no saddle").in(opened.library.file_of(script)));
  }

  if (const std::string model = std::exchange(opened.clips_around, {}); !model.empty()) {
    add_clips(opened.clips, clips_around(opened.library, model, warnings));
  }
  riding->has_riding_clips = std::ranges::any_of(opened.clips, is_riding_clip, &ClipEntry::name);
  if (!riding->has_riding_clips) {
    warnings.push_back(warning(kNoRidingClip, "it has no riding clips, so it is put on the saddle as it stands")
                           .in(opened.library.file_of(opened.package)));
  } else if (!opened.is_clip() && opened.own_clips.empty()) {
    std::erase_if(opened.clips, [](const ClipEntry& clip) { return !is_riding_clip(clip.name); });
  }
  opened.riding = riding;
  join_actors(actor, std::move(beast), join_skeletons(*riding, pose_rider(*riding, idle_motion(opened).get(), 0)));
  return {};
}

LoadedClip with_mount(const Opened& opened, LoadedClip rider, Diagnostics& warnings) {
  std::optional<LoadedClip> mount = load_matching_clip(opened, rider.name, warnings);
  const bool mount_loops = mount && clip_repeats(mount->name);
  const vec3 travel = mount && mount->script ? mount->script->travel : vec3(0);
  const std::shared_ptr<const Motion> gait = mount ? motion_of(std::move(*mount)) : nullptr;
  rider.cooked = std::make_shared<const RidingMotion>(opened.riding, motion_of(rider), clip_repeats(rider.name), gait,
                                                      mount_loops);
  rider.clip.duration = rider.cooked->duration();
  if (rider.script) {
    const bool repeats = mount_loops && gait->duration() > 0;
    rider.script->travel = travel * (repeats ? rider.clip.duration / gait->duration() : 1);
  }
  return rider;
}

std::shared_ptr<const Motion> one_stride(std::shared_ptr<const Motion> motion) {
  const auto* riding = dynamic_cast<const RidingMotion*>(motion.get());
  if (riding == nullptr) return motion;
  auto shorter = std::make_shared<RidingMotion>(*riding);
  shorter->shorten_to_one_stride();
  return shorter;
}

std::vector<std::string> matching_clips(std::string_view rider_clip) {
  // A player counts its variants as "wait_1" and its blows from "combo_01"; a list, as "wait1" and from "combo_attack".
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kMatches{{
      {"wait_1", "wait1"},
      {"wait_2", "wait2"},
      {"walk", "run"},
      {"run", "walk"},
      {"combo_02", "combo_attack1"},
      {"combo_03", "combo_attack2"},
      {"combo", "combo_attack"},
      {"combo", "normal_attack"},
      {"attack", "normal_attack"},
      {"damage", "front_damage"},
      {"dead", "front_dead"},
      {"skill_charge", "skill2"},
  }};
  const std::string_view name = file_name_of(rider_clip);
  std::vector<std::string> names{std::string(name)};
  for (const auto& [riders, mounts] : kMatches) {
    if (riders == name || riders == action_of(name)) names.emplace_back(mounts);
  }
  names.insert(names.end(), {std::string(action_of(name)), "wait", "wait1"});
  return names;
}

float common_period(float one, float other) {
  constexpr float kLongest = 12;
  constexpr float kCloseEnough = 0.002f;
  constexpr int kMostLoops = 100;
  const auto [shorter, longer] = std::minmax(one, other);
  if (shorter <= 0) return longer;
  const auto gap = [&](float period) { return std::abs(std::remainder(period, shorter)); };
  float best = longer;
  for (int loops = 2; loops <= kMostLoops && gap(best) > kCloseEnough; ++loops) {
    const float period = longer * static_cast<float>(loops);
    if (period > kLongest) break;
    if (gap(period) < gap(best) - kCloseEnough) best = period;
  }
  return best;
}

}  // namespace granary::kinds
