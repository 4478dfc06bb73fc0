// Awkward figures, written by the glTF writer and played by three.js, against Granary's own exact poses.

#include <random>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/gltf/actor.hpp"
#include "formats/gltf/clip_notes.hpp"
#include "formats/gltf/codes.hpp"
#include "readers.hpp"
#include "support/checks.hpp"

namespace granary::test {
namespace {

using nlohmann::json;

Mesh blade(std::vector<std::string> bindings, vec3 at) {
  Mesh mesh{.name = "blade",
            .positions = {at, at + vec3(40, 0, 5), at + vec3(0, 30, 20)},
            .normals = std::vector(3, vec3(0, 0, 1)),
            .indices = {0, 1, 2},
            .groups = {{0, 0, 1}},
            .bindings = std::move(bindings)};
  if (mesh.bindings.size() > 1)
    mesh.influences = {{{0}, {1, 0, 0, 0}}, {{0, 1}, {0.3f, 0.7f, 0, 0}}, {{1}, {1, 0, 0, 0}}};
  return mesh;
}

Model model_of(std::vector<Bone> bones, std::vector<Mesh> meshes) {
  Model model{.name = "figure",
              .skeleton = {"", std::move(bones)},
              .placement = {{0, 5, 90}, glm::angleAxis(1.0f, vec3(0, 0, 1))},
              .meshes = std::move(meshes),
              .materials = {{}}};
  const Pose rest = rest_pose(model);
  for (size_t i = 0; i < rest.size(); ++i) model.skeleton.bones[i].inverse_bind = glm::inverse(rest[i]);
  return model;
}

// "arm" has shear at rest, "hand" only in the clip, and "hand" is also mirrored.
Model sheared_body() {
  return model_of(
      {{"hip", kNoBone, {}},
       {"arm", 0, {{30, 0, 0}, glm::angleAxis(0.5f, vec3(0, 1, 0)), mat3(1, 0, 0, 0.4f, 1.2f, 0, 0, -0.2f, 0.9f)}},
       {"hand", 1, {.position = {25, 0, 0}, .scale_shear = mat3(-1)}},
       {"loose", kNoBone, {.position = {0, 50, 0}}}},
      {blade({"arm", "hand"}, {30, 20, 90}), blade({"hand"}, {60, 60, 100}), blade({"hip", "absent"}, {-80, 0, 0}),
       blade({}, {0, -90, 0})});
}

Clip twisting() {
  const std::vector<float> knots{0, 0.3f, 0.5f, 1};
  const Curve turn{2, knots, {0, 0, 0, 1, 0.6f, 0, 0.2f, 0.7f, 0.1f, 0.9f, 0, 0.5f, 0, 0.2f, 1.1f, 0.1f}};
  const Curve shear{3, knots, {1,    0, 0,    0,    1, 0, 0, 0, 1,  1, 0.8f, 0, 0, 1, 0, 0.3f, 0, 2,
                               0.2f, 0, 0.5f, 0.4f, 1, 0, 0, 0, -1, 1, 0,    0, 0, 1, 0, 0,    0, 1}};
  const Curve move{2, knots, {0, 0, 90, 10, 0, 120, -20, 5, 70, 0, 0, 90}};
  const TrackGroup group{.name = "figure",
                         .tracks = {{"hip", move, turn}, {"hand", {0, {0}, {25, 0, 0}}, turn, shear}},
                         .placement = {{7, 0, 0}, glm::angleAxis(0.3f, vec3(1, 0, 0))},
                         .loop_translation = {0, -150, 0}};
  return {.duration = 1, .groups = {group}};
}

// A chain of bones, each `length` centimetres from the one before.
Model limb(int bones, float length) {
  std::vector<Bone> chain;
  chain.reserve(bones);
  for (int i = 0; i < bones; ++i) chain.push_back({fmt::format("bone{}", i), i - 1, {.position = {length, 0, 0}}});
  const std::string last = chain.back().name;
  return model_of(std::move(chain), {blade({last}, {length * static_cast<float>(bones), 0, 90})});
}

// Each bone shakes at 30 frames a second, as in a recorded dance. The degrees of the curves take turns.
Clip shaking(const Model& model, std::initializer_list<uint32_t> degrees) {
  std::mt19937 random(3);
  TrackGroup group{.name = model.name};
  for (const Bone& bone : model.skeleton.bones) {
    Curve turn{.degree = std::data(degrees)[group.tracks.size() % degrees.size()]};
    for (int frame = 0; frame <= 30; ++frame) {
      turn.knots.push_back(static_cast<float>(frame) / 30);
      for (const float middle : {0.0f, 0.0f, 0.2f, 1.0f}) {
        turn.controls.push_back(middle + static_cast<float>(random() % 1000) / 1e4f);
      }
    }
    group.tracks.push_back({bone.name, {0, {0}, {bone.rest.position.x, 0, 0}}, std::move(turn)});
  }
  return {.duration = 1, .groups = {std::move(group)}};
}

Part part_of(Model model, Attachment attachment = Attachment::Body, std::string bone = {}) {
  return {std::make_shared<const Model>(std::move(model)), "", attachment, std::move(bone)};
}

class ExportFigure : public testing::Test {
 protected:
  void write(const Actor& actor, const Clip& clip, const gltf::AnimationOptions& options = {}) {
    gltf::Builder builder;
    Diagnostics warnings;
    gltf::add_actor(builder, actor, std::array{gltf::Animation{"clip", clip}}, options, warnings);
    EXPECT_EQ(warnings, Diagnostics());
    write_bytes(glb, must(builder.glb()));
    expect_valid({glb});
  }

