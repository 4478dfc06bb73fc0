#include <gmock/gmock.h>

#include "formats/metin2/codes.hpp"
#include "formats/metin2/collision.hpp"
#include "formats/metin2/map_codes.hpp"
#include "formats/metin2/map_grids.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::metin2 {
namespace {

using test::code_of;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MapFiles : public testing::Test {
 protected:
  template <class T>
  void expect_every_cut_fails(Result<T> (&read)(ByteView, Diagnostics&), const Bytes& whole, const Code& code) {
    EXPECT_EQ(code_of(read(whole, warnings)), "ok");
    for (size_t size = 0; size < whole.size(); size += size < 200 || size + 600 > whole.size() ? 1 : 499) {
      ASSERT_EQ(code_of(read(to_bytes(ByteView(whole).first(size)), warnings)), code.id) << size;
    }
  }

  std::vector<AreaObject> objects(std::string_view text) { return must(read_area_objects(as_bytes(text), warnings)); }

  Diagnostics warnings;
};

Water pond(std::vector<int32_t> levels) {
  Water water{Bytes(size_t{kSectorCells} * kSectorCells, kDry), std::move(levels)};
  water.cells[200] = 0;
  return water;
}

const CollisionFile kCollision{.shapes = {{ShapeKind::Plane, "wall", {1, 2, 3}, {40, 50, 0}, {0, 1, 0, 0}},
                                          {ShapeKind::Sphere, "ball", {}, {9, 0, 0}}},
                               .floors = {{"deck", {{0, 0, 1}, {5, 0, 1}, {0, 5, 2}}}}};

TEST_F(MapFiles, ThatAreCutShortFail) {
  expect_every_cut_fails(read_heights, Bytes(34322), kBadGrid);
  expect_every_cut_fails(read_tiles, Bytes(66564), kBadGrid);
  expect_every_cut_fails(read_shadows, Bytes(131072), kBadGrid);
  expect_every_cut_fails(read_attributes, write_attributes(Bytes(65536)), kBadGrid);
  expect_every_cut_fails(read_collision, write_collision(kCollision), kBadCollision);
  Bytes water = write_water(pond({7}));
  water.resize(water.size() - 2);
  expect_every_cut_fails(read_water, water, kBadGrid);
  EXPECT_THAT(read_heights(Bytes(100), warnings).error().message,
              HasSubstr("100 bytes, and 131 x 131 heights take 34322"));
}

TEST_F(MapFiles, GridsMayHaveSpareBytes) { EXPECT_EQ(must(read_tiles(Bytes(66567, 4), warnings)), Bytes(66564, 4)); }

TEST_F(MapFiles, GridsWithAnotherHeaderFail) {
  EXPECT_EQ(code_of(read_water(write_attributes(Bytes(65536)), warnings)), kBadGrid.id);
  Bytes narrow = write_attributes(Bytes(65536));
  narrow[3] = 0;
  EXPECT_THAT(read_attributes(narrow, warnings).error().message, HasSubstr("0 x 256"));
}

TEST_F(MapFiles, WaterLevelsHaveThirtyTwoBitsOrSixteen) {
  EXPECT_EQ(must(read_water(write_water(pond({-5, 70000})), warnings)), pond({-5, 70000}));
  Bytes old = write_water(pond({static_cast<int32_t>(0x9000'1234), 0}));
  old.resize(old.size() - 4);
  EXPECT_EQ(must(read_water(old, warnings)), pond({0x1234, 0x9000}));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(MapFiles, WaterWithNoSuchLevelIsDry) {
  Water water = pond({7});
  water.cells[5] = 1;
  EXPECT_EQ(must(read_water(write_water(water), warnings)), pond({7}));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kBadWaterLevel.id));
}

TEST_F(MapFiles, ShadowsHaveFiveBitsAChannelWithRedHighest) {
  Bytes file(131072);
  store<uint16_t>(file.data(), 0b1'11111'10000'00000);
  const Image image = must(read_shadows(file, warnings));
  EXPECT_THAT(ByteView(image.data).first(4), ElementsAre(255, 132, 0, 255));
  file[1] &= 0x7F;
  EXPECT_EQ(write_shadows(image), file);
}

TEST_F(MapFiles, CollisionComesBackAsWritten) {
  EXPECT_EQ(must(read_collision(write_collision(kCollision), warnings)), kCollision);
  CollisionFile broken = kCollision;
  broken.floors[0].corners[1].y = std::nanf("");
  EXPECT_EQ(code_of(read_collision(write_collision(broken), warnings)), kBadCollision.id);
}

TEST_F(MapFiles, SettingsAreReadInAnyCase) {
  const MapSetting setting = must(read_map_setting(
      as_bytes("\xEF\xBB\xBFmapsize 4 5\rHEIGHTSCALE 0.25\nBasePosition 409600 -3\r\nTextureSet a\\B.txt"), warnings));
  EXPECT_EQ(std::tuple(setting.columns, setting.rows, setting.height_scale), std::tuple(4, 5, 0.25f));
  EXPECT_EQ(setting.base_position, glm::ivec2(409600, -3));
  EXPECT_EQ(setting.texture_set, (Reference{"a\\B.txt", 4}));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(MapFiles, SettingsOutOfRangeFailAtTheirLine) {
  for (const char* line : {"MapSize 0 1", "MapSize 2", "MapSize 257 1", "HeightScale 0,5\nMapSize 1 1"}) {
    const Result<MapSetting> setting = read_map_setting(as_bytes(std::string("\n") + line), warnings);
    ASSERT_EQ(code_of(setting), kBadSetting.id) << line;
    EXPECT_EQ(setting.error().line, 2);
  }
  must(read_map_setting(as_bytes("MapSize 1 1\nCellScale 100"), warnings));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kBadSetting.id));
}

TEST_F(MapFiles, TexturesGoByTheirBlocksNumber) {
  const auto set = must(read_texture_set(as_bytes("TextureSet\nTextureCount 7\n"
                                                  "Start Texture007\n\"a b.dds\" 5 10\n0.25 0.5 0 0 0\nEnd Texture007\n"
                                                  "start texture002\nfirst.dds\n1\n1\nend\n"
                                                  "Start Texture002\nsecond.dds\n1\n1\nEnd\n"),
                                         warnings));
  ASSERT_EQ(set.size(), 2);
  EXPECT_EQ(std::pair(set[0].number, set[0].file.path), std::pair(uint8_t{2}, std::string("first.dds")));
  EXPECT_EQ(set[1].file, (Reference{"a b.dds", 4}));
  EXPECT_EQ(to_layer(set[1]).scale, vec2(1 / 640.0f, 1 / 320.0f));
  EXPECT_EQ(to_layer(set[1]).offset, vec2(0.25f, -0.5f));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kRepeated.id));
}

TEST_F(MapFiles, ObjectsCountTheirTokensWhateverTheLineBreaks) {
  const auto read = objects(
      "AreaDataFile\nStart Object000\n1 -2 3 4026531840 10#20#30.9 -5 6 7 End\n"
      "Start Object001\n4\n5\n6\n-268435456\n90\nEnd Object\nObjectCount 2");
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].angles, vec3(10, 20, 30.9f));
  EXPECT_THAT(read[0].portals, ElementsAre(6, 7));
  EXPECT_EQ(vec3(transform_of(read[0])[3]), vec3(1, -2, -2));
  EXPECT_EQ(read[1].property, read[0].property);
  EXPECT_EQ(read[1].angles, vec3(0, 0, 90));
  EXPECT_EQ(read[1].line, 8);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(transform_of(objects(write_area_objects(read))[0]), transform_of(read[0]));
}

