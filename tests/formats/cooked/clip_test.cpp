// The runtime's sampler and the clip compressor, against the exact splines of asset/.

#include <random>

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/codes.hpp"
#include "formats/cooked/player.hpp"
#include "puppet.hpp"
#include "support/checks.hpp"

namespace granary::cooked {
namespace {

using namespace test;

File cook(const Clip& clip, const Model& model, float tolerance = 0.001f) {
  const PackedClip packed = must(compress_clip(clip, {&model, 1}, tolerance));
  return must(open_file(must(write_scene({&model, 1}, {&packed, 1}))));
}

float cooked_error(const Clip& clip, const Model& model, float tolerance = 0.001f) {
  return worst_error(model, *read_motion(cook(clip, model, tolerance), 0), SplineMotion(clip), 1000);
}

// A chain of bones, 10 cm apart, each of which trembles about its rest pose.
struct Whip {
  Model model{.name = "whip"};
  Clip clip{.name = "crack", .duration = 2, .groups = {{.name = "whip"}}};

  Whip(int bones, uint32_t degree, int knots, float tremble) {
    std::mt19937 random(11);
    for (int bone = 0; bone < bones; ++bone) {
      Track track{.name = std::to_string(bone), .position = {0, {0}, {10, 0, 0}}, .orientation = {.degree = degree}};
      vec3 axis(0);
      for (int knot = 0; knot < knots; ++knot) {
        for (int i = 0; i < 3; ++i) axis[i] += tremble * (static_cast<float>(random() % 201) / 100 - 1);
        track.orientation.knots.push_back(clip.duration * static_cast<float>(knot) / static_cast<float>(knots - 1));
        track.orientation.controls.insert(track.orientation.controls.end(), {axis.x, axis.y, axis.z, 1});
      }
      model.skeleton.bones.push_back({.name = track.name, .parent = bone - 1});
      clip.groups[0].tracks.push_back(std::move(track));
    }
  }

