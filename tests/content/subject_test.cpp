#include "content/subject.hpp"

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/codes.hpp"
#include "content/codes.hpp"
#include "content/resolver.hpp"
#include "content/shine.hpp"
#include "formats/granny/writer.hpp"
#include "formats/image/image.hpp"
#include "support/sample_client.hpp"

namespace granary::content {
namespace {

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

std::vector<std::string> textures_of(const Part& part) {
  std::vector<std::string> packages;
  for (const TextureSlot& slot : part.model->textures) packages.push_back(slot.image ? slot.package : "white");
  return packages;
}

TEST(Resolver, TriesTheVirtualPathThenTheModelsFolderThenOtherExtensions) {
  MemorySource files;
  const auto find = [&](std::string_view path) { return resolve_texture(files, path, "ymir work/b/m.gr2"); };
  constexpr std::string_view kPath = "D:\\Ymir Work\\A\\X.DDS";
  EXPECT_THAT(find(kPath).searched, ElementsAre("ymir work/a/x.dds", "ymir work/b/x.dds"));
  for (const auto& [name, how] : {std::pair("ymir work/b/x.bmp", Found::OtherExtension),
                                  {"ymir work/a/x.tga", Found::OtherExtension},
                                  {"ymir work/b/x.dds", Found::BesideReferrer},
                                  {"ymir work/a/x.dds", Found::AsNamed}}) {
    files.put(name, "");
    EXPECT_EQ(find(kPath).package, name);
    EXPECT_EQ(find(kPath).how, how);
  }
  EXPECT_EQ(find("X.dds").how, Found::AsNamed);
  EXPECT_EQ(find("..\\a\\x.dds").package, "ymir work/a/x.dds");
  EXPECT_THAT(find("../../../y.dds").searched, ElementsAre("ymir work/b/y.dds"));
}

TEST(Skins, MatchByWholePathBeforeFileName) {
  const std::vector<std::string> slots{"D:\\a\\x.dds", "d:/b/x.dds", "d:/b/Y.dds", "d:/b/face.dds"};
  const std::vector<metin2::SkinRemap> skins{{{"d:/b/X.dds"}}, {{"d:/elsewhere/y.dds"}}, {{"d:/b/z.dds"}}};
  EXPECT_THAT(match_skins(slots, skins), ElementsAre(nullptr, skins.data(), &skins[1], nullptr));
  EXPECT_THAT(codes_of(unmatched_skins("m.gr2", slots, skins)), ElementsAre(kSkinUnmatched.id));
}

TEST(MaterialRules, TakeAlphaAsCoverageOnlyWhereTheRuleSays) {
  Image holes{.width = 2, .height = 1, .data = {9, 9, 9, 0, 9, 9, 9, 255}};
  Model model{.materials = {{.stages = {{.texture = 0}}}, {.has_opacity_map = true}},
              .textures = {{.image = std::make_shared<const Texture>(Texture{{holes}})}}};
  const auto modes = [&](ModelRole role, AlphaRule rule) {
    apply_material_rules(model, role, rule);
    return std::vector{model.materials[0].alpha, model.materials[1].alpha};
  };
  EXPECT_THAT(modes(ModelRole::Building, AlphaRule::Default), ElementsAre(AlphaMode::Opaque, AlphaMode::Blend));
  EXPECT_FALSE(model.materials[0].two_sided);
  EXPECT_THAT(modes(ModelRole::Character, AlphaRule::Default), ElementsAre(AlphaMode::Opaque, AlphaMode::Mask));
  EXPECT_TRUE(model.materials[0].two_sided);
  EXPECT_THAT(modes(ModelRole::Character, AlphaRule::Histogram), ElementsAre(AlphaMode::Mask, AlphaMode::Opaque));
  model.is_metin2 = false;
  EXPECT_THAT(modes(ModelRole::Character, AlphaRule::Default), ElementsAre(AlphaMode::Mask, AlphaMode::Opaque));

  EXPECT_EQ(role_of("ymir work/monster2/a/a.gr2", model), ModelRole::Character);
  EXPECT_EQ(role_of("a.gr2", model), ModelRole::Building);
  model.textures[0].path = "D:\\Ymir Work\\item\\weapon\\a.dds";
  EXPECT_EQ(role_of("a.gr2", model), ModelRole::Character);
  EXPECT_EQ(role_of("ymir work/zone/a.gr2", model), ModelRole::Building);
}

TEST(Models, ThatNameNoTextureGetTheOneNamedAfterThem) {
  MemorySource files = sample::source();
  Diagnostics warnings;
  std::vector<Model> models = must(load_models(files, kKeeperModel, {.decode_textures = false}, warnings));
  EXPECT_TRUE(!models[0].textures[0].package.empty() && !models[0].textures[0].image);
  models[0].textures.clear();
  for (Material& material : models[0].materials) material.stages[0].texture = kNoTexture;
  files.put(kKeeperModel, granny::write_granny(models, {}, ""));
  models = must(load_models(files, kKeeperModel, {}, warnings));
  ASSERT_EQ(models[0].textures.size(), 1U);
  EXPECT_EQ(models[0].textures[0].package, kKeeperTexture);
  EXPECT_EQ(models[0].materials.back().stages[0].texture, 0);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST(TextureCache, SharesUntilAFileChangesOrTheBudgetIsSpent) {
  MemorySource files;
  const auto paint = [&](std::string_view name, uint8_t value) {
    files.put(name, image::write_tga({.width = 64, .height = 64, .data = Bytes(64 * 64 * 4, value)}));
  };
  for (const char* name : {"a.tga", "b.tga", "c.tga"}) paint(name, 1);
  TextureCache cache(40'000);
  Diagnostics warnings;
  const auto load = [&](std::string_view name) { return must(cache.load(files, name, warnings)); };
  const SharedTexture a = load("a.tga");
  const SharedTexture b = load("b.tga");
  EXPECT_EQ(load("a.tga"), a);
  load("c.tga");
  EXPECT_EQ(load("a.tga"), a);
  EXPECT_NE(load("b.tga"), b);
  paint("a.tga", 2);
  EXPECT_EQ(load("a.tga")->levels[0].data[0], 2);
}

TEST(Weapons, GoInTheHandsThatTheirKindWants) {
  const Skeleton two{.bones = {{"root"}, {"equip_left"}, {"equip_right"}}};
  const Skeleton one{.bones = {{"equip_right_hand"}}};
  Diagnostics warnings;
  EXPECT_THAT(weapon_bones(two, "w/00010.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_right"));
  EXPECT_THAT(weapon_bones(two, "w/01000.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_right", "equip_left"));
  EXPECT_THAT(weapon_bones(two, "w/02000.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_left"));
  EXPECT_THAT(weapon_bones(two, "w/00010.gr2", Hands::Left, warnings), ElementsAre("equip_left"));
  EXPECT_THAT(weapon_bones(one, "w/long_bow.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_right_hand"));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(weapon_bones({}, "w/00010.gr2", Hands::ByWeapon, warnings), IsEmpty());
  EXPECT_THAT(codes_of(warnings), ElementsAre(kNoHand.id));
}

TEST(Clips, AreFoundByNameOrByAnUnambiguousStem) {
  const std::vector<ClipEntry> clips{{"general/wait", "p/general/wait.msa"},
                                     {"bow/wait", "p/bow/wait.msa"},
                                     {"bow/attack", "p/bow/attack.msa"},
                                     {"fan/attack", "p/fan/attack.msa"},
                                     {"normal_attack1", "p/20.msa"}};
  EXPECT_EQ(must(find_clip(clips, "BOW\\Wait")), clips[1]);
  EXPECT_EQ(must(find_clip(clips, "wait")), clips[0]);
  EXPECT_EQ(must(find_clip(clips, "20")), clips[4]);
  EXPECT_THAT(find_clip(clips, "attack").error().message, HasSubstr("any of bow/attack, fan/attack"));
  EXPECT_THAT(find_clip(clips, "bow/atack").error().message, HasSubstr("did you mean bow/attack"));
}

class Subjects : public test::SampleClient {
 protected:
  Result<Subject> open(std::string_view package, const ActorOptions& options = {}) {
    return open_subject(workspace, at(package), options, warnings);
  }

  Workspace workspace;
  Diagnostics warnings;
};

TEST_F(Subjects, WearShapeZeroAndHairZeroByDefault) {
  const Subject subject = must(open(kKeeperActor));
  EXPECT_EQ(subject.kind, SubjectKind::Actor);
  ASSERT_EQ(subject.actor.parts.size(), 2U);
  EXPECT_EQ(subject.actor.parts[1].attachment, Attachment::ByName);
  EXPECT_EQ(std::pair(subject.shape, subject.hair), std::pair(std::optional(0), std::optional(0)));
  EXPECT_EQ(std::pair(subject.shapes.size(), subject.hairs.size()), std::pair(size_t{2}, size_t{3}));
  EXPECT_EQ(subject.lod_count, 2);
  EXPECT_THAT(subject.clips, Contains(ClipEntry{"walk", keeper("walk.msa")}));
  EXPECT_EQ(must(subject.motion("", warnings)), nullptr);
  EXPECT_GT(must(subject.motion("WALK", warnings))->duration(), 0);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Subjects, SwapOnlyTheSkinsThatTheirShapeNamesAndShineThere) {
  const Subject subject =
      must(open(kKeeperActor, {.shape = 1, .hair = 1, .weapon = "pitchfork", .shine = 50, .lod = 1}));
  ASSERT_EQ(subject.actor.parts.size(), 3U);
  const Part& body = subject.actor.parts[0];
  EXPECT_EQ(body.package, keeper("keeper_lod_01.gr2"));
  EXPECT_THAT(textures_of(body), IsSupersetOf({keeper("keeper_feast.dds"), keeper("keeper_face.dds")}));
  for (const Material& material : body.model->materials) {
    const bool is_armour = body.model->textures[material.stages[0].texture].package == keeper("keeper_feast.dds");
    ASSERT_EQ(material.stages.size(), is_armour ? 2U : 1U);
    EXPECT_EQ(material.factor.a, is_armour ? 0.5f : 1);
  }
  EXPECT_THAT(textures_of(subject.actor.parts[1]), ElementsAre(keeper("hair/hair_feast.dds")));
  EXPECT_THAT(textures_of(subject.actor.parts[2]), Contains(kWeaponSphereMap));
  EXPECT_EQ(subject.actor.parts[2].attachment, Attachment::ToBone);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Subjects, ShineWithAStandInWhereTheClientHasNoSphereMap) {
  std::filesystem::remove(at(kArmourSphereMap));
  EXPECT_EQ(must(open(kKeeperActor, {.shine = 100})).actor.parts[0].model->textures.back().image,
            stand_in_sphere_map());
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Subjects, ListTheValidChoicesAfterAnUnknownOne) {
  const auto expect_refusal = [](const auto& result, const Code& code, const char* choices) {
    ASSERT_EQ(code_of(result), code.id);
    EXPECT_THAT(result.error().message, HasSubstr(choices));
  };
  expect_refusal(open(kKeeperActor, {.shape = 7}), kUnknownShape, "0, 1");
  expect_refusal(open(kKeeperActor, {.hair = 7}), kUnknownHair, "0, 1, 2");
  expect_refusal(open(kKeeperModel, {.shape = 1}), kUnknownShape, "nor any other");
  expect_refusal(open(kKeeperModel, {.model = "other"}), kUnknownModel, "it has ");
  expect_refusal(must(open(kKeeperActor)).motion("fly", warnings), kUnknownMotion, "wait, walk");
  expect_refusal(must(open(kKeeperModel)).motion("fly.msa", warnings), kUnknownMotion, "wait, walk");
  expect_refusal(open(kKeeperActor, {.weapon = "spoon.gr2"}), kFileNotFound, "");
}

TEST_F(Subjects, GoOnWithoutAMissingCostumeHairTextureOrLevel) {
  edit(kKeeperActor, "\"keeper.gr2\"", "\"unshipped.gr2\"");
  std::filesystem::remove(at(keeper("hair/ponytail.gr2")));
  std::filesystem::remove(at(sample::kKeeperFaceTexture));
  const Subject subject = must(open(kKeeperActor, {.shape = 1, .lod = 3}));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kMissingCostume.id, kMissingLod.id, kMissingTexture.id, kMissingHair.id));
  EXPECT_THAT(warnings[2].message, HasSubstr("looked for " + std::string(sample::kKeeperFaceTexture)));
  ASSERT_EQ(subject.actor.parts.size(), 1U);
  EXPECT_THAT(textures_of(subject.actor.parts[0]), Contains("white"));
  EXPECT_FALSE(subject.shapes[1].present);

  std::filesystem::remove(at(kKeeperModel));
  EXPECT_EQ(code_of(open(kKeeperActor)), kMissingModel.id);
}

TEST_F(Subjects, StayAtRestWhereAClipsAnimationIsMissing) {
  std::filesystem::remove(at(sample::kKeeperWalk));
  const Subject subject = must(open(kKeeperActor));
  const auto motion = must(subject.motion("walk", warnings));
  EXPECT_TRUE(pose_actor(subject.actor, motion.get(), 0.5f) == pose_actor(subject.actor, nullptr, 0));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kMissingClip.id));
  EXPECT_EQ(code_of(open(keeper("walk.msa"))), kMissingClip.id);
}