  void expect_same_poses(const Actor& actor, const Clip* clip, Playback playback = Playback::InPlace,
                         size_t steps = 97) {
    std::vector<float> times(clip ? steps + 1 : 1);
    for (size_t i = 0; i < times.size(); ++i) times[i] = static_cast<float>(i) / static_cast<float>(steps);
    const json played = play(glb, clip ? "clip" : "", times)["poses"];
    const SplineMotion motion(clip ? *clip : Clip());
    const Model& body = *actor.parts[0].model;
    for (size_t i = 0; i < times.size(); ++i) {
      const std::vector<Pose> poses = pose_actor(actor, &motion, times[i], playback);
      Bounds bounds;
      for (size_t part = 0; part < poses.size(); ++part)
        bounds.add(posed_bounds(*actor.parts[part].model, poses[part], body.basis));
      EXPECT_LT(distance_between(played[i]["bounds"], bounds), 1.74f * gltf::kDefaultTolerance)
          << times[i];  // A corner is three vertices.
      for (size_t bone = 0; bone < poses[0].size(); ++bone) {
        const vec3 joint = to_vec3(played[i]["nodes"].at(body.skeleton.bones[bone].name));
        EXPECT_LT(glm::distance(joint, transform_point(body.basis, poses[0][bone][3])), gltf::kDefaultTolerance);
      }
    }
  }

  // The accessor of the first animation's first rotation.
  json first_turns() const {
    const json file = json_of_glb(glb);
    const json& animation = file["animations"][0];
    for (const json& channel : animation["channels"]) {
      if (channel["target"]["path"] != "rotation") continue;
      return file["accessors"][animation["samplers"][channel["sampler"].get<size_t>()]["output"].get<size_t>()];
    }
    return {};
  }

