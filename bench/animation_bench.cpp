// Cooked clips beside ACL and ozz-animation: the time to pack the warrior's clips, their size, and the time to sample
// one and take its 75 bones to model space, on one thread.
//
// Ours are packed for 1 mm. Each peer gets, clip by clip, the frame rate and the loosest tolerance that bring it within
// 1 mm too, or as near as it comes. All errors are measured in the same way against the source's splines. The peers
// cannot hold shear, so theirs is measured against the source without that. A peer's packing time is that of its one
// best try, with its frames sampled already. Its size is what its library reports; ours is the whole file.
//
// GRANARY_PEER_ACL and GRANARY_PEER_OZZ each name a shared library that wraps one:
//
//   // `frames` evenly spaced poses; for each bone 3 floats of position, 4 of rotation and 3 of scale. A root's parent
//   // is -1. The last two arguments are each track's precision and shell distance for ACL, whose other settings are
//   // its defaults, and AnimationOptimizer's settings for ozz. Null if it fails.
//   void* peer_clip_build(int bones, const int* parents, int frames, float duration, const float* poses,
//                         float tolerance, float distance);
//   size_t peer_clip_size(void* clip);
//   // Samples each time and makes model-space matrices: with decompress_tracks, matrix_from_qvv and matrix_mul, or
//   // with SamplingJob and LocalToModelJob. If `matrices` is not null, it gets the last pose, column by column.
//   void peer_clip_play(void* clip, const float* times, int count, float* matrices);
//   void peer_clip_free(void* clip);

#include <algorithm>
#include <random>
#include <ranges>

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/player.hpp"
#include "formats/granny/reader.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

constexpr float kCentimetre = 0.01f;
constexpr float kTolerance = 0.001f;
constexpr float kChecksPerSecond = 173;  // In step with no frame rate.

struct Peer {
  const char* name = nullptr;
  const char* variable = nullptr;
  // How much of the error may come from the straight lines between its frames. ACL keeps every frame, and is smallest
  // with few. ozz drops those that it does not need, and is smallest with many to choose from.
  float share_for_frames = 0;

  void* (*build)(int, const int*, int, float, const float*, float, float) = nullptr;
  size_t (*size)(void*) = nullptr;
  void (*play)(void*, const float*, int, float*) = nullptr;
  void (*free)(void*) = nullptr;
};

// What packing one clip took and gave. Errors are in metres.
struct Outcome {
  double seconds = 0;
  size_t size = 0;
  float error = 0;
};

struct Ours {
  cooked::File file;
  Outcome outcome;
};

struct Theirs {
  std::shared_ptr<void> clip;
  float rate = 0;
  Outcome outcome;
};

std::vector<float> times_at(float rate, float duration) {
  std::vector<float> times(static_cast<size_t>(std::max(std::round(duration * rate), 1.0f)) + 1);
  for (size_t i = 0; i < times.size(); ++i) times[i] = duration * (static_cast<float>(i) / (times.size() - 1));
  return times;
}

// The source as the peers can hold it.
class Shearless {
 public:
  Shearless(const Model& model, const Clip& clip)
      : model_(model), clip_(clip), tracks_(bind_tracks(choose_group(clip, model), model.skeleton)) {
    poses_.reserve(checks_.size());
    for (const float time : checks_) poses_.push_back(pose_of([&](size_t bone) { return local(bone, time); }));
  }

  // The lowest rate at which frames, mixed in straight lines, stay within `error`; failing that, the highest tried.
  float rate_for(float error) const {
    for (const float rate : {30.0f, 60.0f, 90.0f, 120.0f, 180.0f, 240.0f, 300.0f, 360.0f, 480.0f, 600.0f, 720.0f}) {
      const std::vector<float> frames = times_at(rate, clip_.duration);
      const auto is_near = [&](size_t check) {
        return error_of(between_frames(frames, checks_[check]), check) <= error;
      };
      if (std::ranges::all_of(std::views::iota(size_t{0}, checks_.size()), is_near)) return rate;
    }
    return 960;
  }

  // As peer_clip_build takes them.
  std::vector<float> frames_at(float rate) const {
    std::vector<float> floats;
    for (const float time : times_at(rate, clip_.duration)) {
      for (size_t bone = 0; bone < tracks_.size(); ++bone) {
        const auto [p, q, s] = local(bone, time);
        floats.insert(floats.end(), {p.x, p.y, p.z, q.x, q.y, q.z, q.w, s[0].x, s[1].y, s[2].z});
      }
    }
    return floats;
  }

  Theirs give_to(const Peer& peer, std::span<const float> frames, float tolerance) const {
    constexpr size_t kFloatsPerBone = 10;
    std::vector<int> parents(tracks_.size());
    std::ranges::transform(model_.skeleton.bones, parents.begin(), &Bone::parent);
    void* built = nullptr;
    const double seconds = seconds_of([&] {
      built =
          peer.build(parents.size(), parents.data(), frames.size() / kFloatsPerBone / parents.size(), clip_.duration,
                     frames.data(), tolerance / kCentimetre, cooked::kProbeDistanceInMetres / kCentimetre);
    });
    if (!built) abandon(fmt::format("{} refused a clip", peer.name));
    Theirs theirs{.clip = {built, peer.free}, .outcome = {.seconds = seconds, .size = peer.size(built)}};
    Pose pose(parents.size());
    for (size_t check = 0; check < checks_.size(); ++check) {
      peer.play(built, &checks_[check], 1, &pose[0][0].x);
      theirs.outcome.error = std::max(theirs.outcome.error, error_of(pose, check));
    }
    return theirs;
  }