TEST_F(Subjects, TakeClipsFromTheFoldersWhereThereIsNoList) {
  std::filesystem::remove(at(keeper("motlist.txt")));
  test::write_text(at(keeper("Fork/Run.MSA")), test::read_text(at(keeper("walk.msa"))));
  EXPECT_THAT(must(open(kKeeperActor)).clips, Contains(ClipEntry{"fork/run", keeper("fork/run.msa")}));
}

TEST_F(Subjects, FindTheModelOfAClip) {
  for (const char* name : {"walk.msa", "walk.gr2"}) {
    const Subject subject = must(open(keeper(name)));
    EXPECT_EQ(subject.kind, SubjectKind::Motion);
    EXPECT_EQ(subject.actor.parts.size(), 2U);
    EXPECT_EQ(must(subject.load_source_clip(subject.default_clip, warnings)).package, sample::kKeeperWalk);
  }
  std::filesystem::remove(at(kKeeperActor));
  EXPECT_EQ(must(open(sample::kKeeperWalk)).actor.parts[0].package, kKeeperModel);
  std::filesystem::remove(at(kKeeperModel));
  EXPECT_EQ(code_of(open(sample::kKeeperWalk)), kNothingToShow.id);
}

TEST_F(Subjects, WarnOfAClipThatDoesNotFit) {
  must(must(open(kKeeperWeapon)).motion(to_text(at(sample::kKeeperWalk)), warnings));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kClipMisfit.id));
}

