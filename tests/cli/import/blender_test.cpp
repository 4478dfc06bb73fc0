// Out through `export`, through the real Blender with its default settings, and back through `import`.

#include "support/blender.hpp"

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "base/virtual_path.hpp"
#include "cli/import/figures.hpp"
#include "sample/sample.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kScript = "tests/cli/import/round_trip.py";
constexpr std::string_view kHand = "equip_right_hand";
// Blender keeps a clip only at its frames, and the game's curves bend between those of 30 a second.
constexpr int kExactFrameRate = 240;

Path warrior(std::string_view name) { return corpus("metin2/ymir work/pc/warrior") / name; }
Path sword() { return corpus("metin2/ymir work/item/weapon/00010.gr2"); }

// Blender runs once for all of these tests.
class ThroughBlender : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_CORPUS();
    REQUIRE_BLENDER();
    if (folder_) return;
    folder_ = std::make_unique<TempFolder>();
    const std::vector<std::string> run{"--motion", to_text(warrior("general/run.gr2")), "--root-motion", "--tolerance",
                                       "0.1"};
    run_blender(kScript, {job("body", warrior("warrior_novice.gr2")),
                          job("armour", warrior("warrior_cheongrin.gr2")),
                          job("hair", warrior("hair/hair_1_1.gr2")),
                          job("sword", sword()),
                          job("run", warrior("warrior_novice.gr2"), run, kExactFrameRate),
                          job("run_30", warrior("warrior_novice.gr2"), run, 30),
                          job("run_24", warrior("warrior_novice.gr2"), run),
                          {{"save", to_text(at("cube.glb"))}}});
  }
  static void TearDownTestSuite() { folder_.reset(); }

  static Path at(const std::string& name) { return *folder_ / name; }

  static json job(const std::string& name, const Path& model, std::vector<std::string> flags = {"--no-motions"},
                  int fps = 24) {
    flags.insert(flags.begin(), {"export", to_text(model), "-o", to_text(at(name + ".out.glb"))});
    must_run(flags);
    return {{"open", to_text(at(name + ".out.glb"))}, {"save", to_text(at(name + ".glb"))}, {"fps", fps}};
  }

  static Path bring_back(const std::string& name, const Path& original) {
    const json report = run_import(at(name + ".glb"), at(name + ".gr2"), {"--like", to_text(original)});
    EXPECT_THAT(codes_in(report), IsEmpty()) << report;
    return at(name + ".gr2");
  }

  static Film under_stock_clips(std::vector<Part> parts) {
    std::vector<Clip> clips;
    for (const char* name : {"run", "wait", "attack", "dead"})
      clips.push_back(clip_in(warrior("general") / name += ".gr2"));
    return film_of({.parts = std::move(parts)}, clips, 4);
  }

  static void expect_within_a_millimetre(const Film& a, const Film& b) {
    const float distance = distance_between(a, b);
    RecordProperty("millimetres", std::to_string(distance / kMillimetre));
    EXPECT_LT(distance, kMillimetre);
  }

  static inline std::unique_ptr<TempFolder> folder_;
};

std::set<std::string> textures_of(const Model& model) {
  std::set<std::string> paths;
  for (const TextureSlot& slot : model.textures) paths.insert(package_name(slot.path));
  return paths;
}

TEST_F(ThroughBlender, TheWarriorComesBackUnderStockClips) {
  const Path original = warrior("warrior_novice.gr2");
  const Path back = bring_back("body", original);
  expect_within_a_millimetre(under_stock_clips({part_of(original)}), under_stock_clips({part_of(back)}));
  EXPECT_EQ(model_in(back).name, "Bip01");
  EXPECT_EQ(model_in(back).skeleton.bones.size(), model_in(original).skeleton.bones.size());
  EXPECT_EQ(textures_of(model_in(back)), textures_of(model_in(original)));
}

TEST_F(ThroughBlender, AnArmourComesBackWithItsColoursAndItsGloss) {
  const Path original = warrior("warrior_cheongrin.gr2");
  const Path back = bring_back("armour", original);
  expect_within_a_millimetre(under_stock_clips({part_of(original)}), under_stock_clips({part_of(back)}));

  const Image before = picture_in(warrior("warrior_cheongrin.dds"));
  const Image after = picture_in(at("warrior_cheongrin.dds"));
  ASSERT_EQ(after.data.size(), before.data.size());
  std::array<double, 4> error{};
  double gloss = 0;
  const double texels = before.width * before.height;
  for (size_t i = 0; i < before.data.size(); ++i) {
    error[i % 4] += std::abs(before.data[i] - after.data[i]) / texels;
    if (i % 4 == 3) gloss += before.data[i] / texels;
  }
  ASSERT_LT(gloss, 128);  // So a picture that lost it, and is 255 throughout, is far off.
  EXPECT_THAT(error, testing::Each(testing::Lt(3)));
}

TEST_F(ThroughBlender, HairComesBackOnTheWarriorsHead) {
  const Path original = warrior("hair/hair_1_1.gr2");
  const Part body = part_of(warrior("warrior_novice.gr2"));
  expect_within_a_millimetre(under_stock_clips({body, part_of(original, Attachment::ByName)}),
                             under_stock_clips({body, part_of(bring_back("hair", original), Attachment::ByName)}));
}

