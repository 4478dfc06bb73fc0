#include "tasks/open.hpp"

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/codes.hpp"
#include "kinds/actor/codes.hpp"
#include "kinds/actor/shine.hpp"
#include "kinds/clip/load.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/model/codes.hpp"
#include "support/sample_client.hpp"
#include "tasks/batch.hpp"

namespace granary::tasks {
namespace {

using namespace kinds;
using sample::kKeeperActor;
using sample::kKeeperModel;
using sample::kKeeperTexture;
using sample::kKeeperWeapon;
using test::code_of;
using test::codes_of;
using test::must;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

const Actor& actor_of(const Opened& opened) { return std::get<Actor>(opened.content); }

std::vector<std::string> textures_of(const Part& part) {
  std::vector<std::string> packages;
  for (const TextureSlot& slot : part.model->textures) packages.push_back(slot.image ? slot.package : "white");
  return packages;
}

class Opening : public test::SampleClient {
 protected:
  Result<Opened> open(std::string_view package, const Outfit& outfit = {}) {
    return opener.open(at(package), outfit, {}, warnings);
  }

  Opener opener;
  Diagnostics warnings;
};

TEST_F(Opening, WearsShapeZeroAndHairZeroByDefault) {
  const Opened opened = must(open(kKeeperActor));
  EXPECT_FALSE(opened.is_clip());
  ASSERT_EQ(actor_of(opened).parts.size(), 2U);
  EXPECT_EQ(actor_of(opened).parts[1].attachment, Attachment::ByName);
  EXPECT_EQ(std::pair(opened.wardrobe.shape, opened.wardrobe.hair), std::pair(std::optional(0), std::optional(0)));
  EXPECT_EQ(std::pair(opened.wardrobe.shapes.size(), opened.wardrobe.hairs.size()), std::pair(size_t{2}, size_t{3}));
  EXPECT_EQ(opened.wardrobe.lod_count, 2);
  EXPECT_THAT(opened.clips, Contains(ClipEntry{"walk", keeper("walk.msa")}));
  EXPECT_EQ(must(opener.motion(opened, "", warnings)), nullptr);
  EXPECT_GT(must(opener.motion(opened, "WALK", warnings))->duration(), 0);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Opening, SwapsOnlyTheSkinsThatTheShapeNamesAndShinesThere) {
  const Opened opened = must(open(kKeeperActor, {.shape = 1, .hair = 1, .weapon = "pitchfork", .shine = 50, .lod = 1}));
  ASSERT_EQ(actor_of(opened).parts.size(), 3U);
  const Part& body = actor_of(opened).parts[0];
  EXPECT_EQ(body.package, keeper("keeper_lod_01.gr2"));
  EXPECT_THAT(textures_of(body), IsSupersetOf({keeper("keeper_feast.dds"), keeper("keeper_face.dds")}));
  for (const Material& material : body.model->materials) {
    const bool is_armour = body.model->textures[material.stages[0].texture].package == keeper("keeper_feast.dds");
    ASSERT_EQ(material.stages.size(), is_armour ? 2U : 1U);
    EXPECT_EQ(material.factor.a, is_armour ? 0.5f : 1);
  }
  EXPECT_THAT(textures_of(actor_of(opened).parts[1]), ElementsAre(keeper("hair/hair_feast.dds")));
  EXPECT_THAT(textures_of(actor_of(opened).parts[2]), Contains(kWeaponSphereMap));
  EXPECT_EQ(actor_of(opened).parts[2].attachment, Attachment::ToBone);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Opening, ShinesWithAStandInWhereTheClientHasNoSphereMap) {
  std::filesystem::remove(at(kArmourSphereMap));
  EXPECT_EQ(actor_of(must(open(kKeeperActor, {.shine = 100}))).parts[0].model->textures.back().image,
            stand_in_sphere_map());
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Opening, ListsTheValidChoicesAfterAnUnknownOne) {
  const auto expect_refusal = [](const auto& result, const Code& code, const char* choices) {
    ASSERT_EQ(code_of(result), code.id);
    EXPECT_THAT(result.error().message, HasSubstr(choices));
  };
  expect_refusal(open(kKeeperActor, {.shape = 7}), kUnknownShape, "0, 1");
  expect_refusal(open(kKeeperActor, {.hair = 7}), kUnknownHair, "0, 1, 2");
  expect_refusal(open(kKeeperModel, {.shape = 1}), kUnknownShape, "nor any other");
  expect_refusal(open(kKeeperModel, {.model = "other"}), kUnknownModel, "it has ");
  expect_refusal(opener.motion(must(open(kKeeperActor)), "fly", warnings), kUnknownMotion, "wait, walk");
  expect_refusal(opener.motion(must(open(kKeeperModel)), "fly.msa", warnings), kUnknownMotion, "wait, walk");
  expect_refusal(open(kKeeperActor, {.weapon = "spoon.gr2"}), kFileNotFound, "");
}

TEST_F(Opening, GoesOnWithoutAMissingCostumeHairTextureOrLevel) {
  edit(kKeeperActor, "\"keeper.gr2\"", "\"unshipped.gr2\"");
  std::filesystem::remove(at(keeper("hair/ponytail.gr2")));
  std::filesystem::remove(at(sample::kKeeperFaceTexture));
  const Opened opened = must(open(kKeeperActor, {.shape = 1, .lod = 3}));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kMissingCostume.id, kMissingLod.id, kMissingTexture.id, kMissingHair.id));
  EXPECT_THAT(warnings[2].message, HasSubstr("looked for " + std::string(sample::kKeeperFaceTexture)));
  ASSERT_EQ(actor_of(opened).parts.size(), 1U);
  EXPECT_THAT(textures_of(actor_of(opened).parts[0]), Contains("white"));
  EXPECT_FALSE(opened.wardrobe.shapes[1].present);