  TempFolder folder;
  Path glb = folder / "figure.glb";
};

TEST_F(ExportFigure, ShearIsKeptByHelpersOnTheBonesThatHaveIt) {
  const Actor actor{"actor", {part_of(sheared_body())}};
  const Clip clip = twisting();
  write(actor, clip);
  expect_same_poses(actor, nullptr);
  expect_same_poses(actor, &clip);
  const json file = json_of_glb(glb);
  std::vector<std::string> helpers;
  for (const json& node : file["nodes"]) {
    if (node["name"].get<std::string>().ends_with("_shear")) helpers.push_back(node["name"]);
  }
  EXPECT_EQ(helpers, (std::vector<std::string>{"arm_shear", "hand_shear"}));
}

TEST_F(ExportFigure, NoNodeIsScaledOrMirroredAtRest) {
  write({"actor", {part_of(sheared_body())}}, twisting());
  const json file = json_of_glb(glb);
  for (const json& node : file["nodes"]) {
    EXPECT_LT(glm::distance(to_vec3(node.value("scale", json{1, 1, 1})), vec3(1)), 1e-5f) << node;
  }
}

TEST_F(ExportFigure, AMirrorThatAClipSpellsInAnotherWayLeavesNoNegativeScale) {
  const Bone wing{"wing", 0, {.position = {10, 0, 0}, .scale_shear = mat3(-2)}};
  const Model body =
      model_of({{"hip", kNoBone, {}}, wing, {"tip", 1, {.position = {0, 9, 0}}}}, {blade({"wing", "tip"}, {0, 0, 0})});
  const Curve flap{1, {0, 1}, {0, 0, 0, 1, 0.6f, 0, 0, 0.8f}};
  const Clip clip{.duration = 1, .groups = {{.tracks = {{"wing", {}, flap, {0, {0}, {2, 0, 0, 0, -2, 0, 0, 0, 2}}}}}}};
  const Actor actor{"actor", {part_of(body)}};
  write(actor, clip);
  expect_same_poses(actor, &clip);
  const json file = json_of_glb(glb);
  for (const json& channel : file["animations"][0]["channels"]) EXPECT_NE(channel["target"]["path"], "scale");
}

TEST_F(ExportFigure, EveryClipKeysWhatAnyClipMoves) {
  Model body = model_of({{"hip", kNoBone, {}}, {"arm", 0, {.position = {0, 20, 0}}}}, {blade({"hip", "arm"}, {})});
  body.meshes[0].morph_targets = {{"a", std::vector(3, vec3(50, 0, 0))}, {"b", std::vector(3, vec3(0, 0, 50))}};
  const Actor actor{"actor", {part_of(body)}};
  const Clip still{.duration = 1};
  const Clip busy{.duration = 1,
                  .groups = {{.tracks = {{"arm", {1, {0, 1}, {0, 0, 0, 9, 0, 0}}, {0, {0}, {1, 0, 0, 0}}}},
                              .scalars = {{"b", {1, {0, 1}, {0, 1}}}}}}};
  gltf::Builder builder;
  Diagnostics warnings;
  gltf::add_actor(builder, actor, std::array{gltf::Animation{"clip", still}, gltf::Animation{"busy", busy}}, {},
                  warnings);
  write_bytes(glb, must(builder.glb()));
  expect_valid({glb});
  expect_same_poses(actor, &still);
  const json file = json_of_glb(glb);
  for (const json& animation : file["animations"]) EXPECT_EQ(animation["channels"].size(), 3U) << animation["name"];
}

TEST_F(ExportFigure, AFifthWeightBringsAWarning) {
  const std::vector<std::string> names{"a", "b", "c", "d", "e"};
  std::vector<Bone> bones;
  bones.reserve(names.size());
  for (const std::string& name : names) bones.push_back({name, kNoBone, {}});
  const auto codes_with_last_binding = [&](uint16_t last) {
    Mesh mesh = blade(names, {});
    mesh.influences[0] = {{0, 1, 2, 3}, vec4(0.2f)};
    mesh.more_influences = {{{last}, {0.2f, 0, 0, 0}}, {}, {}};
    gltf::Builder builder;
    Diagnostics warnings;
    gltf::add_actor(builder, {"actor", {part_of(model_of(bones, {mesh}))}}, {}, {}, warnings);
    return codes_of(warnings);
  };
  EXPECT_EQ(codes_with_last_binding(4), std::vector{std::string(gltf::kManyWeights.id)});
  EXPECT_TRUE(codes_with_last_binding(0).empty());
}

TEST(ExportNames, GodotGetsNoSlashAndLoopsWhatTheGameRepeats) {
  EXPECT_EQ(gltf::godot_name("onehand_sword/wait_1"), "onehand_sword_wait_1-loop");
  EXPECT_EQ(gltf::godot_name("fishing/fishing_wait"), "fishing_fishing_wait-loop");
  EXPECT_EQ(gltf::godot_name("run00"), "run00-loop");
  EXPECT_EQ(gltf::godot_name("run/attack"), "run_attack");
  EXPECT_EQ(gltf::godot_name("01"), "01");
}

TEST_F(ExportFigure, AMirroringBasisAndRootMotionAreBakedIn) {
  Model body = sheared_body();
  body.basis = glm::scale(glm::translate(mat4(1), vec3(1, 2, 3)), vec3(0.02f, 0.02f, -0.02f));
  const Actor actor{"actor", {part_of(body)}};
  const Clip clip = twisting();
  write(actor, clip, {.playback = Playback::WithRootMotion});
  expect_same_poses(actor, &clip, Playback::WithRootMotion);
}

TEST_F(ExportFigure, HairAndAWeaponFollowTheBody) {
  Model body = sheared_body();
  body.meshes.clear();  // So that these two decide the bounds.
  const Model hair =
      model_of({{"other", kNoBone, {}}, {"arm", 0, {.position = {3, 3, 3}}}, {"lock", 1, {.position = {0, 9, 0}}}},
               {blade({"arm", "lock"}, {0, 0, 100})});
  const Model sword = model_of({{"grip", kNoBone, {.position = {0, 0, 10}}}}, {blade({"grip"}, {0, 0, 200})});
  const Actor actor{"actor",
                    {part_of(body), part_of(hair, Attachment::ByName), part_of(sword, Attachment::ToBone, "hand")}};
  const Clip clip = twisting();
  write(actor, clip);
  expect_same_poses(actor, &clip);
}

TEST_F(ExportFigure, MorphTargetsFollowTheTracksOfTheirNames) {
  Model body = model_of({}, {blade({}, {0, 0, 0})});
  body.meshes[0].morph_targets = {{"idle", std::vector(3, vec3(500, 0, 0))},
                                  {"rise", std::vector(3, vec3(0, 0, 100)), std::vector(3, vec3(1, 0, -1))}};
  write({"actor", {part_of(body)}}, {.duration = 2, .groups = {{.scalars = {{"rise", {1, {0, 2}, {0, 1}}}}}}});
  EXPECT_LT(distance_between(play(glb, "clip", {0.5f})["poses"][0]["bounds"], {{0, 0.25f, -0.3f}, {0.4f, 0.45f, 0}}),
            1e-5f);
  EXPECT_EQ(json_of_glb(glb)["meshes"][0]["extras"]["targetNames"], json({"idle", "rise"}));
}

TEST_F(ExportFigure, AStraightMoveTakesTwoKeysAndAStillClipKeepsItsLength) {
  const Actor actor{"actor",
                    {part_of(model_of({{"hip", kNoBone, {}}, {"arm", 0, {}}}, {blade({"hip", "arm"}, {0, 0, 0})}))}};
  write(actor,
        {.duration = 3, .groups = {{.tracks = {{"arm", {1, {0, 1, 2, 3}, {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0}}}}}}});
  const json file = json_of_glb(glb);
  const json& samplers = file["animations"][0]["samplers"];
  ASSERT_EQ(samplers.size(), 1U);
  EXPECT_EQ(file["accessors"][samplers[0]["input"].get<size_t>()]["count"], 2);

  write(actor, {.duration = 3});
  EXPECT_EQ(play(glb, "clip", {0})["duration"], 3);
}

TEST_F(ExportFigure, AShakingLimbTakesSixteenBitTurnsAndStaysWithinItsToleranceAtEveryMillisecond) {
  const Actor actor{"actor", {part_of(limb(8, 12))}};
  const Clip clip = shaking(*actor.parts[0].model, {2, 3, 1});
  write(actor, clip);
  EXPECT_EQ(first_turns()["componentType"], 5122);
  expect_same_poses(actor, &clip, Playback::InPlace, 997);
}

TEST_F(ExportFigure, TurnsStayFloatsForAGiantOrAFineTolerance) {
  const Actor giant{"actor", {part_of(limb(3, 1000))}};
  const Clip clip = shaking(*giant.parts[0].model, {2});
  write(giant, clip);
  EXPECT_EQ(first_turns()["componentType"], 5126);
  expect_same_poses(giant, &clip);

  const Actor dwarf{"actor", {part_of(limb(3, 10))}};
  write(dwarf, shaking(*dwarf.parts[0].model, {2}), {.tolerance = 2e-5f});
  EXPECT_EQ(first_turns()["componentType"], 5126);
}

TEST_F(ExportFigure, StepsAndCornersTakeKeysOnlyAtTheirKnots) {
  const Actor actor{"actor", {part_of(limb(1, 0))}};
  const auto moving_as = [](uint32_t degree) {
    const Curve zigzag{degree, {0, 0.21f, 0.37f, 0.8f, 1}, {0, 0, 0, 9, 0, 0, 0, 5, 0, 7, 7, 7, 1, 2, 3}};
    return Clip{.duration = 1, .groups = {{.tracks = {{"bone0", zigzag}}}}};
  };
  for (const auto& [degree, keys] : {std::pair(1U, 5), std::pair(0U, 8)}) {
    const Clip clip = moving_as(degree);
    write(actor, clip);
    expect_same_poses(actor, &clip);
    const json file = json_of_glb(glb);
    EXPECT_EQ(file["accessors"][file["animations"][0]["samplers"][0]["input"].get<size_t>()]["count"], keys);
  }
}

TEST_F(ExportFigure, ClipsShareTheirKeysOnlyIfTheyMoveAlike) {
  const Actor actor{"actor", {part_of(limb(2, 10))}};
  const Clip clip = shaking(*actor.parts[0].model, {2});
  Clip other = clip;
  other.groups[0].tracks[1].orientation.controls[40] += 0.1f;
  gltf::Builder builder;
  Diagnostics warnings;
  const std::array animations{gltf::Animation{"a", clip}, gltf::Animation{"b", other}, gltf::Animation{"c", clip}};
  gltf::add_actor(builder, actor, animations, {}, warnings);
  write_bytes(glb, must(builder.glb()));
  const json written = json_of_glb(glb)["animations"];
  EXPECT_NE(written[1]["samplers"], written[0]["samplers"]);
  EXPECT_EQ(written[2]["samplers"], written[0]["samplers"]);
}

TEST_F(ExportFigure, WeightsAreBytesOnlyIfThatLosesNothing) {
  for (const auto& [share, type] : {std::pair(77.0f / 255, 5121), std::pair(0.3f, 5126)}) {
    Model body = model_of({{"hip", kNoBone, {}}, {"arm", 0, {}}}, {blade({"hip", "arm"}, {})});
    body.meshes[0].influences[1].weights = {share, 1 - share, 0, 0};
    const Actor actor{"actor", {part_of(body)}};
    const Clip clip = twisting();
    write(actor, clip);
    expect_same_poses(actor, &clip);
    const json file = json_of_glb(glb);
    const size_t weights = file["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"];
    EXPECT_EQ(file["accessors"][weights]["componentType"], type);
  }
}

TEST_F(ExportFigure, AbsurdClipsGiveValidFiles) {
  const Actor actor{"actor", {part_of(sheared_body())}};
  std::vector<Path> files;
  for (const float duration : {0.0f, 1e-30f, 3600.0f, 1e30f}) {
    for (const float size : {0.0f, 1.0f}) {
      Clip clip = twisting();
      clip.duration = duration;
      for (float& number : clip.groups[0].tracks[1].orientation.controls) number *= size;
      for (float& number : clip.groups[0].tracks[0].position.controls) number *= 1e30f * (1 - size);
      gltf::Builder builder;
      Diagnostics warnings;
      gltf::add_actor(builder, actor, std::array{gltf::Animation{"clip", clip}}, {}, warnings);
      files.push_back(folder / fmt::format("{}.glb", files.size()));
      write_bytes(files.back(), must(builder.glb()));
    }
  }
  expect_valid(files);
}

}  // namespace
}  // namespace granary::test
