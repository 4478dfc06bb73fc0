// The game's platform, on a .glb.

#include <gmock/gmock.h>

#include "cli/import/figures.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::Contains;

class CookingGltf : public SampleClient {
 protected:
  static constexpr std::string_view kGlb = "ymir work/pc/keeper/twin.glb";

  CookingGltf() { save({"--motion", to_text(at(sample::kKeeperWalk))}); }

  void save(std::vector<std::string> flags, std::string_view model = sample::kKeeperModel) const {
    flags.insert(flags.begin(), {"export", to_text(at(model)), "-o", to_text(at(kGlb))});
    must_run(flags);
  }

  void set(const std::string& settings) const {
    write_text(at("granary.toml"), "[[settings]]\nmatch = [\"*.glb\"]\n" + settings);
  }

  json cook(const std::string& platform = "game") const {
    const Outcome outcome =
        run_granary({"cook", to_text(root()), "-o", to_text(outside("out")), "--platform", platform, "--json"});
    return json::parse(outcome.out).at("platforms").at(platform);
  }

  Path packed(std::string_view name) const {
    std::filesystem::remove_all(outside("unpacked"));
    must_run({"pack", "extract", to_text(outside("out/game/pack/pc.eix")), "-o", to_text(outside("unpacked"))});
    return outside("unpacked") / keeper(name);
  }
};

TEST_F(CookingGltf, PacksWhatImportWritesAndAgainAfterEachSave) {
  set("import = 1\nlike = \"keeper.gr2\"\ntexture_folder = \"d:/ymir work/pc/keeper/twin\"\n");
  EXPECT_EQ(cook()["failed"], json::array());
  must_run({"import", to_text(at(kGlb)), "-o", to_text(outside("own/twin.gr2")), "--like",
            to_text(at(sample::kKeeperModel)), "--texture-folder", "d:/ymir work/pc/keeper/twin"});
  EXPECT_EQ(read_bytes(packed("twin.gr2")), read_bytes(outside("own/twin.gr2")));
  EXPECT_EQ(read_bytes(packed("twin/keeper.dds")), read_bytes(outside("own/keeper.dds")));
  EXPECT_FALSE(std::filesystem::exists(packed("twin.glb")));

  save({}, sample::kKeeperWeapon);
  EXPECT_EQ(cook()["cooked"], json{kGlb});
  EXPECT_EQ(model_in(packed("twin.gr2")).meshes.size(), model_in(at(sample::kKeeperWeapon)).meshes.size());
  EXPECT_FALSE(std::filesystem::exists(packed("twin/keeper_face.dds")));
}

TEST_F(CookingGltf, PacksAMonsterWithItsClips) {
  std::filesystem::rename(at(sample::kKeeperWalk), outside("walk.gr2"));
  set("import = 1\nclips = \"walk\"\ntexture_folder = \"d:/ymir work/pc/keeper/twin\"\n");
  EXPECT_EQ(cook()["failed"], json::array());
  EXPECT_FLOAT_EQ(clip_in(packed("walk.gr2")).duration, clip_in(outside("walk.gr2")).duration);
  EXPECT_EQ(clip_in(packed("walk.gr2")).groups.at(0).name, model_in(packed("twin.gr2")).name);
}

TEST_F(CookingGltf, FailsTheFileWhoseOriginalIsMissing) {
  set("import = 1\nlike = \"nobody.gr2\"\n");
  EXPECT_EQ(cook()["failed"], json{kGlb});
}

TEST_F(CookingGltf, LeavesItAloneWithNoSettingAndOnOtherPlatforms) {
  cook();
  EXPECT_EQ(read_bytes(packed("twin.glb")), read_bytes(at(kGlb)));
  EXPECT_THAT(cook("gltf")["cooked"], testing::AllOf(Contains(sample::kKeeperModel), testing::Not(Contains(kGlb))));
}

}  // namespace
}  // namespace granary::test
