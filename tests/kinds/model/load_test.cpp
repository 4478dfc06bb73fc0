#include "kinds/model/load.hpp"

#include <gmock/gmock.h>

#include "formats/granny/writer.hpp"
#include "kinds/model/codes.hpp"
#include "kinds/model/remaps.hpp"
#include "sample/sample.hpp"
#include "support/checks.hpp"

namespace granary::kinds {
namespace {

using sample::kKeeperModel;
using sample::kKeeperTexture;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Skins, MatchByWholePathBeforeFileName) {
  const std::vector<std::string> slots{"D:\\a\\x.dds", "d:/b/x.dds", "d:/b/Y.dds", "d:/b/face.dds"};
  const std::vector<Remap> skins{{"d:/b/X.dds"}, {"d:/elsewhere/y.dds"}, {"d:/b/z.dds"}};
  EXPECT_THAT(match_remaps(slots, skins), ElementsAre(nullptr, skins.data(), &skins[1], nullptr));
  EXPECT_THAT(codes_of(unmatched_remaps("m.gr2", slots, skins)), ElementsAre(kSkinUnmatched.id));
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
  std::vector<Model> models =
      must(load_models(source_library(files), kKeeperModel, {.decode_textures = false}, warnings));
  EXPECT_TRUE(!models[0].textures[0].package.empty() && !models[0].textures[0].image);
  models[0].textures.clear();
  for (Material& material : models[0].materials) material.stages[0].texture = kNoTexture;
  files.put(kKeeperModel, must(granny::write_granny(models, {}, "")));
  models = must(load_models(source_library(files), kKeeperModel, {}, warnings));
  ASSERT_EQ(models[0].textures.size(), 1U);
  EXPECT_EQ(models[0].textures[0].package, kKeeperTexture);
  EXPECT_EQ(models[0].materials.back().stages[0].texture, 0);
  EXPECT_THAT(warnings, IsEmpty());
}

}  // namespace
}  // namespace granary::kinds
