// The runtime beside ozz-animation: the size of the warrior's clips, and the time to sample one and take its 75 bones
// to model space, on one thread.
//
// Both are held to the same error, measured in the same way against the source's splines. ozz cannot hold shear, so
// its error is measured against the source without that. Its size is Animation::size(); ours is the whole file.
//
// GRANARY_PEER_OZZ names a shared library that wraps it:
//
//   // `frames` evenly spaced poses; for each bone 3 floats of position, 4 of rotation and 3 of scale. The last two
//   // arguments are AnimationOptimizer's settings.
//   void* peer_clip_build(int bones, const int* parents, int frames, float duration, const float* poses,
//                         float tolerance, float distance);
//   size_t peer_clip_size(void* clip);
//   // SamplingJob and LocalToModelJob for each time. If `matrices` is not null, it gets the last pose.
//   void peer_clip_play(void* clip, const float* times, int count, float* matrices);
//   void peer_clip_free(void* clip);

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/player.hpp"
#include "formats/granny/reader.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

constexpr const char* kPeer = "GRANARY_PEER_OZZ";
constexpr float kCentimetre = 0.01f;
constexpr float kChecksPerSecond = 173;  // In step with no frame rate.

struct Ozz {
  void* (*build)(int, const int*, int, float, const float*, float, float) = nullptr;
  size_t (*size)(void*) = nullptr;
  void (*play)(void*, const float*, int, float*) = nullptr;
  void (*free)(void*) = nullptr;
};

// A clip as ozz built it, and how far it strays, in metres.
struct Rival {
  std::shared_ptr<void> clip;
  float error = 0;
};

struct Pair {
  cooked::File ours;
  std::shared_ptr<void> theirs;
  float duration = 0;
};

std::vector<float> times_at(float rate, float duration) {
  std::vector<float> times(static_cast<size_t>(std::max(std::round(duration * rate), 1.0f)) + 1);
  for (size_t i = 0; i < times.size(); ++i) times[i] = duration * (static_cast<float>(i) / (times.size() - 1));
  return times;
}

// The source as ozz can hold it.
class Shearless {
 public:
  Shearless(const Model& model, const Clip& clip)
      : model_(model), clip_(clip), tracks_(bind_tracks(choose_group(clip, model), model.skeleton)) {
    for (const float time : checks_) {
      Pose& pose = poses_.emplace_back();
      for (size_t bone = 0; bone < tracks_.size(); ++bone) pose.push_back(to_matrix(local(bone, time)));
      chain_parents(model.skeleton, pose);
    }
  }

  // `tolerance` is in metres.
  Rival give_to(const Ozz& ozz, float rate, float tolerance) const {
    std::vector<int> parents(tracks_.size());
    std::ranges::transform(model_.skeleton.bones, parents.begin(), &Bone::parent);
    const std::vector<float> frames = times_at(rate, clip_.duration);
    std::vector<float> floats;
    for (const float time : frames) {
      for (size_t bone = 0; bone < tracks_.size(); ++bone) {
        const auto [p, q, s] = local(bone, time);
        floats.insert(floats.end(), {p.x, p.y, p.z, q.x, q.y, q.z, q.w, s[0].x, s[1].y, s[2].z});
      }
    }
    Rival rival{{ozz.build(parents.size(), parents.data(), frames.size(), clip_.duration, floats.data(),
                           tolerance / kCentimetre, cooked::kProbeDistanceInMetres / kCentimetre),
                 ozz.free}};
    if (!rival.clip) abandon("ozz refused a clip");
    Pose pose(parents.size());
    for (size_t i = 0; i < checks_.size(); ++i) {
      ozz.play(rival.clip.get(), &checks_[i], 1, &pose[0][0].x);
      rival.error = std::max(rival.error, kCentimetre * std::ranges::max(cooked::pose_errors(model_, pose, poses_[i])));
    }
    return rival;
  }

