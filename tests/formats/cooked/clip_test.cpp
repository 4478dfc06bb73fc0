// The runtime's sampler and the clip compressor, against the exact splines of asset/.

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/clip_compressor.hpp"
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
