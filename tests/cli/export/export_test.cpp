#include <gmock/gmock.h>

#include "asset/block_codec.hpp"
#include "formats/image/image.hpp"
#include "readers.hpp"
#include "sample/sample.hpp"
#include "support/checks.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::vector<std::string> names_in(const json& list) {
  std::vector<std::string> names;
  for (const json& item : list) names.push_back(item["name"]);
  return names;
}

class Export : public testing::Test {
 protected:
  Export() {
    for (const sample::File& file : sample::files()) write_bytes(client / file.path, file.bytes);
  }

  Outcome run_export(const Path& input, const Path& output, std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"export", to_text(input), "-o", to_text(output)});
    return run_granary(flags);
  }

  std::vector<std::string> cook(const char* platform) {
    const Outcome outcome =
        run_granary({"cook", to_text(client.path()), "-o", to_text(outputs.path()), "--platform", platform, "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out)["platforms"][platform]["cooked"];
  }

  TempFolder client;
  TempFolder outputs;
  Path keeper = client / sample::kKeeperActor;
};

TEST_F(Export, AnActorStandsUprightInMetresWithAllItsClips) {
  must_export(keeper, outputs / "keeper.glb", {"--weapon", to_text(client / sample::kKeeperWeapon), "--shine", "50"});
  expect_valid({outputs / "keeper.glb"});
  const json file = json_of_glb(outputs / "keeper.glb");
  EXPECT_THAT(names_in(file["animations"]), testing::IsSupersetOf({"wait", "walk"}));
  for (const json& picture : file["images"]) EXPECT_FALSE(picture.contains("uri"));
  for (const json& animation : file["animations"]) {
    if (animation["name"] == "walk") {
      EXPECT_GT(animation["extras"]["travel"][2], 0.3);
    }
  }

  must_export(client / sample::kKeeperModel, outputs / "model.glb");
  const json bounds = play(outputs / "model.glb", "", {0})["poses"][0]["bounds"];
  EXPECT_NEAR(bounds[0][1], 0, 0.05);
  EXPECT_NEAR(bounds[1][1], 1.8, 0.4);
}

TEST_F(Export, OnlyAnAttachedEventHasABoneAndItsOffsetIsInTheFiguresAxes) {
  std::string script = "MotionFileName \"walk.gr2\"\nGroup MotionEventData\n{\nMotionEventDataCount 2\n";
  for (const std::string flag : {"0", "1"}) {
    script += "Group Event0" + flag + "\n{\nMotionEventType 1\nAttachingEnable " + flag +
              "\nFollowingEnable 0\nAttachingBoneName \"equip_right_hand\"\nEffectPosition 0 -100 200\n}\n";
  }
  write_text(keeper.parent_path() / "walk.msa", script + "}\n");
  must_export(keeper, outputs / "keeper.glb", {"--motion", "walk"});
  const json events = json_of_glb(outputs / "keeper.glb")["animations"][0]["extras"]["events"];
  EXPECT_FALSE(events.at(0).contains("bone"));
  EXPECT_FALSE(events.at(0).contains("follows"));
  EXPECT_EQ(events.at(1)["bone"], "equip_right_hand");
  EXPECT_EQ(events.at(1)["follows"], false);
  for (const json& event : events) EXPECT_LT(glm::distance(to_vec3(event["position"]), vec3(0, 2, 1)), 1e-5f);
}

TEST_F(Export, SpheresAreInMetresAndInTheFiguresAxes) {
  must_export(client / "warrior_m.msm", outputs / "warrior.glb", {"--motion", "onehand_sword/combo_02"});
  const json warrior = json_of_glb(outputs / "warrior.glb");
  const json wind = warrior["animations"][0]["extras"]["events"].at(0)["spheres"].at(0);
  EXPECT_LT(glm::distance(to_vec3(wind["position"]), vec3(0, 0.7f, 1.1f)), 1e-5f);
  EXPECT_NEAR(wind["radius"], 0.8, 1e-5);
  const json& extras = warrior["nodes"][0]["extras"];
  EXPECT_TRUE(extras.contains("clips"));
  EXPECT_FALSE(extras["spheres"].at(0).contains("bone"));

  must_export(client / "ymir work/npc/donkey/donkey.msm", outputs / "donkey.glb", {"--no-motions"});
  const json hurt = json_of_glb(outputs / "donkey.glb")["nodes"][0]["extras"]["spheres"].at(1);
  EXPECT_EQ(hurt["type"], 3);
  EXPECT_EQ(hurt["bone"], "Bip01");
  EXPECT_LT(glm::distance(to_vec3(hurt["position"]), vec3(0, 0, 0.12f)), 1e-5f);
  EXPECT_NEAR(hurt["radius"], 0.7, 1e-5);
}

TEST_F(Export, AnEffectIsAnEmptyNodeOnItsBoneOrAtItsPlace) {
  write_text(keeper, read_text(keeper) +
                         "Group AttachingData\n{\nAttachingDataCount 1\nGroup AttachingData00\n{\nAttachingDataType 2\n"
                         "isAttaching 1\nAttachingBoneName \"equip_right_hand\"\nEffectPosition 0 0 30\n"
                         "EffectScriptName \"d:/ymir work/pc/common/effect/sword/sword_9.mse\"\n}\n}\n");
  must_export(keeper, outputs / "keeper.glb", {"--no-motions"});
  must_export(client / "farm/000000", outputs / "farm.glb");
  expect_valid({outputs / "keeper.glb"});
  const json places = play(outputs / "keeper.glb", "", {0})["poses"][0]["nodes"];
  EXPECT_LT(glm::distance(to_vec3(places["sword_9"]), to_vec3(places["equip_right_hand"]) + vec3(0, 0.3f, 0)), 1e-4f);
  for (const auto& [file, name] : {std::pair("keeper.glb", "sword_9"), {"farm.glb", "smoke"}}) {
    const json nodes = json_of_glb(outputs / file)["nodes"];
    const auto node = std::ranges::find_if(nodes, [&](const json& one) { return one["name"] == name; });
    ASSERT_NE(node, nodes.end()) << name;
    EXPECT_FALSE(node->contains("mesh") || node->contains("children")) << name;
    EXPECT_THAT((*node)["extras"]["effect"].get<std::string>(), testing::EndsWith(name + std::string(".mse")));
  }
}

TEST_F(Export, AMapLiesInMetresAndSharesItsMeshes) {
  must_export(client / "farm", outputs / "farm.glb");
  expect_valid({outputs / "farm.glb"});
  const json bounds = play(outputs / "farm.glb", "", {0})["poses"][0]["bounds"];
  for (const int axis : {0, 2}) {
    EXPECT_NEAR(bounds[0][axis], 0, 5);
    EXPECT_NEAR(bounds[1][axis], 512, 5);
  }

  const json file = json_of_glb(outputs / "farm.glb");
  std::multiset<int> fences;
  std::set<std::string> names;
  for (const json& node : file["nodes"]) {
    names.insert(node["name"].get<std::string>());
    if (node["name"].get<std::string>().starts_with("fence")) fences.insert(node["mesh"].get<int>());
  }
  ASSERT_GT(fences.size(), 10U);
  EXPECT_EQ(fences.count(*fences.begin()), fences.size());
  EXPECT_TRUE(names.contains("001001_ground"));
  EXPECT_TRUE(std::ranges::any_of(names, [](const std::string& name) { return name.ends_with("_water"); }));
}

TEST_F(Export, ClipsPlayInPlaceUnlessAskedToTravel) {
  const auto advance = [&](const std::vector<std::string>& flags) {
    must_export(client / sample::kKeeperWalk, outputs / "walk.glb", flags);
    EXPECT_THAT(names_in(json_of_glb(outputs / "walk.glb")["animations"]), testing::ElementsAre("walk"));
    const json poses = play(outputs / "walk.glb", "walk", {0, 100})["poses"];
    return poses[1]["bounds"][0][2].get<float>() - poses[0]["bounds"][0][2].get<float>();
  };
  EXPECT_NEAR(advance({}), 0, 0.05);
  EXPECT_GT(advance({"--root-motion"}), 0.3);
}

TEST_F(Export, AGltfHasItsBufferAndPicturesBesideIt) {
  must_export(keeper, outputs / "a keeper #1.gltf", {"--no-motions"});
  expect_valid({outputs / "a keeper #1.gltf"});
  EXPECT_FALSE(json::parse(read_text(outputs / "a keeper #1.gltf")).contains("animations"));
  EXPECT_EQ(files_below(outputs.path(), ".bin").size(), 1U);
  EXPECT_GE(files_below(outputs.path(), ".png").size(), 2U);
}

TEST_F(Export, ATextureBecomesAPngButNeverReplacesItself) {
  must_export(client / sample::kKeeperTexture, outputs / "skin.png");
  Diagnostics warnings;
  const auto top_of = [&](const Path& path) {
    return decode_image(must(image::read_image(read_bytes(path), warnings)).levels[0]);
  };
  EXPECT_TRUE(top_of(outputs / "skin.png") == top_of(client / sample::kKeeperTexture));

  const Outcome onto_itself = run_export(outputs / "skin.png", outputs / "./skin.png");
  EXPECT_EQ(onto_itself.status, 1);
  EXPECT_THAT(onto_itself.err, HasSubstr("output-is-source"));
  EXPECT_EQ(run_export(keeper, keeper).status, 2);
}

TEST_F(Export, AFolderGoesOnPastABrokenFile) {
  write_bytes(client / "ymir work/pc/keeper/broken.gr2",
              ByteView(read_bytes(client / sample::kKeeperModel)).first(500));
  const Outcome outcome = run_export(client / "ymir work", outputs / "all");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("broken.gr2"), HasSubstr("gr2-truncated"), HasSubstr("1 failed")));
  EXPECT_TRUE(std::filesystem::exists(outputs / "all/pc/keeper/keeper.msm.glb"));
  expect_valid(files_below(outputs.path(), ".glb"));
}

