// The sample, cooked and then drawn through the runtime, against the same picture from its sources.

#include <nlohmann/json.hpp>

#include "formats/cooked/actor.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/writer.hpp"
#include "support/images.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using Words = std::vector<std::string>;

class CookedFigure : public SampleClient {
 protected:
  // The packages that were cooked.
  Words cook(const std::string& platforms = "desktop") const {
    const Outcome outcome = run_granary({"cook", root(), "-o", outside("out"), "--platform", platforms, "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out)["platforms"]["desktop"]["cooked"];
  }

  Path cooked(const std::string& platform, std::string_view package) const {
    return outside("out") / platform / (std::string(package) + ".cooked");
  }

  Image draw(const Path& input, Words flags) const {
    flags.insert(flags.begin(), {"render", input, "--size", "192x192", "-o", outside("picture.png")});
    const Outcome outcome = run_granary(flags);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    return load_image(outside("picture.png"));
  }
};

TEST_F(CookedFigure, LooksAndMovesAsItsSourcesDidAfterTheyAreGone) {
  const std::vector<std::pair<std::string_view, Words>> shots{
      {sample::kKeeperActor,
       {"--shape", "1", "--hair", "2", "--weapon", "pitchfork", "--shine", "80", "--motion", "walk", "--time", "0.3"}},
      {sample::kKeeperModel, {"--lod", "1", "--motion", "wait", "--time", "0.5", "--yaw", "150"}},
      {sample::kKeeperTexture, {}}};
  std::vector<Image> expected;
  expected.reserve(shots.size());
  for (const auto& [package, flags] : shots) expected.push_back(draw(at(package), flags));
  cook("desktop,mobile");
  std::filesystem::remove_all(root());
  for (size_t i = 0; i < shots.size(); ++i) {
    const auto& [package, flags] = shots[i];
    EXPECT_GT(ssim(draw(cooked("desktop", package), flags), expected[i]), 0.99) << package;
    EXPECT_GT(ssim(draw(cooked("mobile", package), flags), expected[i]), 0.97) << package;
  }
  EXPECT_LT(ssim(draw(cooked("desktop", sample::kKeeperActor), {}), expected[0]), 0.95) << "the flags must show";
}

TEST_F(CookedFigure, AClipFindsItsModelAndADamagedTextureOnlyWarns) {
  cook();
  EXPECT_EQ(draw(cooked("desktop", sample::kKeeperWalk), {}),
            draw(cooked("desktop", sample::kKeeperModel), {"--motion", cooked("desktop", sample::kKeeperWalk)}));
  std::filesystem::resize_file(cooked("desktop", sample::kKeeperFaceTexture), 100);
  const Outcome outcome = run_granary({"render", cooked("desktop", sample::kKeeperModel), "-o", outside("white.png")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.err.contains("keeper_face.dds.cooked: warning: it is shorter")) << outcome.err;
}

TEST_F(CookedFigure, ClipsAreCookedAgainForANewSkeletonButNotForANewMesh) {
  Diagnostics ignored;
  std::vector<Model> models = granny::make_models(
      must(granny::read_document(read_bytes(at(sample::kKeeperModel)), ignored)), granny::Rules::Metin2, ignored);
  const auto save_and_cook = [&] {
    write_bytes(at(sample::kKeeperModel), must(granny::write_granny(models, {}, "keeper.max")));
    return cook();
  };
  save_and_cook();
  models[0].meshes[0].positions[0].x += 1;
  EXPECT_EQ(save_and_cook(), Words{std::string(sample::kKeeperModel)});
  models[0].skeleton.bones.back().rest.position.x += 1;
  EXPECT_TRUE(std::ranges::contains(save_and_cook(), sample::kKeeperWalk));
}

TEST_F(CookedFigure, ItsEffectsShotsAndTrailsShipWithItAndLookAsFromTheirSources) {
  write_text(at(sample::kKeeperActor),
             read_text(at(sample::kKeeperActor)) +
                 "Group AttachingData\n{\nAttachingDataCount 1\nGroup AttachingData00\n{\nAttachingDataType 2\n"
                 "isAttaching 1\nAttachingBoneName \"equip_right_hand\"\nEffectPosition 0 0 20\n"
                 "EffectScriptName \"d:/ymir work/pc/common/effect/sword/sword_9.mse\"\n}\n}\n");
  write_text(at(keeper("dart.msf")),
             "InitialVelocity 200\nRange 900\nGroup AttachData\n{\nTailFlag 1\nTailColor 4294901760\nTailLength 1\n"
             "TailSize 9\nAttachFile \"d:/ymir work/pc/common/effect/sword/sword_7.mse\"\n}\n");
  write_text(at(keeper("walk.msa")),
             "MotionFileName \"walk.gr2\"\nGroup AttackingData\n{\nAttackingStartTime 0.1\nWeaponLength 95\n"
             "AttackingBone \"equip_right_hand\"\n}\nGroup MotionEventData\n{\nMotionEventDataCount 2\n"
             "Group Event00\n{\nMotionEventType 1\nAttachingEnable 0\nAttachingBoneName \"Bip01 Head\"\n"
             "EffectPosition 0 80 0\nEffectFileName \"d:/ymir work/pc/common/effect/sword/sword_8.mse\"\n}\n"
             "Group Event01\n{\nMotionEventType 6\nFlyPosition 0 0 60\nFlyFileName \"dart.msf\"\n}\n}\n");
  Words flags{"--weapon", "pitchfork", "--motion", "walk", "--time", "0.7", "--yaw", "80"};
  const Image expected = draw(at(sample::kKeeperActor), flags);
  const Image shot = draw(at(keeper("dart.msf")), {});
  write_text(at("granary.toml"),
             "version = 1\nroots = [\"ymir work/pc/keeper/keeper.msm\", \"ymir work/item/weapon/*\"]\n");
  cook();
  std::filesystem::remove_all(root());

  const Path actor = cooked("desktop", sample::kKeeperActor);
  EXPECT_GT(ssim(draw(actor, flags), expected), 0.99);
  EXPECT_GT(ssim(draw(cooked("desktop", keeper("dart.msf")), {}), shot), 0.99);
  flags.emplace_back("--no-effects");
  EXPECT_LT(ssim(draw(actor, flags), expected), 0.95);
  const cooked::File file = must(cooked::open_file(read_bytes(actor)));
  EXPECT_EQ(cooked::read_actor(granary_file_actor(&file.view)).clips.at(1).events.at(1).bone, "") << "a leftover";
}

}  // namespace
}  // namespace granary::test
