#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "formats/granny/codes.hpp"
#include "scenes.hpp"

namespace granary::granny::build {
namespace {

using testing::ElementsAre;

using Maps = std::vector<std::pair<std::string, Thing>>;

// Every material has the same members, as the elements of one list must.
Thing material(const Maps& maps, std::vector<Thing> texture = {}, int two_sided = 0) {
  const Thing made =
      thing({text("Name", "paint"), holding("Texture", Kind::Reference, std::move(texture)),
             holding("ExtendedData", Kind::Variant, {thing({integer("Two-sided", two_sided)})}), array("Maps", {})});
  for (const auto& [usage, map] : maps)
    made->back().things.push_back(thing({text("Usage", usage), reference("Map", map)}));
  return made;
}

Thing external(const char* path) { return material({}, {thing({text("FromFileName", path)})}); }

Thing scene_with(const std::vector<Thing>& materials, const std::vector<Field>& vertex_members = {}) {
  Field bindings = array("MaterialBindings", {});
  for (const Thing& each : materials) bindings.things.push_back(thing({reference("Material", each)}));
  return scene_of_mesh(triangle_mesh(vertex_members, {bindings}));
}

Model model_of(const Thing& scene, Diagnostics& warnings, Rules rules = Rules::Guess) {
  return make_models(read(scene), rules, warnings).at(0);
}

Model model_of(const Thing& scene, Rules rules = Rules::Guess) {
  Diagnostics warnings;
  return model_of(scene, warnings, rules);
}

Thing embedded(int encoding, int sub_format, int size, int stride, const std::vector<double>& bytes) {
  const Thing layout = thing({integer("BytesPerPixel", 2), numbers("ShiftForComponent", Kind::Int32, {11, 5, 0, 0}),
                              numbers("BitsForComponent", Kind::Int32, {5, 6, 5, 0})});
  const Thing level = thing({integer("Stride", stride), number_array("PixelBytes", Kind::UInt8, bytes)});
  return scene_with({material({}, {thing({text("FromFileName", "inside.tga"), integer("Width", size),
                                          integer("Height", size), integer("Encoding", encoding),
                                          integer("SubFormat", sub_format), holding("Layout", Kind::Inline, {layout}),
                                          array("Images", {thing({array("MIPLevels", {level})})})})})});
}

TEST(GrannyModels, KeepOnlyTheColourTexturesThatTrianglesUse) {
  const Thing used = material(
      {{"Bump", external("bump.dds")}, {"Diffuse Color", external("skin.dds")}, {"Opacity", external("mask.dds")}}, {},
      1);
  const Thing scene = scene_with({used, material({{"Diffuse Color", external("spare.dds")}})});
  const Model model = model_of(scene);
  ASSERT_EQ(model.textures.size(), 1U);
  EXPECT_EQ(model.textures[0].path, "skin.dds");
  ASSERT_EQ(model.materials.size(), 1U);
  EXPECT_TRUE(model.materials[0].has_opacity_map && model.materials[0].two_sided);
  expect_fixture("materials.gr2", file_of(scene));
}

TEST(GrannyModels, GiveAMeshWithNoMaterialAPlainOne) {
  const Model model = model_of(scene_of_mesh(triangle_mesh()));
  EXPECT_EQ(model.materials.at(model.meshes.at(0).groups.at(0).material).stages.at(0).texture, kNoTexture);
}

TEST(GrannyModels, SurviveMaterialsInACycle) {
  const Thing loop = material({});
  for (int i = 0; i < 8; ++i) loop->back().things.push_back(thing({text("Usage", "color"), reference("Map", loop)}));
  EXPECT_TRUE(model_of(scene_with({loop})).textures.empty());
  loop->clear();
}

TEST(GrannyModels, LightADungeonBlockByItsSecondLayer) {
  const Thing blend = material({{"Material 1", external("wall.dds")}, {"Material 2", external("light.dds")}});
  const Model model = model_of(scene_with({blend}, {reals("TextureCoordinates1", {0, 0})}));
  const std::vector<TextureStage>& stages = model.materials.at(0).stages;
  ASSERT_EQ(stages.size(), 2U);
  EXPECT_EQ(model.textures.at(stages[0].texture).path, "wall.dds");
  EXPECT_EQ(model.textures.at(stages[1].texture).path, "light.dds");
  EXPECT_EQ(stages[1].uv, UvSource::Uv1);
  EXPECT_EQ(model_of(scene_with({blend})).materials.at(0).stages.size(), 1U);
}

TEST(GrannyTextures, RawPixelsFollowTheirLayoutAndStride) {
  const Thing scene = embedded(1, 0, 2, 6, {0x00, 0xF8, 0xE0, 0x07, 9, 9, 0x1F, 0x00, 0x10, 0x84});
  EXPECT_THAT(model_of(scene).textures.at(0).image->levels.at(0).data,
              ElementsAre(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 132, 130, 132, 255));
  expect_fixture("raw_texture.gr2", file_of(scene));
}

TEST(GrannyTextures, BlocksPassThrough) {
  const std::array formats{PixelFormat::Bc1, PixelFormat::Bc1, PixelFormat::Bc2, PixelFormat::Bc3};
  for (int i = 0; i < 4; ++i) {
    const Model model = model_of(embedded(2, i, 4, 0, std::vector<double>(16, 5)));
    EXPECT_EQ(model.textures.at(0).image->levels.at(0), (Image{formats[i], 4, 4, Bytes(i < 2 ? 8 : 16, 5)}));
  }
}

TEST(GrannyTextures, BinkAndShortImagesFallBackToThePathWithAWarning) {
  for (const Thing& scene :
       {embedded(3, 0, 4, 0, {1, 2}), embedded(2, 0, 16384, 0, {1, 2}), embedded(1, 0, 2, 4, {1, 2})}) {
    Diagnostics warnings;
    const TextureSlot slot = model_of(scene, warnings).textures.at(0);
    EXPECT_EQ(slot.path, "inside.tga");
    EXPECT_EQ(slot.image, nullptr);
    EXPECT_THAT(test::codes_of(warnings), ElementsAre(kEmbeddedTexture.id));
  }
}

TEST(GrannyTextures, ASinglePixelStandsForAnExternalFile) {
  EXPECT_EQ(model_of(embedded(1, 0, 1, 2, {1, 2})).textures.at(0).image, nullptr);
}

TEST(GrannyModels, TakeTheArtToolAtItsWordUnlessTheyAreMetin2s) {
  const auto scene = [](const char* texture, const std::vector<double>& up) {
    const Thing root = scene_with({external(texture)});
    root->push_back(reference(
        "ArtToolInfo", thing({reals("UnitsPerMeter", {2}), reals("Origin", {0, 4, 0}), reals("RightVector", {-1, 0, 0}),
                              reals("UpVector", up), reals("BackVector", {0, 0, 1})})));
    return root;
  };
  const Model foreign = model_of(scene("a.dds", {0, 1, 0}));
  EXPECT_FALSE(foreign.is_metin2);
  EXPECT_EQ(transform_point(foreign.basis, {2, 6, 8}), vec3(-1, 1, 4));
  EXPECT_EQ(model_of(scene("a.dds", {0, 1, 0}), Rules::Metin2).basis, kMetin2Basis);
  EXPECT_EQ(model_of(scene("D:\\YMIR Work\\a.dds", {0, 1, 0})).basis, kMetin2Basis);
  EXPECT_EQ(mat3(model_of(scene("a.dds", {0, 0, 0})).basis) * vec3(0, 0, 2), vec3(0, 1, 0));
}

}  // namespace
}  // namespace granary::granny::build