  std::filesystem::remove(at(kKeeperModel));
  EXPECT_EQ(code_of(open(kKeeperActor)), kMissingModel.id);
}

TEST_F(Opening, StaysAtRestWhereAClipsAnimationIsMissing) {
  std::filesystem::remove(at(sample::kKeeperWalk));
  const Opened opened = must(open(kKeeperActor));
  const auto motion = must(opener.motion(opened, "walk", warnings));
  EXPECT_TRUE(pose_actor(actor_of(opened), motion.get(), 0.5f) == pose_actor(actor_of(opened), nullptr, 0));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kMissingClip.id));
  EXPECT_EQ(code_of(open(keeper("walk.msa"))), kMissingClip.id);
}

TEST_F(Opening, TakesClipsFromTheFoldersWhereThereIsNoList) {
  std::filesystem::remove(at(keeper("motlist.txt")));
  test::write_text(at(keeper("Fork/Run.MSA")), test::read_text(at(keeper("walk.msa"))));
  EXPECT_THAT(must(open(kKeeperActor)).clips, Contains(ClipEntry{"fork/run", keeper("fork/run.msa")}));
}

TEST_F(Opening, FindsTheModelOfAClip) {
  for (const char* name : {"walk.msa", "walk.gr2"}) {
    const Opened opened = must(open(keeper(name)));
    EXPECT_TRUE(opened.is_clip());
    EXPECT_EQ(actor_of(opened).parts.size(), 2U);
    EXPECT_EQ(must(opener.clip(opened, opened.default_clip, warnings)).package, sample::kKeeperWalk);
  }
  std::filesystem::remove(at(kKeeperActor));
  EXPECT_EQ(actor_of(must(open(sample::kKeeperWalk))).parts[0].package, kKeeperModel);
  std::filesystem::remove(at(kKeeperModel));
  EXPECT_EQ(code_of(open(sample::kKeeperWalk)), kNothingToShow.id);
}