TEST_F(MapFiles, AnObjectWithNoPlaceIsLeftOutAndTheRestKept) {
  EXPECT_EQ(objects("AreaDataFile\nStart Object0\n1 nan 3 4\nEnd\nStart Object1\n1 2 3 4\nEnd\nObjectCount 3").size(),
            1);
  EXPECT_THAT(codes_of(warnings), ElementsAre(kIncomplete.id, kWrongCount.id));
  EXPECT_EQ(code_of(read_area_objects(as_bytes("<html>"), warnings)), kBadBlockFile.id);
}

TEST_F(MapFiles, ObjectsRollThenPitchThenYawInWholeDegrees) {
  const auto east_after = [](vec3 angles) { return transform_point(transform_of({.angles = angles}), {1, 0, 0}); };
  EXPECT_EQ(east_after({0, 0, 90.7f}), vec3(0, 1, 0));
  EXPECT_EQ(east_after({0, 90, 90}), vec3(0, 0, 1));
  EXPECT_EQ(east_after({90, 90, 90}), vec3(1, 0, 0));
}

TEST_F(MapFiles, AnEnvironmentFoldsItsMaterialIntoItsLight) {
  const Environment environment = must(read_environment(
      as_bytes(
          "Group DirectionalLight\n{\nDirection 0 0 -2\nGroup Background\n{\nEnable 1\nDiffuse 1 0.5 1 1\n"
          "Ambient 0.5 0.5 0.5 1\n}\n}\nGroup Material\n{\nDiffuse 0.5 0.5 1 1\nAmbient 0.5 0 1 1\n"
          "Emissive 0.25 0.25 0.75 1\n}\nGroup Fog\n{\nEnable 1\nNearDistance 10\nFarDistance 20\nColor 1 0 0 1\n}\n"
          "Group SkyBox\n{\nGradientLevelUpper 2\nGradientLevelLower 1\nList Gradient\n{\n"
          "0 0 1 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 0 0 0\n}\n}\n"),
      warnings));
  EXPECT_EQ(environment.sun, vec3(0, 0, -1));
  EXPECT_EQ(environment.scenery, (Environment::Light{{0.5f, 0.25f, 1}, {0.5f, 0.25f, 1}}));
  EXPECT_EQ(environment.fog, (Environment::Fog{{1, 0, 0}, 10, 20}));
  std::vector<float> heights(environment.sky.size());
  std::ranges::transform(environment.sky, heights.begin(), &Environment::SkyStop::height);
  EXPECT_THAT(heights, ElementsAre(1, 0.5f, 0.5f, 0, 0, -1));
  EXPECT_EQ(environment.sky.back().colour, vec3(1, 0, 0));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(MapFiles, OfTheCorpusAreWrittenBackByteForByte) {
  REQUIRE_CORPUS();
  size_t count = 0;
  for (const Path& path : test::files_below(test::corpus("metin2"))) {
    const Path extension = path.extension();
    if (extension != ".wtr" && extension != ".atr" && extension != ".mdatr") continue;
    const Bytes bytes = test::read_bytes(path);
    ++count;
    if (extension == ".mdatr") {
      // Names are padded with whatever was in the exporter's memory.
      EXPECT_EQ(write_collision(must(read_collision(bytes, warnings))).size(), bytes.size()) << path;
    } else {
      EXPECT_TRUE(bytes == (extension == ".wtr" ? write_water(must(read_water(bytes, warnings)))
                                                : write_attributes(must(read_attributes(bytes, warnings)))))
          << path;
    }
  }
  EXPECT_GE(count, 221);
  EXPECT_THAT(warnings, IsEmpty());
}

}  // namespace
}  // namespace granary::metin2