TEST_F(Export, AnUnknownClipListsTheKnownOnes) {
  const Outcome outcome = run_export(keeper, outputs / "x.glb", {"--motion", "dance"});
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("unknown-motion"), HasSubstr("walk")));
  EXPECT_FALSE(std::filesystem::exists(outputs / "x.glb"));
}

TEST_F(Export, ACookedActorMovesAsItsSourceDoes) {
  cook("desktop");
  must_export(outputs / ("desktop/" + std::string(sample::kKeeperActor) + ".cooked"), outputs / "cooked.glb");
  must_export(keeper, outputs / "source.glb");
  expect_valid({outputs / "cooked.glb"});
  const json source = play(outputs / "source.glb", "walk", {0.31f})["poses"][0]["bounds"];
  EXPECT_LT(distance_between(play(outputs / "cooked.glb", "walk", {0.31f})["poses"][0]["bounds"],
                             {to_vec3(source[0]), to_vec3(source[1])}),
            0.004f);
}

TEST_F(Export, ThePlatformSharesItsPicturesAndRecooksOnlyWhatReadAScript) {
  cook("gltf");
  expect_valid(files_below(outputs / "gltf", ".glb"));
  const std::string actor = "gltf/" + std::string(sample::kKeeperActor);
  const json file = json_of_glb(outputs / (actor + ".glb"));
  EXPECT_THAT(names_in(file["animations"]), testing::Contains("walk"));
  EXPECT_EQ(file["images"][0]["uri"], "keeper.dds.colour.png");
  EXPECT_THAT(json_of_glb(outputs / (actor + "/shape/1.glb"))["images"][0].value("uri", ""),
              testing::StartsWith("../../keeper"));

  const Path script = client / "ymir work/pc/keeper/walk.msa";
  write_text(script, read_text(script) + "\n\n");
  EXPECT_THAT(cook("gltf"), testing::ElementsAre(sample::kKeeperActor));
}

}  // namespace
}  // namespace granary::test