TEST_F(Subjects, OpenALoneFolderWithItsTexturesBesideIt) {
  test::copy_tree(at(folder_of(kKeeperModel)), outside("downloads/keeper"));
  const Subject subject = must(open_subject(workspace, outside("downloads/keeper/keeper.gr2"), {}, warnings));
  EXPECT_THAT(textures_of(subject.actor.parts[0]), IsSupersetOf({"keeper.dds", "keeper_face.dds"}));
  must(subject.motion("walk", warnings));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Subjects, OpenTexturesAndTellOtherFilesByContent) {
  std::filesystem::copy(at(kKeeperModel), at(keeper("model.bak")));
  EXPECT_EQ(must(open(kKeeperTexture)).kind, SubjectKind::Texture);
  EXPECT_EQ(must(open(keeper("model.bak"))).kind, SubjectKind::Model);
  EXPECT_EQ(code_of(open(keeper("motlist.txt"))), kUnknownInput.id);
}

TEST_F(Subjects, OfAFolderLeaveOutClipsAndLevelsOfDetail) {
  std::vector<std::string> names;
  for (const BatchInput& input : must(list_inputs(workspace, at(folder_of(kKeeperModel)), warnings))) {
    names.push_back(input.name);
    must(open_subject(workspace, input.path, {}, warnings));
  }
  EXPECT_THAT(names, ElementsAre("hair/beard.gr2", "hair/ponytail.gr2", "keeper.gr2", "keeper.msm"));
}