  void scale(size_t bone, float factor) {
    clip.groups[0].tracks[bone].scale_shear = {0, {0}, {factor, 0, 0, 0, factor, 0, 0, 0, factor}};
  }
};

// Of any degree, with repeated knots and so with kinks and jumps. Its knots lie at 64ths of the duration.
Curve random_curve(std::mt19937& random, float duration, const std::vector<float>& around, float spread) {
  Curve curve{.degree = static_cast<uint32_t>(random() % 4)};
  for (uint32_t place = random() % 8; place < 70; place += random() % 4 * 4) {
    curve.knots.push_back(duration * static_cast<float>(place) / 64);
    for (const float middle : around) {
      curve.controls.push_back(middle + spread * (static_cast<float>(random() % 2001) / 1000 - 1));
    }
  }
  return curve;
}

float stated_error(const Clip& clip, const Model& model) {
  const File scene = cook(clip, model);
  return granary_file_clip(&scene.view, 0).error;
}

TEST(PoseErrors, CountAMoveAtTheJointAndATurnAtTheProbes) {
  const Model model{.skeleton = {.bones = {{}}}};
  EXPECT_FLOAT_EQ(pose_errors(model, {mat4(1)}, {to_matrix({.position = {3, 0, 4}})})[0], 5);
  EXPECT_NEAR(pose_errors(model, {mat4(1)}, {to_matrix({.orientation = {0, 0, 0, 1}})})[0], 20, 1e-4);
}

TEST(CookedClip, StaysWithinEachToleranceAndShrinksWithIt) {
  size_t finer_size = SIZE_MAX;
  for (const float tolerance : {0.0001f, 0.001f, 0.02f}) {
    const File scene = cook(puppet_clip(), puppet(), tolerance);
    EXPECT_EQ(granary_file_clip(&scene.view, 0).error, tolerance);
    EXPECT_LT(cooked_error(puppet_clip(), puppet(), tolerance), tolerance);
    EXPECT_LT(scene.bytes->size(), finer_size);
    finer_size = scene.bytes->size();
  }
}

TEST(CookedClip, HoldsTheToleranceOnAGiant) {
  Model giant = puppet();
  giant.skeleton.bones.push_back({"club", 2, {{2000, 0, 0}}});
  EXPECT_LT(cooked_error(puppet_clip(), giant), 0.001f);
}

TEST(CookedClip, HoldsTheToleranceAlongAChainAtEachDegree) {
  for (const uint32_t degree : {1u, 2u, 3u}) {
    const Whip whip(30, degree, 60, 0.001f);
    EXPECT_EQ(stated_error(whip.clip, whip.model), 0.001f) << degree;
    EXPECT_LT(cooked_error(whip.clip, whip.model), 0.001f) << degree;
  }
}

// Errors that all point one way add up faster than the first shares of the tolerance expect.
TEST(CookedClip, HoldsTheToleranceWhereEveryBoneErrsAlike) {
  Whip whip(60, 2, 80, 0.0002f);
  for (Track& track : whip.clip.groups[0].tracks) track.orientation = whip.clip.groups[0].tracks[0].orientation;
  EXPECT_EQ(stated_error(whip.clip, whip.model), 0.001f);
  EXPECT_LT(cooked_error(whip.clip, whip.model), 0.001f);
}

TEST(CookedClip, HoldsTheToleranceBelowAScaledBone) {
  Whip whip(4, 2, 40, 0.01f);
  whip.scale(0, 20);
  whip.scale(2, 0.05f);
  whip.clip.groups[0].tracks[1].position = {3, {0, 0.4f, 0.9f, 2}, {0, 0, 0, 5, 1, 0, -3, 2, 4, 1, 1, 1}};
  EXPECT_EQ(stated_error(whip.clip, whip.model), 0.001f);
  EXPECT_LT(cooked_error(whip.clip, whip.model), 0.001f);
}

TEST(CookedClip, RandomOnesPlayThroughTheRuntimeWithinTheTolerance) {
  std::mt19937 random(5);
  for (const float duration : {0.0f, 0.05f, 1.0f, 9.0f}) {
    for (const float size : {1e-6f, 1e-3f, 0.1f, 1.0f}) {
      Whip whip(4, 1, 2, 0);
      whip.clip.duration = duration;
      for (Track& track : whip.clip.groups[0].tracks) {
        track.position = random_curve(random, duration, {10, 0, 0}, 300 * size);
        track.orientation = random_curve(random, duration, {0, 0, 0, 1}, 0.7f * size);
        track.scale_shear = random_curve(random, duration, {1, 0, 0, 0, 1, 0, 0, 0, 1}, 0.2f * size);
      }
      Player player = must(Player::bind(cook(whip.clip, whip.model), 0, whip.model));
      const SplineMotion source(whip.clip);
      float worst = 0;
      // A jump takes one tick, so these keep eight ticks from each knot.
      for (int i = 0; i < 64 * 64; ++i) {
        const float time = duration * (static_cast<float>(i) + 0.5f) / (64 * 64);
        const Pose exact = source.pose(whip.model, time, Playback::InPlace);
        for (const float error : pose_errors(whip.model, player.pose(time), exact)) {
          if (!(error <= worst)) worst = error;
        }
      }
      EXPECT_LE(worst * metres_per_unit(whip.model), 0.001f) << duration << " s, size " << size;
    }
  }
}

TEST(CookedClip, JoinsSpansThatOneParabolaCanFollow) {
  Whip still(1, 1, 2, 0), sliding(1, 1, 2, 0);
  Curve& position = sliding.clip.groups[0].tracks[0].position = {.degree = 1};
  for (int knot = 0; knot <= 200; ++knot) {
    const float time = static_cast<float>(knot) / 100;
    position.knots.push_back(time);
    position.controls.insert(position.controls.end(), {30 * time * time, 5 * time, 0});
  }
  EXPECT_LE(cook(sliding.clip, sliding.model).bytes->size(), cook(still.clip, still.model).bytes->size() + 64);
  EXPECT_LT(cooked_error(sliding.clip, sliding.model), 0.001f);
}

TEST(CookedClip, StatesTheErrorThatItCannotAvoid) {
  // It goes out and back several times within each tick.
  Whip whip(1, 1, 2, 0);
  whip.clip.duration = 600;
  Curve& position = whip.clip.groups[0].tracks[0].position = {.degree = 1};
  for (int knot = 0; knot <= 100; ++knot) {
    position.knots.push_back(static_cast<float>(knot) * 0.0013f);
    position.controls.insert(position.controls.end(), {knot % 2 == 0 ? 0.0f : 50.0f, 0, 0});
  }
  EXPECT_GT(stated_error(whip.clip, whip.model), 0.1f);
}

TEST(CookedClip, OfTheMostExtremeNumbersStillOpens) {
  constexpr float kHuge = std::numeric_limits<float>::max(), kTiny = std::numeric_limits<float>::denorm_min();
  for (const float duration : {kTiny, 1.0f}) {
    Whip whip(3, 2, 4, 0.1f);
    whip.clip.duration = duration;
    std::vector<Track>& tracks = whip.clip.groups[0].tracks;
    tracks[0].position = {1, {-kHuge, kHuge}, {kHuge, 0, 0, -kHuge, 0, kTiny}};
    tracks[1].orientation = {1, {0, kTiny, 0.5f}, {0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}};
    whip.scale(1, kHuge);
    EXPECT_GE(stated_error(whip.clip, whip.model), 0.001f) << duration;
  }
}

TEST(CookedClip, RefusesMoreBonesThanAFileHolds) {
  Model model = puppet();
  model.skeleton.bones.resize(layout::kMaxBones + 1);
  const Result<PackedClip> packed = compress_clip(puppet_clip(), {&model, 1}, 0.001f);
  ASSERT_FALSE(packed);
  EXPECT_TRUE(packed.error().is(kCookedTooLarge));
}

TEST(CookedClip, UsesTheModelsPlacementWhenTheRootHasNoTrack) {
  Clip clip = puppet_clip();
  std::erase_if(clip.groups[1].tracks, [](const Track& track) { return track.name == "hip"; });
  EXPECT_LT(cooked_error(clip, puppet()), 0.001f);
}

TEST(CookedClip, TakesTheBestFittingGroupForAModelOfAnotherName) {
  Model model = puppet();
  model.name = "cousin";
  model.skeleton.bones[3].name = "hand";
  EXPECT_LT(cooked_error(puppet_clip(), model), 0.001f);
}

TEST(CookedClip, FollowsAJump) {
  Clip clip = puppet_clip();
  clip.groups[1].tracks[0].position = {0, {0, 0.7001f, 1.5f}, {0, 0, 0, 30, 0, 0, 0, 50, 0}};
  EXPECT_LT(cooked_error(clip, puppet()), 0.001f);
}

TEST(CookedClip, AClipOfNoLengthIsOnePose) {
  Clip clip = puppet_clip();
  clip.duration = 0;
  EXPECT_LT(cooked_error(clip, puppet()), 0.001f);
}

TEST(CookedClip, StatesNoErrorWithoutAModel) { EXPECT_LT(must(compress_clip(puppet_clip(), {}, 0.001f)).error, 0); }

TEST(CookedClip, KeepsItsMarks) {
  const File scene = cook(puppet_clip(), puppet());
  const granary_clip clip = granary_file_clip(&scene.view, 0);
  ASSERT_EQ(clip.mark_count, 2u);
  EXPECT_STREQ(granary_clip_mark(&clip, 1).text, "late");
  EXPECT_EQ(granary_clip_mark(&clip, 1).time, 9);
}

TEST(CookedClip, NamesTheTracksOfAllItsGroupsInOrder) {
  Clip source = puppet_clip();
  source.groups.insert(source.groups.begin() + 1, {.name = "no tracks"});
  const File scene = cook(source, puppet());
  const granary_clip clip = granary_file_clip(&scene.view, 0);
  std::vector<std::string> names(granary_clip_track_count(&clip));
  for (uint32_t i = 0; i < names.size(); ++i) names[i] = granary_clip_track_name(&clip, i);
  EXPECT_THAT(names, testing::ElementsAre("hip", "hand", "stranger", "hip", "arm"));
}

TEST(CookedClip, WithNoGroupsHasNoTracks) {
  const File scene = cook({.name = "still", .duration = 1}, puppet());
  const granary_clip clip = granary_file_clip(&scene.view, 0);
  EXPECT_EQ(granary_clip_track_count(&clip), 0u);
}

TEST(Sampler, LoopsAsTheSourceDoesAndForgetsItsHistory) {
  const Model model = puppet();
  const File scene = cook(puppet_clip(), model);
  const SplineMotion source(puppet_clip());
  Player kept = must(Player::bind(scene, 0, model));
  for (const float time : {0.1f, 0.35f, 0.36f, 1.5f, 1.6f, 0.0f, 3.0f, -0.2f, 1.2f, 0.4f, 7.7f}) {
    const Pose pose = kept.pose(time, Playback::WithRootMotion);
    EXPECT_EQ(pose, must(Player::bind(scene, 0, model)).pose(time, Playback::WithRootMotion)) << time;
    EXPECT_LT(std::ranges::max(pose_errors(model, pose, source.pose(model, time, Playback::WithRootMotion))), 0.1f)
        << time;
  }
  EXPECT_EQ(kept.pose(NAN), kept.pose(0));
  EXPECT_EQ(kept.pose(INFINITY), kept.pose(0));
}

TEST(Sampler, FitsTheMemoryThatItAsksForAtAnyAlignment) {
  const File scene = cook(puppet_clip(), puppet());
  const granary_clip clip = granary_file_clip(&scene.view, 0);
  const granary_model model = granary_file_model(&scene.view, 0);
  const size_t size = granary_sampler_size(&clip, &model);
  for (size_t offset = 0; offset < 64; ++offset) {
    Bytes memory(offset + size + 64, 0xAB);
    EXPECT_EQ(granary_sampler_init(&memory[offset], size - 1, &clip, &model), nullptr);
    EXPECT_NE(granary_sampler_init(&memory[offset], size, &clip, &model), nullptr);
    EXPECT_EQ(std::count(memory.end() - 64, memory.end(), 0xAB), 64);
  }
}

TEST(Blend, TurnsTheShorterWayAndObeysItsMask) {
  const quat quarter = glm::angleAxis(glm::half_pi<float>(), vec3(0, 0, 1));
  const std::vector<granary_transform> from(2, to_runtime(Transform()));
  std::vector<granary_transform> to(2, to_runtime(Transform{{10, 0, 0}, -quarter, mat3(3)}));
  const float mask[] = {1, 0};
  granary_blend(from.data(), to.data(), 0.5f, mask, 2, to.data());
  const Transform half = from_runtime(to[0]);
  EXPECT_EQ(half.position, vec3(5, 0, 0));
  EXPECT_EQ(half.scale_shear, mat3(2));
  EXPECT_LT(glm::distance(half.orientation * vec3(1, 0, 0), glm::normalize(vec3(1, 1, 0))), 1e-6f);
  EXPECT_EQ(to_matrix(from_runtime(to[1])), mat4(1));
}

TEST(Skinning, AgreesWithTheSourceAtRest) {
  Model source = puppet();
  source.placement.position.x += 25;
  const File scene = cook(puppet_clip(), source);
  const granary_model model = granary_file_model(&scene.view, 0);
  const granary_mesh mesh = granary_model_mesh(&model, 0);
  EXPECT_EQ(granary_model_find_bone(&model, "hand"), 2);
  EXPECT_EQ(granary_model_find_bone(&model, "han"), GRANARY_NONE);

  std::vector<granary_transform> pose(model.bone_count);
  std::vector<granary_matrix> bones(model.bone_count), skin(mesh.joint_count);
  granary_rest_pose(&model, pose.data());
  granary_local_to_model(&model, pose.data(), bones.data());
  granary_skin_matrices(&model, &mesh, bones.data(), skin.data());
  const std::vector<mat4> expected = skin_matrices(source.meshes[0], source.skeleton, rest_pose(source));
  ASSERT_EQ(skin.size(), expected.size());
  for (size_t joint = 0; joint < skin.size(); ++joint) {
    for (int i = 0; i < 16; ++i) EXPECT_NEAR(skin[joint].m[i], expected[joint][i / 4][i % 4], 1e-4) << joint;
  }
}

}  // namespace
}  // namespace granary::cooked