 private:
  Pose pose_of(const std::function<Transform(size_t)>& local_of) const {
    Pose pose(tracks_.size());
    for (size_t bone = 0; bone < pose.size(); ++bone) pose[bone] = to_matrix(local_of(bone));
    chain_parents(model_.skeleton, pose);
    return pose;
  }

  Pose between_frames(std::span<const float> frames, float time) const {
    const auto after = std::upper_bound(frames.begin(), frames.end() - 1, time);
    const float share = (time - after[-1]) / (*after - after[-1]);
    return pose_of([&](size_t bone) {
      const Transform from = local(bone, after[-1]), to = local(bone, *after);
      const quat nearer = glm::dot(from.orientation, to.orientation) < 0 ? -to.orientation : to.orientation;
      return Transform{.position = glm::mix(from.position, to.position, share),
                       .orientation = glm::normalize(from.orientation * (1 - share) + nearer * share),
                       .scale_shear = from.scale_shear * (1 - share) + to.scale_shear * share};
    });
  }

  float error_of(const Pose& pose, size_t check) const {
    return kCentimetre * std::ranges::max(cooked::pose_errors(model_, pose, poses_[check]));
  }

  Transform local(size_t bone, float time) const {
    Transform transform = tracks_[bone] ? sample_track(*tracks_[bone], time) : model_.skeleton.bones[bone].rest;
    transform.scale_shear = glm::matrixCompMult(transform.scale_shear, mat3(1));
    return transform;
  }

  const Model& model_;
  const Clip& clip_;
  std::vector<const Track*> tracks_;
  std::vector<float> checks_ = times_at(kChecksPerSecond, clip_.duration);
  std::vector<Pose> poses_;
};

cooked::File cook(std::span<const Model> models, std::span<const cooked::PackedClip> clips) {
  return must(cooked::open_file(must(cooked::write_scene(models, clips))));
}

// How far our cooked clip strays from the whole source, shear included, in metres.
float our_error(const cooked::File& ours, const Model& model, const Clip& clip) {
  cooked::Player player = must(cooked::Player::bind(ours, 0, model));
  const SplineMotion source(clip);
  float worst = 0;
  for (const float time : times_at(kChecksPerSecond, clip.duration)) {
    const Pose exact = source.pose(model, time, Playback::InPlace);
    worst = std::max(worst, std::ranges::max(cooked::pose_errors(model, player.pose(time), exact)));
  }
  return kCentimetre * worst;
}

Ours pack_ours(const Model& model, const Clip& clip) {
  Ours ours;
  ours.outcome.seconds = seconds_of([&] {
    const cooked::PackedClip packed = must(cooked::compress_clip(clip, {&model, 1}, kTolerance));
    ours.file = cook({}, {&packed, 1});
  });
  ours.outcome.size = ours.file.bytes->size();
  ours.outcome.error = our_error(ours.file, model, clip);
  if (ours.outcome.error > kTolerance) {
    abandon(fmt::format("our {} strays {:.3f} mm", clip.name, ours.outcome.error * 1000));
  }
  return ours;
}

// The loosest tolerance that keeps the peer within ours, or else within a tenth of the least error that it has.
Theirs pack_theirs(const Peer& peer, const Shearless& source) {
  constexpr std::array kShares{0.06f, 0.12f, 0.18f, 0.25f, 0.35f, 0.5f, 0.7f, 1.0f};
  const float rate = source.rate_for(peer.share_for_frames * kTolerance);
  const std::vector<float> frames = source.frames_at(rate);
  Theirs best = source.give_to(peer, frames, kShares[0] * kTolerance);
  const float goal = best.outcome.error <= kTolerance ? kTolerance : 1.1f * best.outcome.error;
  size_t passed = 0;
  for (size_t step = kShares.size() / 2; step > 0; step /= 2) {
    Theirs tried = source.give_to(peer, frames, kShares[passed + step] * kTolerance);
    if (tried.outcome.error > goal) continue;
    passed += step;
    best = std::move(tried);
  }
  best.rate = rate;
  return best;
}