TEST(CorpusActors, AllOpenWithTheirTexturesAndClips) {
  REQUIRE_CORPUS();
  Workspace workspace;
  size_t opened = 0;
  for (const Path& script : test::files_below(test::corpus("metin2"), ".msm")) {
    Diagnostics warnings;
    const Result<Subject> subject = open_subject(workspace, script, {}, warnings);
    if (code_of(subject) == kNothingToShow.id) continue;
    ++opened;
    ASSERT_EQ(code_of(subject), "ok") << script;
    EXPECT_THAT(subject->clips, Not(IsEmpty())) << script;
    EXPECT_THAT(codes_of(warnings), Not(Contains(kSkinUnmatched.id))) << script;
    EXPECT_NE(textures_of(subject->actor.parts[0]).at(0), "white") << script;
  }
  EXPECT_EQ(opened, 36U);
}

// The game's own tools wrote these rows while they played the clips.
TEST(CorpusActors, StrikeWhereTheirScriptsRecordedIt) {
  REQUIRE_CORPUS();
  Workspace workspace;
  Diagnostics warnings;
  float worst = 0;
  for (const std::string folder :
       {"warrior/onehand_sword", "warrior/twohand_sword", "sura/onehand_sword", "shaman/fan"}) {
    for (const char* name : {"/combo_05.msa", "/combo_06.msa"}) {
      SCOPED_TRACE(folder + name);
      const Path path = test::corpus("metin2/ymir work/pc/" + folder + name);
      const Subject subject = must(open_subject(workspace, path, {.decode_textures = false}, warnings));
      const SourceClip source = must(subject.load_source_clip(subject.default_clip, warnings));
      const SplineMotion motion(source.clip);
      size_t rows = 0;
      for (const metin2::HitWindow& hit : source.script->hits) {
        const int32_t bone = find_bone(subject.actor.parts[0].model->skeleton, hit.bone);
        ASSERT_NE(bone, kNoBone);
        for (const metin2::HitSample& row : hit.samples) {
          worst =
              std::max(worst, glm::distance(vec3(pose_actor(subject.actor, &motion, row.time)[0][bone][3]), row.bone));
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
}  // namespace granary::content