TEST_F(Opening, WarnsOfAClipThatDoesNotFit) {
  must(opener.motion(must(open(kKeeperWeapon)), to_text(at(sample::kKeeperWalk)), warnings));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kClipMisfit.id));
}

TEST_F(Opening, OpensALoneFolderWithItsTexturesBesideIt) {
  test::copy_tree(at(folder_of(kKeeperModel)), outside("downloads/keeper"));
  const Opened opened = must(opener.open(outside("downloads/keeper/keeper.gr2"), {}, {}, warnings));
  EXPECT_THAT(textures_of(actor_of(opened).parts[0]), IsSupersetOf({"keeper.dds", "keeper_face.dds"}));
  must(opener.motion(opened, "walk", warnings));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Opening, OpensTexturesAndTellsOtherFilesByContent) {
  std::filesystem::copy(at(kKeeperModel), at(keeper("model.bak")));
  EXPECT_TRUE(std::holds_alternative<SharedTexture>(must(open(kKeeperTexture)).content));
  EXPECT_EQ(actor_of(must(open(keeper("model.bak")))).parts.at(0).package, keeper("model.bak"));
  EXPECT_EQ(code_of(open(keeper("motlist.txt"))), kUnknownInput.id);
}

TEST_F(Opening, AFolderLeavesOutClipsAndLevelsOfDetail) {
  const client::Input folder = must(opener.locator().locate(at(folder_of(kKeeperModel)), warnings));
  std::vector<std::string> names;
  for (const client::Input& input : must(list_inputs(opener, folder, warnings))) {
    names.push_back(input.name);
    must(opener.open(input, {}, {}, warnings));
  }
  EXPECT_THAT(names, ElementsAre("hair/beard.gr2", "hair/ponytail.gr2", "keeper.gr2", "keeper.msm"));
}

// The working folder is the whole process's.
class InFolder {
 public:
  explicit InFolder(const Path& folder) { std::filesystem::current_path(folder); }
  ~InFolder() { std::filesystem::current_path(before_); }

 private:
  Path before_ = std::filesystem::current_path();
};

TEST_F(Opening, ABareNameMeansTheClientsFileBeforeOneInTheWorkingFolder) {
  for (const char* stray : {"here/pitchfork", "here/WALK"}) test::write_text(outside(stray), "notes");
  std::filesystem::copy(at(kKeeperWeapon), outside("here/spade"));
  std::filesystem::copy(at(sample::kKeeperWalk), outside("here/stroll"));
  const InFolder here(outside("here"));

  const Opened opened = must(open(kKeeperActor, {.weapon = "pitchfork"}));
  EXPECT_EQ(actor_of(opened).parts.back().package, kKeeperWeapon);
  EXPECT_EQ(must(opener.clip(opened, "WALK", warnings)).package, sample::kKeeperWalk);
  EXPECT_EQ(actor_of(must(open(kKeeperActor, {.weapon = "spade"}))).parts.back().package, "spade");
  EXPECT_EQ(must(opener.clip(opened, "stroll", warnings)).package, "stroll");
  EXPECT_NE(code_of(open(kKeeperActor, {.weapon = "./pitchfork"})), "ok");
}

TEST_F(Opening, NotesTheFilesOfAWeaponThatIsNamedByItsPlaceOnTheDisk) {
  test::copy_tree(at(folder_of(kKeeperWeapon)), outside("mod"));
  const Opened opened = must(open(kKeeperActor, {.weapon = to_text(outside("mod/pitchfork.gr2"))}));
  EXPECT_THAT(source_paths(opened), IsSupersetOf({outside("mod/pitchfork.gr2"), outside("mod/pitchfork.tga")}));
}

