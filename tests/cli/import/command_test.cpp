// `granary import` on the sample: what it writes, and what it leaves alone.

#include <gmock/gmock.h>

#include "cli/import/figures.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class ImportCommand : public SampleClient {
 protected:
  ImportCommand() {
    must_run({"export", to_text(model()), "-o", to_text(glb()), "--motion", to_text(at(sample::kKeeperWalk))});
  }

  Path model() const { return at(sample::kKeeperModel); }
  Path glb() const { return outside("keeper.glb"); }
  std::vector<std::string> like() const { return {"--like", to_text(model())}; }

  Film walking(const Path& body, const Path& clip) const {
    return film_of({.parts = {part_of(body)}}, {clip_in(clip)}, 8, Playback::WithRootMotion);
  }
};

TEST_F(ImportCommand, AnExportComesBackWithItsClipAndItsTravel) {
  const json report = run_import(glb(), outside("back/keeper.gr2"), like());
  EXPECT_THAT(codes_in(report), IsEmpty()) << report;
  EXPECT_EQ(report["other_clips"], json{"walk"});
  must_run({"import", to_text(glb()), "-o", to_text(outside("back/walk.gr2")), "--like", to_text(model()), "--clip",
            "walk"});
  EXPECT_LT(distance_between(walking(model(), at(sample::kKeeperWalk)),
                             walking(outside("back/keeper.gr2"), outside("back/walk.gr2"))),
            kMillimetre);
}

TEST_F(ImportCommand, TheOriginalAndItsTexturesAreNeverReplaced) {
  const Bytes texture = read_bytes(at(sample::kKeeperTexture));
  EXPECT_THAT(codes_in(run_import(glb(), model(), like())), ElementsAre("output-is-source"));
  EXPECT_THAT(codes_in(run_import(glb(), at(keeper("other.gr2")), like())), Contains("import-texture-path"));
  EXPECT_EQ(read_bytes(at(sample::kKeeperTexture)), texture);
}

TEST_F(ImportCommand, AnOldLodBesideTheResultIsNamed) {
  write_text(outside("back/Keeper_LOD_01.gr2"), "old");
  EXPECT_THAT(codes_in(run_import(glb(), outside("back/keeper.gr2"), like())), ElementsAre("import-old-lod"));
}

TEST_F(ImportCommand, AGrannyFileIsConvertedWithOtherTexturePaths) {
  const json report =
      run_import(model(), outside("copy.gr2"),
                 {"--texture", "keeper_face.dds=d:/ymir work/face.dds", "--texture-folder", "d:/ymir work/npc"});
  EXPECT_THAT(codes_in(report), IsEmpty()) << report;
  EXPECT_THAT(report["textures"], testing::IsSupersetOf({"d:/ymir work/face.dds", "d:/ymir work/npc/keeper.dds"}));
}

TEST_F(ImportCommand, MisuseIsNamed) {
  EXPECT_THAT(codes_in(run_import(glb(), outside("a.fbx"))), ElementsAre("usage"));
  EXPECT_THAT(codes_in(run_import(model(), outside("a.gr2"), like())), ElementsAre("usage"));
  EXPECT_THAT(codes_in(run_import(at(sample::kKeeperTexture), outside("a.gr2"))), ElementsAre("gltf-not-gltf"));
  EXPECT_THAT(codes_in(run_import(glb(), outside("a.gr2"), {"--like", to_text(at(sample::kKeeperWalk))})),
              ElementsAre("import-bad-original"));
  write_text(glb(), read_text(glb()).substr(0, 1000));
  EXPECT_THAT(codes_in(run_import(glb(), outside("a.gr2"))), ElementsAre("gltf-corrupt"));
}

TEST_F(ImportCommand, InfoShowsWhatWouldBeImportedButNoBatchTakesIt) {
  const json info = json::parse(must_run({"info", to_text(glb()), "--json"}).out);
  EXPECT_EQ(info["meshes"].size(), model_in(model()).meshes.size());
  EXPECT_EQ(info["animations"][0]["name"], "walk");
  write_bytes(outside("only/keeper.glb"), read_bytes(glb()));
  EXPECT_EQ(run_granary({"export", to_text(outside("only")), "-o", to_text(outside("all"))}).status, 1);
}

}  // namespace
}  // namespace granary::test