void race_playing(const Peer& peer, const granary_model& model, std::span<const Ours> our_clips,
                  std::span<const Theirs> their_clips, bool shuffled) {
  constexpr size_t kLoops = 10;
  std::vector<std::vector<float>> times;
  std::vector<Bytes> memory;
  std::vector<granary_sampler*> samplers;
  double poses = 0;
  for (const Ours& ours : our_clips) {
    const granary_clip clip = granary_file_clip(&ours.file.view, 0);
    poses += kLoops * times.emplace_back(times_at(60, clip.duration)).size();
    if (shuffled) std::ranges::shuffle(times.back(), std::mt19937(1));
    Bytes& own = memory.emplace_back(granary_sampler_size(&clip, &model));
    samplers.push_back(granary_sampler_init(own.data(), own.size(), &clip, &model));
  }
  std::vector<granary_transform> pose(model.bone_count);
  std::vector<granary_matrix> bones(model.bone_count);
  const auto ours = [&] {
    for (size_t i = 0; i < times.size() * kLoops; ++i) {
      for (const float time : times[i / kLoops]) {
        granary_sample(samplers[i / kLoops], time, pose.data());
        granary_local_to_model(&model, pose.data(), bones.data());
      }
    }
  };
  const auto theirs = [&] {
    for (size_t i = 0; i < times.size() * kLoops; ++i) {
      peer.play(their_clips[i / kLoops].clip.get(), times[i / kLoops].data(), times[i / kLoops].size(), nullptr);
    }
  };
  const std::vector<double> seconds = race({ours, theirs}, 7);
  report({shuffled ? "  a pose at a random time" : "  a pose, playing at 60 Hz", seconds[0] / poses * 1e6, peer.name,
          seconds[1] / poses * 1e6, "us", at_most(1)});
}

// Prints their errors, and gives the sums of their times and sizes.
template <class Packed>
Outcome sum_up(std::string_view name, std::span<const Packed> clips) {
  Outcome sum;
  std::vector<float> errors;
  errors.reserve(clips.size());
  for (const Packed& clip : clips) {
    sum.seconds += clip.outcome.seconds;
    sum.size += clip.outcome.size;
    errors.push_back(clip.outcome.error);
  }
  std::ranges::sort(errors);
  note(fmt::format("  {}'s error: median {:.2f} mm, worst {:.2f} mm; {} of {} clips are within 1 mm", name,
                   errors[errors.size() / 2] * 1000, errors.back() * 1000,
                   std::ranges::upper_bound(errors, kTolerance) - errors.begin(), errors.size()));
  return sum;
}

void compare(const Peer& peer, const Model& model, std::span<const Clip> clips) {
  std::vector<Ours> ours(clips.size());
  std::vector<Theirs> theirs(clips.size());
  std::vector<float> rates(clips.size());
  size_t larger = 0;
  for (size_t i = 0; i < clips.size(); ++i) {
    ours[i] = pack_ours(model, clips[i]);
    theirs[i] = pack_theirs(peer, Shearless(model, clips[i]));
    rates[i] = theirs[i].rate;
    larger += ours[i].outcome.size > theirs[i].outcome.size ? 1 : 0;
  }
  std::ranges::sort(rates);
  note(fmt::format("{}, on frames at {} to {} Hz (median {}):", peer.name, rates.front(), rates.back(),
                   rates[rates.size() / 2]));
  const Outcome our_sum = sum_up<Ours>("Granary", ours);
  const Outcome their_sum = sum_up<Theirs>(peer.name, theirs);
  report({"  packing", our_sum.seconds * 1e3, peer.name, their_sum.seconds * 1e3, "ms", at_most(1)});
  report({fmt::format("  size ({} of {} are larger)", larger, clips.size()), our_sum.size / 1e3, peer.name,
          their_sum.size / 1e3, "kB", at_most(1)});
  const cooked::File rig = cook({&model, 1}, {});
  for (const bool shuffled : {false, true})
    race_playing(peer, granary_file_model(&rig.view, 0), ours, theirs, shuffled);
}

// False, with a note, if its variable is not set.
bool load_peer(Peer& peer) {
  const auto find = [&]<class Function>(Function*& function, const char* symbol) {
    function = peer_function<Function>(peer.variable, symbol);
    return function != nullptr;
  };
  return find(peer.build, "peer_clip_build") && find(peer.size, "peer_clip_size") &&
         find(peer.play, "peer_clip_play") && find(peer.free, "peer_clip_free");
}

void run(const Path& warrior) {
  Diagnostics ignored;
  const auto read = [&](const Path& path) { return must(granny::read_document(must(read_file(path)), ignored)); };
  const Model model = granny::make_models(read(warrior / "warrior_novice.gr2"), granny::Rules::Metin2, ignored).at(0);

  std::vector<Clip> clips;
  for (const char* folder : {"general", "onehand_sword"}) {
    for (const auto& file : std::filesystem::directory_iterator(warrior / folder)) {
      if (file.path().extension() == ".gr2") clips.push_back(read(file.path()).clips.at(0));
    }
  }
  note(fmt::format("{} clips on {} bones, with {}", clips.size(), model.skeleton.bones.size(),
                   granary_instruction_set()));

  for (Peer peer : {Peer{.name = "ACL", .variable = "GRANARY_PEER_ACL", .share_for_frames = 0.8f},
                    Peer{.name = "ozz", .variable = "GRANARY_PEER_OZZ", .share_for_frames = 0.3f}}) {
    if (load_peer(peer)) compare(peer, model, clips);
  }
}

}  // namespace
}  // namespace granary::bench

int main() {
  if (const auto files = granary::bench::corpus()) granary::bench::run(*files / "metin2/ymir work/pc/warrior");
}