 private:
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

Pair pair_up(const Model& model, const Clip& clip, const Rival& rival, float tolerance) {
  const cooked::PackedClip packed = must(cooked::compress_clip(clip, {&model, 1}, tolerance));
  cooked::File ours = cook({}, {&packed, 1});
  if (const float error = our_error(ours, model, clip); error > tolerance) {
    abandon(fmt::format("our {} strays {:.3f} mm, and {:.3f} are allowed", clip.name, error * 1000, tolerance * 1000));
  }
  return {.ours = std::move(ours), .theirs = rival.clip, .duration = clip.duration};
}

void race_playing(const Ozz& ozz, const granary_model& model, std::span<const Pair> pairs, bool shuffled) {
  constexpr int kLoops = 10;
  std::vector<std::vector<float>> times;
  std::vector<Bytes> memory;
  std::vector<granary_sampler*> samplers;
  double poses = 0;
  for (const Pair& pair : pairs) {
    poses += kLoops * times.emplace_back(times_at(60, pair.duration)).size();
    if (shuffled) std::ranges::shuffle(times.back(), std::mt19937(1));
    const granary_clip clip = granary_file_clip(&pair.ours.view, 0);
    Bytes& own = memory.emplace_back(granary_sampler_size(&clip, &model));
    samplers.push_back(granary_sampler_init(own.data(), own.size(), &clip, &model));
  }
  std::vector<granary_transform> pose(model.bone_count);
  std::vector<granary_matrix> bones(model.bone_count);
  const auto ours = [&] {
    for (size_t i = 0; i < pairs.size() * kLoops; ++i) {
      for (const float time : times[i / kLoops]) {
        granary_sample(samplers[i / kLoops], time, pose.data());
        granary_local_to_model(&model, pose.data(), bones.data());
      }
    }
  };
  const auto theirs = [&] {
    for (size_t i = 0; i < pairs.size() * kLoops; ++i) {
      ozz.play(pairs[i / kLoops].theirs.get(), times[i / kLoops].data(), times[i / kLoops].size(), nullptr);
    }
  };
  const std::vector<double> seconds = race({ours, theirs}, 7);
  report({shuffled ? "  a pose at a random time" : "  a pose, playing at 60 Hz", seconds[0] / poses * 1e6, "ozz",
          seconds[1] / poses * 1e6, "us", at_most(1)});
}

void compare(const Ozz& ozz, const Model& model, std::span<const Pair> pairs) {
  double ours = 0, theirs = 0;
  size_t larger = 0;
  for (const Pair& pair : pairs) {
    ours += pair.ours.bytes->size();
    theirs += ozz.size(pair.theirs.get());
    larger += pair.ours.bytes->size() > ozz.size(pair.theirs.get()) ? 1 : 0;
  }
  report({fmt::format("  size ({} of {} are larger)", larger, pairs.size()), ours / 1e3, "ozz", theirs / 1e3, "kB",
          at_most(1)});
  const cooked::File rig = cook({&model, 1}, {});
  for (const bool shuffled : {false, true}) race_playing(ozz, granary_file_model(&rig.view, 0), pairs, shuffled);
}

// The smallest that ozz makes within `error`, over the frame rates and tolerances tried.
std::optional<Rival> smallest_within(const Ozz& ozz, const Shearless& source, float error) {
  std::optional<Rival> best;
  for (const float rate : {120.0f, 480.0f}) {
    for (const float share : {0.7f, 0.5f, 0.35f, 0.25f, 0.18f, 0.12f}) {
      Rival rival = source.give_to(ozz, rate, share * error);
      if (rival.error > 10 * error) break;
      if (rival.error > error) continue;
      if (!best || ozz.size(rival.clip.get()) < ozz.size(best->clip.get())) best = std::move(rival);
      break;
    }
  }
  return best;
}

void run(const Ozz& ozz, const Path& warrior) {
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

  std::vector<Pair> pairs;
  for (const Clip& clip : clips) {
    const auto rival = smallest_within(ozz, Shearless(model, clip), 0.001f);
    if (rival) pairs.push_back(pair_up(model, clip, *rival, 0.001f));
  }
  note(fmt::format("Both within 1 mm, on the {} clips where ozz gets there:", pairs.size()));
  compare(ozz, model, pairs);

  for (const float rate : {30.0f, 240.0f}) {
    pairs.clear();
    std::vector<float> errors;
    for (const Clip& clip : clips) {
      const Rival rival = Shearless(model, clip).give_to(ozz, rate, 0.001f);
      pairs.push_back(pair_up(model, clip, rival, rival.error));
      errors.push_back(rival.error);
    }
    std::ranges::sort(errors);
    note(fmt::format("ozz's default tolerance on {} Hz frames, and ours at the error that gives (median {:.1f} mm):",
                     rate, errors[errors.size() / 2] * 1000));
    compare(ozz, model, pairs);
  }
}

template <class Function>
bool find(Function*& function, const char* symbol) {
  function = peer_function<Function>(kPeer, symbol);
  return function != nullptr;
}

}  // namespace
}  // namespace granary::bench

int main() {
  using namespace granary::bench;
  Ozz ozz;
  const auto files = corpus();
  if (files && find(ozz.build, "peer_clip_build") && find(ozz.size, "peer_clip_size") &&
      find(ozz.play, "peer_clip_play") && find(ozz.free, "peer_clip_free")) {
    run(ozz, *files / "metin2/ymir work/pc/warrior");
  }
}
