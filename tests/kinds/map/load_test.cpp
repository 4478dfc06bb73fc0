#include "kinds/map/load.hpp"

#include <gmock/gmock.h>

#include "asset/scenery.hpp"
#include "asset/terrain.hpp"
#include "formats/metin2/map_codes.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "kinds/map/check.hpp"
#include "kinds/map/source.hpp"
#include "kinds/table/tables.hpp"
#include "sample/farm.hpp"
#include "support/checks.hpp"
#include "tasks/open.hpp"

namespace granary::kinds {
namespace {

using test::code_of;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Farm : public testing::Test {
 protected:
  Result<World> load(const std::string& folder = "farm") {
    return load_world({.files = files}, folder + "/setting.txt", {}, problems);
  }

  // Each as "severity code file".
  std::vector<std::string> check() {
    Diagnostics ignored;
    const NameIndex index(*files, must(files->list("", ignored)));
    std::vector<CheckedFile> checked;
    for (const FileEntry& entry : index.entries()) {
      const Kind* kind = built_in_kinds().claiming(entry.name);
      const bool is_maps =
          kind != nullptr && (kind->name == "property" || kind->name == "environment" || kind->name == "collision");
      checked.push_back(check_file(index, built_in_kinds(), entry.name, is_maps ? kind->check : nullptr));
    }
    const Tables tables;
    CrossChecking checking(index, checked, tables, false);
    cross_check_maps(checking);
    problems.clear();
    for (Finding& finding : checking.finish()) problems.push_back(std::move(finding.diagnostic));
    std::vector<std::string> lines;
    lines.reserve(problems.size());
    for (const Diagnostic& d : problems)
      lines.push_back(std::string(to_string(d.severity)) + " " + d.code + " " + d.file);
    return lines;
  }

  void replace(std::string_view name, std::string_view old, std::string_view with) {
    std::string text(as_text(must(files->read(name))));
    files->put(name, text.replace(text.find(old), old.size(), with));
  }

  void patch(std::string_view name, size_t offset, uint8_t value) {
    Bytes bytes = must(files->read(name));
    bytes.at(offset) = value;
    files->put(name, bytes);
  }

  void remove_below(std::string_view folder) {
    Diagnostics ignored;
    for (const FileEntry& entry : must(files->list(folder, ignored))) files->remove(entry.name);
  }

  std::shared_ptr<MemorySource> files = std::make_shared<MemorySource>(sample::source());
  Diagnostics problems;
};

TEST_F(Farm, LoadsWholeAndChecksClean) {
  const World world = must(load());
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_EQ(world.sectors.size(), 4);
  EXPECT_EQ(world.models.size(), sample::farm::kKindCount);
  EXPECT_TRUE(world.map.environment.fog);
  for (const GroundLayer& layer : world.map.layers) EXPECT_TRUE(layer.texture.image) << layer.texture.path;
  const auto first_texture = [&](const char* file) { return world.models.at(file)[0]->textures[0].image; };
  EXPECT_EQ(first_texture("ymir work/zone/farm/fence.gr2"), first_texture("ymir work/zone/farm/bridge.gr2"));
  EXPECT_THAT(check(), IsEmpty());
}

TEST_F(Farm, ASectorWithTruncatedHeightsFailsAlone) {
  files->put("farm/001000/height.raw", Bytes(1000));
  EXPECT_EQ(must(load()).sectors.size(), 3);
  EXPECT_THAT(codes_of(problems), ElementsAre(metin2::kBadGrid.id));
  EXPECT_THAT(check(), ElementsAre("error map-grid-corrupt farm/001000/height.raw"));
}

TEST_F(Farm, EveryDamagedFileOfASectorIsNamed) {
  for (const char* name : {"tile.raw", "water.wtr", "shadowmap.raw"})
    files->put(std::string("farm/000000/") + name, "?");
  EXPECT_THAT(check(), testing::UnorderedElementsAre("error map-grid-corrupt farm/000000/tile.raw",
                                                     "error map-grid-corrupt farm/000000/water.wtr",
                                                     "error map-grid-corrupt farm/000000/shadowmap.raw"));
}

TEST_F(Farm, ASectorDoesWithoutAllButItsHeights) {
  for (const char* name : {"tile.raw", "attr.atr", "water.wtr", "shadowmap.raw", "areadata.txt"}) {
    files->remove(std::string("farm/000000/") + name);
  }
  EXPECT_THAT(must(load()).sectors[0].layers, ElementsAre(1));
  files->remove("farm/001001/height.raw");
  EXPECT_THAT(check(), ElementsAre("error missing-sector-file farm/000000/tile.raw",
                                   "warning missing-sector-file farm/000000/attr.atr",
                                   "warning missing-sector-file farm/000000/water.wtr",
                                   "warning missing-sector-file farm/000000/areadata.txt",
                                   "error missing-sector-file farm/001001/height.raw"));
}

TEST_F(Farm, WithNoSectorThereIsNothingToShow) {
  for (const char* sector : {"000000", "000001", "001000", "001001"}) remove_below(std::string("farm/") + sector);
  EXPECT_EQ(code_of(load()), kNothingToShow.id);
}

TEST_F(Farm, SectorsMissingOrOutsideTheMapAreReported) {
  replace("farm/setting.txt", "MapSize\t2\t2", "MapSize 3 1");
  EXPECT_EQ(must(load()).sectors.size(), 2);
  EXPECT_THAT(check(),
              ElementsAre("warning missing-sector farm/setting.txt", "warning sector-outside-map farm/setting.txt"));
  EXPECT_THAT(problems[0].message, HasSubstr("1 sector: 002000"));
  EXPECT_THAT(problems[1].message, HasSubstr("2 sectors: 000001, 001001"));
}

TEST_F(Farm, AnUnknownPropertyIsLeftOut) {
  files->remove("property/farm/mill.prb");
  EXPECT_EQ(must(load()).models.size(), sample::farm::kKindCount - 1);
  EXPECT_EQ(problems.at(0).severity, Severity::Warning);
  EXPECT_THAT(check(), ElementsAre("error unknown-property farm/000000/areadata.txt"));
  EXPECT_THAT(problems[0].message, HasSubstr(std::to_string(sample::farm::property_id(sample::farm::kMill))));
  EXPECT_GT(problems[0].line, 0);
}

TEST_F(Farm, AModelThatIsMissingOrBrokenIsOneWarning) {
  files->remove("ymir work/zone/farm/fence.gr2");
  files->put("ymir work/zone/farm/haystack.gr2", "?");
  EXPECT_EQ(must(load()).models.size(), sample::farm::kKindCount - 2);
  ASSERT_EQ(problems.size(), 2);
  EXPECT_EQ(std::pair(problems[0].code, problems[0].file),
            std::pair(std::string("missing-model"), std::string("property/farm/fence.prb")));
  EXPECT_EQ(problems[1].severity, Severity::Warning);
}

TEST_F(Farm, OfPropertiesWithOneIdTheFirstByNameCounts) {
  files->put("property/a.prt", "YPRT\n" + std::to_string(sample::farm::property_id(sample::farm::kGranary)) +
                                   "\npropertytype \"Tree\"\ntreefile \"D:\\Ymir Work\\tree\\a.spt\"\n");
  const World world = must(load());
  const Prop& prop =
      *std::ranges::find(world.sectors[0].props, sample::farm::property_id(sample::farm::kGranary), &Prop::id);
  EXPECT_EQ(prop.file, "ymir work/tree/a.spt");
  ASSERT_EQ(models_of(world, prop).size(), 1);
  EXPECT_EQ(models_of(world, prop)[0]->name, "tree stand-in");
}

TEST_F(Farm, ATileThatTheSetLacksIsReported) {
  patch("farm/000001/tile.raw", 5000, 99);
  EXPECT_THAT(check(), ElementsAre("warning unknown-tile farm/000001/tile.raw"));
  EXPECT_THAT(problems[0].message, HasSubstr("textureset/farm.txt has no Texture099, which 1 tile names"));
}

TEST_F(Farm, AMissingTextureIsAnErrorOnlyWherePainted) {
  files->remove("ymir work/terrainmaps/farm/wheat.dds");
  files->put("textureset/spare.txt", must(files->read("textureset/farm.txt")));
  EXPECT_THAT(check(),
              ElementsAre("error missing-texture textureset/farm.txt", "warning missing-texture textureset/spare.txt"));
}

TEST_F(Farm, SeamsAreReportedOnce) {
  patch("farm/000000/height.raw", 2 * (40 * kHeightSide + 129) + 1, 0);
  patch("farm/001001/height.raw", 2 * (kHeightSide + 60) + 1, 0);
  patch("farm/000001/height.raw", 2 * (50 * kHeightSide + 130) + 1, 0);  // In the border, which is no seam.
  EXPECT_THAT(check(), ElementsAre("warning terrain-seam farm/000000/height.raw",
                                   "warning terrain-seam farm/001000/height.raw"));
  EXPECT_THAT(problems[0].message, HasSubstr("east edge does not match that of 001000 at 1 vertex"));
  EXPECT_THAT(problems[1].message, HasSubstr("south edge does not match that of 001001"));
}

TEST_F(Farm, TheSetAndTheEnvironmentAreSoughtWhereTheGameLooks) {
  replace("farm/setting.txt", "textureset\\farm.txt", "FARM.txt");
  files->put("farm/farm.msenv", "Group DirectionalLight\n{\nDirection 1 0 0\n}\n");
  const MapSource source = must(load_map(*files, "farm", problems));
  EXPECT_EQ(source.texture_set.package, "textureset/farm.txt");
  EXPECT_EQ(source.map.environment.sun, vec3(1, 0, 0));

  for (const char* name : {"textureset/farm.txt", "farm/farm.msenv", "ymir work/environment/farm.msenv"})
    files->remove(name);
  EXPECT_EQ(must(load()).sectors.size(), 4);
  EXPECT_THAT(check(), ElementsAre("error missing-texture-set farm/setting.txt",
                                   "warning missing-environment farm/setting.txt"));
}

TEST_F(Farm, BrokenSetsEnvironmentsAndCollisionAreErrors) {
  for (const char* name :
       {"textureset/farm.txt", "ymir work/environment/farm.msenv", "ymir work/zone/farm/bridge.mdatr"}) {
    patch(name, 3, 0);
  }
  EXPECT_THAT(check(), ElementsAre("error script-not-text textureset/farm.txt",
                                   "error script-not-text ymir work/environment/farm.msenv",
                                   "error mdatr-corrupt ymir work/zone/farm/bridge.mdatr"));
}

TEST_F(Farm, AMapWithNoSectorsTakesItsParents) {
  files->put("night/setting.txt", must(files->read("farm/setting.txt")));
  files->put("night/mapproperty.txt", "ScriptType MapProperty\nMapType Outdoor\nParentMapName \"Farm\"\n");
  EXPECT_EQ(must(load("night")).sectors.size(), 4);
  EXPECT_THAT(check(), IsEmpty());
}

TEST_F(Farm, AMapWithOnlyAParentOpensAsThatOrNamesIt) {
  const auto name_parent = [&](const std::string& child, const std::string& parent) {
    files->put(child + "/mapproperty.txt", "ScriptType MapProperty\nMapType Outdoor\nParentMapName " + parent);
  };
  tasks::Opener opener;
  const auto open = [&](const char* folder) {
    return opener.open({.files = files, .package = folder, .is_folder = true}, {}, {}, problems);
  };
  name_parent("child", "Farm");
  name_parent("grandchild", "child");
  for (const char* folder : {"child", "grandchild"}) {
    EXPECT_EQ(std::get<World>(must(open(folder)).content).sectors.size(), 4);
  }
  EXPECT_THAT(check(), IsEmpty());

  for (const char* parent : {"gone", "grandchild", "../farm"}) {
    name_parent("child", parent);
    ASSERT_EQ(code_of(open("child")), "missing-parent-map");
    EXPECT_THAT(open("child").error().message, HasSubstr(parent));
  }
  EXPECT_THAT(check(), ElementsAre("warning missing-parent-map child/mapproperty.txt",
                                   "warning missing-parent-map grandchild/mapproperty.txt"));
}

TEST_F(Farm, AMapWhoseSectorsHaveNoGroundTakesItsParents) {
  files->put("night/setting.txt", must(files->read("farm/setting.txt")));
  files->put("night/000000/attr.atr", must(files->read("farm/000000/attr.atr")));
  files->put("night/mapproperty.txt", "ScriptType MapProperty\nMapType Outdoor\nParentMapName farm\n");
  EXPECT_EQ(must(load("night")).sectors.size(), 4);
  remove_below("farm");
  EXPECT_THAT(check(), testing::Contains("error missing-parent-map night/mapproperty.txt"));
}

TEST_F(Farm, WithNoSettingIsAnErrorAndNotJustAFolder) {
  for (const char* name : {"farm/setting.txt", "farm/mapproperty.txt"}) {
    files->remove(name);
    EXPECT_THAT(check(), ElementsAre("error missing-map-setting farm/setting.txt"));
    EXPECT_EQ(code_of(tasks::Opener().open({.files = files, .package = "farm", .is_folder = true}, {}, {}, problems)),
              "missing-map-setting");
  }
}

TEST_F(Farm, WhatOnlyTheGameNeedsIsCheckedAndStopsNothing) {
  replace("farm/setting.txt", "ScriptType", "Type");
  replace("farm/setting.txt", "ViewRadius", "Radius");
  files->remove("farm/mapproperty.txt");
  replace("farm/000001/areaproperty.txt", "AreaProperty", "Area");
  files->remove("farm/001001/areaproperty.txt");
  EXPECT_EQ(must(load()).sectors.size(), 4);
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_THAT(
      check(),
      ElementsAre("warning map-required-key farm/setting.txt", "warning map-required-key farm/setting.txt",
                  "warning missing-file farm/mapproperty.txt", "warning map-required-key farm/000001/areaproperty.txt",
                  "warning missing-sector-file farm/001001/areaproperty.txt"));
}

TEST_F(Farm, AFloodOfUnknownIdsIsSummedUp) {
  std::vector<metin2::AreaObject> objects(1000);
  for (uint32_t i = 0; i < objects.size(); ++i) objects[i].property = i;
  files->put("farm/000000/areadata.txt", metin2::write_area_objects(objects));
  ASSERT_EQ(check().size(), kMaxUnknownIds + 1);
  EXPECT_THAT(problems.back().message, HasSubstr("1000 ids"));
}

TEST_F(Farm, IsFoundByItsFolderItsSettingOrASector) {
  files->put("tools/setting.txt", "volume 11");
  tasks::Opener opener;
  const auto open = [&](const char* package, bool is_folder) {
    return opener.open({.files = files, .package = package, .is_folder = is_folder}, {}, {}, problems);
  };
  EXPECT_EQ(std::get<World>(must(open("farm", true)).content).name, "farm");
  EXPECT_EQ(std::get<World>(must(open("farm/setting.txt", false)).content).only, std::nullopt);
  EXPECT_EQ(std::get<World>(must(open("farm/001000", true)).content).sectors.at(0).place, (SectorPlace{1, 0}));
  EXPECT_EQ(code_of(open("tools", true)), kUnknownInput.id);
  EXPECT_EQ(code_of(open("tools/setting.txt", false)), kUnknownInput.id);
  EXPECT_EQ(code_of(open("farm/001000/tile.raw", false)), kUnknownInput.id);
}

TEST_F(Farm, ARayMeetsTheNearestSurface) {
  const World world = must(load());
  const Hit roof = pick(world, {{25100, -23410, 9000}}).value();
  EXPECT_EQ(roof.sector->props[roof.placement->prop].name, "granary");
  EXPECT_NEAR(roof.point.z, 2400 + 1550, 15);

  const Hit ground = pick(world, {{5000, -45000, 20000}, glm::normalize(vec3(0.1f, 0.05f, -1))}).value();
  EXPECT_EQ(ground.placement, nullptr);
  EXPECT_NEAR(ground.point.z, ground_height(*sector_at(world, ground.point), ground.point), 0.1);
  EXPECT_FALSE(pick(world, {{25100, -23400, 9000}, {0, 0, 1}}));
  EXPECT_EQ(floor_height(world, {-1, -1}), std::nullopt);
}

TEST(Ground, IsSplitFromNorthWestToSouthEast) {
  Sector sector{.place = {1, 1}, .heights = std::vector<uint16_t>(size_t{kHeightSide} * kHeightSide)};
  sector.heights[kHeightSide + 2] = 800;  // The north-east corner of the first cell.
  const vec2 corner = corner_of(sector.place);
  EXPECT_EQ(ground_height(sector, corner + vec2(100, -100)), 0);
  EXPECT_EQ(ground_height(sector, corner + vec2(150, -50)), 200);
  const std::vector<uint32_t> indices = ground_indices();
  EXPECT_THAT(std::span(indices).first(6), ElementsAre(0, 129, 130, 0, 130, 1));
}

}  // namespace
}  // namespace granary::kinds