TEST_F(Opening, ShowsAClipOnTheActorOfItsOwnFolderBeforeAModelThatIsOnlyNamedSo) {
  const auto copy = [&](std::string_view from, std::string_view to) {
    test::write_bytes(outside(to), test::read_bytes(at(from)));
  };
  for (const char* model : {"mod/cat/cat.gr2", "mod/cat/boss/big.gr2", "mod/fox/fox.gr2", "mod/fox/big.gr2"})
    copy(kKeeperModel, model);
  test::write_text(outside("mod/granary.toml"), "");
  for (const std::string folder : {"cat/boss", "fox"}) {
    copy(sample::kKeeperWalk, "mod/" + folder + "/run.gr2");
    test::write_text(outside("mod/" + folder + "/" + std::string(file_name_of(folder)) + ".msm"),
                     "BaseModelFileName big.gr2\n");
    const Opened opened = must(opener.open(outside("mod/" + folder + "/run.gr2"), {}, {}, warnings));
    EXPECT_EQ(actor_of(opened).parts[0].package, folder + "/big.gr2");
  }
}

TEST_F(Opening, NotesWhatItReadAndWhatItSought) {
  std::filesystem::remove(at(sample::kKeeperFaceTexture));
  const Opened opened = must(open(kKeeperActor));
  must(opener.motion(opened, "walk", warnings));
  EXPECT_THAT(opened.sources->names_read(), IsSupersetOf({kKeeperActor, kKeeperTexture, sample::kKeeperWalk}));
  EXPECT_THAT(opened.sources->names_read(), Not(Contains(sample::kKeeperFaceTexture)));
  EXPECT_THAT(opened.sources->names_asked(), Contains(sample::kKeeperFaceTexture));
  EXPECT_THAT(source_paths(opened), Contains(at(kKeeperModel)));
}

TEST(CorpusActors, AllOpenWithTheirTexturesAndClips) {
  REQUIRE_CORPUS();
  Opener opener;
  size_t count = 0;
  for (const Path& script : test::files_below(test::corpus("metin2"), ".msm")) {
    Diagnostics warnings;
    const Result<Opened> opened = opener.open(script, {}, {}, warnings);
    if (code_of(opened) == kNothingToShow.id) continue;
    ++count;
    ASSERT_EQ(code_of(opened), "ok") << script;
    EXPECT_THAT(opened->clips, Not(IsEmpty())) << script;
    EXPECT_THAT(codes_of(warnings), Not(Contains(kSkinUnmatched.id))) << script;
    EXPECT_NE(textures_of(actor_of(*opened).parts[0]).at(0), "white") << script;
  }
  EXPECT_EQ(count, 36U);
}

// The game's own tools wrote these rows while they played the clips.
TEST(CorpusActors, StrikeWhereTheirScriptsRecordedIt) {
  REQUIRE_CORPUS();
  Opener opener;
  Diagnostics warnings;
  float worst = 0;
  for (const std::string folder :
       {"warrior/onehand_sword", "warrior/twohand_sword", "sura/onehand_sword", "shaman/fan"}) {
    for (const char* name : {"/combo_05.msa", "/combo_06.msa"}) {
      SCOPED_TRACE(folder + name);
      const Path path = test::corpus("metin2/ymir work/pc/" + folder + name);
      const Opened opened = must(opener.open(path, {}, {.decode_textures = false}, warnings));
      const LoadedClip source = must(opener.clip(opened, opened.default_clip, warnings));
      const SplineMotion motion(source.clip);
      size_t rows = 0;
      for (const metin2::HitWindow& hit : source.script->hits) {
        const int32_t bone = find_bone(actor_of(opened).parts[0].model->skeleton, hit.bone);
        ASSERT_NE(bone, kNoBone);
        for (const metin2::HitSample& row : hit.samples) {
          worst = std::max(worst,
                           glm::distance(vec3(pose_actor(actor_of(opened), &motion, row.time)[0][bone][3]), row.bone));
          ++rows;
        }
      }
      EXPECT_GT(rows, 5U);
      ASSERT_LT(worst, 0.2f);
    }
  }
  RecordProperty("worst_centimetres", std::to_string(worst));
}

}  // namespace
}  // namespace granary::tasks