TEST_F(ThroughBlender, AWeaponComesBackInTheWarriorsHand) {
  const Part body = part_of(warrior("warrior_novice.gr2"));
  const auto held = [&](const Path& weapon) {
    return under_stock_clips({body, part_of(weapon, Attachment::ToBone, std::string(kHand))});
  };
  expect_within_a_millimetre(held(sword()), held(bring_back("sword", sword())));
}

TEST_F(ThroughBlender, AClipComesBackWithItsTravel) {
  const Path body = warrior("warrior_novice.gr2");
  const json report = run_import(at("run.glb"), at("run.gr2"), {"--like", to_text(body), "--clip", "run"});
  ASSERT_THAT(codes_in(report), IsEmpty()) << report;
  const Clip original = clip_in(warrior("general/run.gr2"));
  const Clip back = clip_in(at("run.gr2"));
  EXPECT_NEAR(back.duration, original.duration, 1e-4);
  EXPECT_EQ(back.groups.at(0).name, "Bip01");
  EXPECT_GT(glm::length(back.groups[0].loop_translation), 100);
  const Actor actor{.parts = {part_of(body)}};
  for (const Playback playback : {Playback::WithRootMotion, Playback::InPlace}) {
    expect_within_a_millimetre(film_of(actor, {original}, 38, playback), film_of(actor, {back}, 38, playback));
  }
}

TEST_F(ThroughBlender, AClipAtTheGamesFrameRateIsTrueAtEachFrame) {
  const Path body = warrior("warrior_novice.gr2");
  must_run(
      {"import", to_text(at("run_30.glb")), "-o", to_text(at("run_30.gr2")), "--like", to_text(body), "--clip", "run"});
  const Actor actor{.parts = {part_of(body)}};
  const std::vector original{clip_in(warrior("general/run.gr2"))};
  const std::vector back{clip_in(at("run_30.gr2"))};
  constexpr int kFrames = 20;
  expect_within_a_millimetre(film_of(actor, original, kFrames + 1), film_of(actor, back, kFrames + 1));
  const float between =
      distance_between(film_of(actor, original, 2 * kFrames + 1), film_of(actor, back, 2 * kFrames + 1));
  RecordProperty("millimetres_between_frames", std::to_string(between / kMillimetre));
}

TEST_F(ThroughBlender, AClipAtBlendersOwnFrameRateBringsAWarning) {
  const json report = run_import(at("run_24.glb"), at("run_24.gr2"),
                                 {"--like", to_text(warrior("warrior_novice.gr2")), "--clip", "run"});
  EXPECT_THAT(codes_in(report), ElementsAre("import-frame-rate"));
}

TEST_F(ThroughBlender, ACubeIsHeldInTheWarriorsHand) {
  const json report = run_import(at("cube.glb"), at("cube.gr2"), {"--texture-folder", "d:/ymir work/item/weapon"});
  ASSERT_THAT(codes_in(report), IsEmpty()) << report;
  EXPECT_EQ(report["textures"], json{"d:/ymir work/item/weapon/cube_paint.dds"});
  const Image paint = picture_in(at("cube_paint.dds"));
  EXPECT_THAT(std::span(paint.data).first(4), ElementsAre(255, 0, 0, 255));

  const Actor actor{.parts = {part_of(warrior("warrior_novice.gr2")),
                              part_of(at("cube.gr2"), Attachment::ToBone, std::string(kHand))}};
  const std::vector<Pose> poses = pose_actor(actor, nullptr, 0);
  const mat4 hand = poses[0].at(find_bone(actor.parts[0].model->skeleton, kHand));
  const Bounds in_hand = posed_bounds(*actor.parts[1].model, poses[1], glm::inverse(hand));
  EXPECT_LT(glm::distance(in_hand.min, vec3(-10, -10, 0)), kMillimetre);
  EXPECT_LT(glm::distance(in_hand.max, vec3(10, 10, 100)), kMillimetre);
}

using SampleThroughBlender = SampleClient;

TEST_F(SampleThroughBlender, BecomesAMonsterWithASkeletonAndAClipOfItsOwn) {
  REQUIRE_BLENDER();
  constexpr int kMoments = 7;  // Every fifth frame.
  must_run({"export", to_text(at(sample::kKeeperModel)), "-o", to_text(outside("out.glb")), "--motion",
            to_text(at(sample::kKeeperWalk)), "--tolerance", "0.1"});
  run_blender(
      kScript,
      json::array({{{"open", to_text(outside("out.glb"))}, {"save", to_text(outside("back.glb"))}, {"fps", 30}}}));
  must_run({"import", to_text(outside("back.glb")), "-o", to_text(outside("monster.gr2"))});
  must_run({"import", to_text(outside("back.glb")), "-o", to_text(outside("walk.gr2")), "--clip", "walk"});
  EXPECT_EQ(clip_in(outside("walk.gr2")).groups.at(0).name, model_in(outside("monster.gr2")).name);
  EXPECT_LT(distance_between(
                film_of({.parts = {part_of(at(sample::kKeeperModel))}}, {clip_in(at(sample::kKeeperWalk))}, kMoments),
                film_of({.parts = {part_of(outside("monster.gr2"))}}, {clip_in(outside("walk.gr2"))}, kMoments)),
            kMillimetre);
}

}  // namespace
}  // namespace granary::test
