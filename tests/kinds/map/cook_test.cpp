#include "formats/cooked/map.hpp"
#include "formats/image/image.hpp"
#include "map_client.hpp"
#include "sample/farm.hpp"

namespace granary::test {
namespace {

using Objects = std::vector<metin2::AreaObject>;

class CookedFarm : public MapClient {
 protected:
  CookedFarm() {
    add_farm();
    cook();
  }

  Path output(const std::string& package) const { return outside("out/desktop/" + package + ".cooked"); }

  // Every package whose output was written, from a recipe or from the cache.
  Names recook(const std::string& platform = "desktop") {
    report = cook(platform);
    expect_same_as_clean_cook(platform);
    Names written = report["cooked"];
    written.append_range(report["from_cache"].get<Names>());
    return written;
  }

  nlohmann::json report;
};

TEST_F(CookedFarm, ASectorWithAFloodOfUnknownIdsStillNoticesOneThatArrives) {
  edit_objects("farm/000000", [](Objects& objects) {
    for (uint32_t id = 1; id <= 5000; ++id) objects.push_back({.property = id});
  });
  const Bytes before = read_bytes(output("farm/000000"));
  recook();
  EXPECT_TRUE(read_bytes(output("farm/000000")) == before);
  EXPECT_LT(std::ranges::count(report["err"].get<std::string>(), '\n'), 300);

  write_text(at("property/late.prb"),
             "YPRT\n4000\npropertytype Building\nbuildingfile \"d:/ymir work/zone/farm/fence.gr2\"\n");
  EXPECT_TRUE(std::ranges::contains(recook(), "farm/000000"));
  EXPECT_FALSE(read_bytes(output("farm/000000")) == before);
}

granary_prop granary_of(const granary_sector& sector) {
  uint32_t index = 0;
  while (granary_sector_prop(&sector, index).id != sample::farm::property_id(sample::farm::kGranary)) ++index;
  return granary_sector_prop(&sector, index);
}

TEST_F(CookedFarm, MovingAnObjectWithinASectorRewritesThatSectorAlone) {
  edit_objects("farm/000000", [](Objects& objects) { objects[0].position.x -= 500; });
  EXPECT_EQ(recook(), Names{"farm/000000"});
  const cooked::File file = must(cooked::open_file(read_bytes(output("farm/000000"))));
  const granary_sector sector = granary_file_sector(&file.view);
  const granary_prop granary = granary_of(sector);
  EXPECT_STREQ(granary.file, "ymir work/zone/farm/granary.gr2");
  EXPECT_EQ(granary.placements[0].transform.m[12], 24600);
}

TEST_F(CookedFarm, MovingAnObjectAcrossABorderRewritesBothSectors) {
  metin2::AreaObject moved;
  edit_objects("farm/000000", [&](Objects& objects) {
    moved = objects.front();
    objects.erase(objects.begin());
  });
  moved.position.x += 2000;
  edit_objects("farm/001000", [&](Objects& objects) { objects.push_back(moved); });
  EXPECT_EQ(recook(), (Names{"farm/000000", "farm/001000"}));
}

TEST_F(CookedFarm, ShrinkingTheMapRemovesTheSurplusSectors) {
  replace("farm/setting.txt", "MapSize\t2\t2", "MapSize\t2\t1");
  EXPECT_EQ(recook(), Names{"farm/setting.txt"});
  EXPECT_EQ(report["removed"], (Names{"farm/000001", "farm/001001"}));
  EXPECT_FALSE(exists(output("farm/000001")));

  remove_all(at("farm/001000"));
  EXPECT_EQ(recook(), Names{"farm/setting.txt"});
  EXPECT_EQ(report["removed"], Names{"farm/001000"});
  EXPECT_TRUE(exists(output("farm/000000")));
}

TEST_F(CookedFarm, DeletingTheMapRemovesAllThatItGenerated) {
  remove_all(at("farm"));
  EXPECT_EQ(recook(), Names{});
  EXPECT_EQ(report["removed"], (Names{"farm/000000", "farm/000001", "farm/001000", "farm/001001", "farm/setting.txt"}));
  EXPECT_FALSE(exists(outside("out/desktop/farm")));
}

TEST_F(CookedFarm, APropertyRecooksOnlyTheSectorsThatPlaceIt) {
  write_text(at("property/new.prb"), "YPRT\n5\npropertytype Building\nbuildingfile x.gr2\n");
  EXPECT_EQ(recook(), Names{"farm/setting.txt"});
  replace("property/farm/mill.prb", "mill.gr2", "granary.gr2");
  EXPECT_EQ(recook(), (Names{"farm/000000", "farm/setting.txt"}));
}

TEST_F(CookedFarm, AnUnknownPropertyIsFollowedWhenItComes) {
  rename(at("property/farm/mill.prb"), outside("mill.prb"));
  EXPECT_EQ(recook(), (Names{"farm/000000", "farm/setting.txt"}));
  EXPECT_TRUE(has(report["err"], "unknown-property"));
  rename(outside("mill.prb"), at("property/mill.prb"));
  EXPECT_EQ(recook(), (Names{"farm/000000", "farm/setting.txt"}));
  EXPECT_FALSE(has(report["err"], "unknown-property"));
}

TEST_F(CookedFarm, LightAndPaintRecookNoSector) {
  replace("ymir work/environment/farm.msenv", "6000", "7000");
  replace("textureset/farm.txt", "wheat.dds", "sand.dds");
  EXPECT_EQ(recook(), Names{"farm/setting.txt"});
}

TEST_F(CookedFarm, ASectorWithTruncatedHeightsFailsAloneByName) {
  const Bytes whole = read_bytes(at("farm/001000/height.raw"));
  write_bytes(at("farm/001000/height.raw"), ByteView(whole).first(20000));
  report = cook("desktop", 1);
  EXPECT_EQ(report["failed"], Names{"farm/001000"});
  EXPECT_TRUE(has(report["err"], "farm/001000/height.raw")) << report["err"];
  EXPECT_FALSE(exists(output("farm/001000")));
  EXPECT_TRUE(exists(output("farm/001001")));
  expect_same_as_clean_cook();

  for (const Path& input : {at("farm"), outside("out/desktop/farm")}) {
    remove(outside("rest.png"));
    const Outcome drawn = run_granary({"render", input, "-o", outside("rest.png"), "--size", "64x64"});
    EXPECT_EQ(drawn.status, 1);
    EXPECT_TRUE(has(drawn.err, "farm/001000")) << drawn.err;
    EXPECT_TRUE(exists(outside("rest.png")));
  }
  write_bytes(at("farm/001000/height.raw"), whole);
  EXPECT_EQ(recook(), Names{"farm/001000"});
}

TEST_F(CookedFarm, AsARootShipsWhatItUsesAndNoMore) {
  write_text(at("granary.toml"), "roots = [\"farm/setting.txt\"]\n");
  edit_objects("farm/000000", [](Objects& objects) {
    std::erase_if(objects, [](const auto& o) { return o.property == sample::farm::property_id(sample::farm::kMill); });
  });
  EXPECT_EQ(recook(), Names{"farm/000000"});
  // Trees hold their own cells of the atlas, and only the glows of items have stars.
  EXPECT_EQ(report["removed"], (Names{"ymir work/effect/farm/star.dds", "ymir work/tree/farm/foliage.dds",
                                      "ymir work/zone/farm/mill.gr2", "ymir work/zone/farm/mill.mdatr"}));
}

TEST_F(CookedFarm, LooksLikeItsSourceWithThatGone) {
  const Names street{"--eye", "258,270", "--look", "game"};
  const Image source = picture(at("farm"), street);
  const Image source_sector = picture(at("farm/001000"), {"--top"});
  cook("mobile");
  remove_all(at(""));
  EXPECT_GT(ssim(source, picture(outside("out/desktop/farm"), street)), 0.99);
  EXPECT_GT(ssim(source, picture(outside("out/mobile/farm/setting.txt.cooked"), street)), 0.97);
  EXPECT_GT(ssim(source_sector, picture(output("farm/001000"), {"--top"})), 0.99);
}

TEST_F(CookedFarm, OnGltfRecooksOneSectorAndLinksItsTextures) {
  cook("gltf");
  edit_objects("farm/001001", [](Objects& objects) { objects[0].angles.z += 10; });
  std::filesystem::copy_file(at("ymir work/zone/farm/stone.dds"), at("ymir work/zone/farm/planks.dds"),
                             std::filesystem::copy_options::overwrite_existing);
  const Names written = recook("gltf");
  EXPECT_EQ(std::ranges::count_if(written, [](const std::string& name) { return name.starts_with("farm/"); }), 1);
  EXPECT_EQ(written.at(0), "farm/001001");
}

class CookedRiver : public CookedFarm {
 protected:
  CookedRiver() {
    for (const sample::File& file : sample::files()) {
      if (file.path.starts_with("ymir work/special/water/")) write_bytes(at(file.path), file.bytes);
    }
    write_text(at("granary.toml"), "roots = [\"farm/setting.txt\"]\n");
  }
};

TEST_F(CookedRiver, ShipsItsSkyAndWaterAndMovesLikeItsSource) {
  const auto river = [&](const Path& map, const std::string& time) {
    return picture(map, {"--eye", "345,385,5", "--pitch", "5", "--time", time});
  };
  EXPECT_EQ(recook().size(), 31) << "the frames, and the map that lists them";
  const Image source = river(at("farm"), "31");
  EXPECT_LT(ssim(source, river(at("farm"), "0")), 0.9);
  remove_all(at(""));
  EXPECT_GT(ssim(source, river(outside("out/desktop/farm"), "31")), 0.99);
}

TEST_F(CookedRiver, InGltfHasItsSkyAndWaterWhetherCookedOrExported) {
  const auto json_of = [](const Path& glb) {
    const Bytes bytes = read_bytes(glb);
    return nlohmann::json::parse(as_text(ByteView(bytes).subspan(20, load<uint32_t>(&bytes.at(12)))));
  };
  cook("gltf");
  ASSERT_EQ(run_granary({"export", at("farm/001001"), "-o", outside("river.glb")}).status, 0);
  for (const Path& glb : {outside("out/gltf/farm/setting.txt.glb"), outside("river.glb")}) {
    const nlohmann::json file = json_of(glb);
    const auto name_of = [&](size_t texture) {
      const nlohmann::json& image = file.at("images").at(file.at("textures").at(texture).at("source").get<size_t>());
      std::string uri = image.value("uri", "");
      if (uri.contains("%20")) uri.replace(uri.find("%20"), 3, " ");
      EXPECT_TRUE(uri.empty() || exists(glb.parent_path() / uri)) << uri;
      return image.at("name").get<std::string>();
    };
    const nlohmann::json& extras = file.at("scenes").at(0).at("extras");
    EXPECT_EQ(name_of(extras.at("sky_box").at("left")), "farm_left");
    const auto wrap_of = [&](size_t texture) {
      return file.at("samplers").at(file.at("textures").at(texture).at("sampler").get<size_t>()).value("wrapT", 10497);
    };
    EXPECT_EQ(wrap_of(extras.at("sky_box").at("left")), 33071) << "CLAMP_TO_EDGE";
    EXPECT_EQ(wrap_of(extras.at("clouds").at("texture")), 10497) << "REPEAT";
    EXPECT_FALSE(extras.at("sky_box").contains("bottom"));
    EXPECT_EQ(name_of(extras.at("clouds").at("texture")), "farm_clouds");
    EXPECT_EQ(extras.at("clouds").at("height"), 300);
    EXPECT_EQ(name_of(extras.at("water").at("frames").at(29)), "30");
  }
  EXPECT_TRUE(has(json_of(outside("out/gltf/farm/001001.glb")).dump(), "water/01.dds.png"));
}

TEST_F(CookedRiver, GoesOnWithoutAFaceOrAFrameAndNamesThem) {
  remove(at("ymir work/environment/skybox/farm_back.tga"));
  remove(at("ymir work/special/water/07.dds"));
  const Outcome checked = run_granary({"check", at("")});
  EXPECT_TRUE(has(checked.out + checked.err, "farm_back.tga"));
  EXPECT_TRUE(has(checked.out + checked.err, "water/07.dds"));
  EXPECT_FALSE(has(checked.out + checked.err, "draws white"));
  recook();
  EXPECT_TRUE(has(report["err"], "farm_back.tga is missing")) << report["err"];
  const Image north = picture(outside("out/desktop/farm"), {"--eye", "256,256,500", "--pitch", "20"});
  EXPECT_EQ(to_bytes(ByteView(north.data).first(3)), (Bytes{204, 219, 235})) << "the fog's colour";
}

// The engine's view: the field itself, and no loader of ours.
TEST_F(CookedFarm, TheGroundUnderADungeonIsHiddenInTheCookedMapItself) {
  const auto shows_ground = [&] {
    recook();
    const cooked::File file = must(cooked::open_file(read_bytes(output("farm/setting.txt"))));
    return granary_file_map(&file.view).shows_ground != 0;
  };
  const auto gltf_has_ground = [&](const std::string& sector) {
    cook("gltf");
    return has(read_text(outside("out/gltf/farm/" + sector + ".glb")), "ground");
  };
  const Bytes black = image::write_tga({.width = 4, .height = 4, .data = Bytes(size_t{4} * 4 * 4, 0)});
  const std::vector<Path> paints = files_below(at("ymir work/terrainmaps"));
  const Bytes first_paint = read_bytes(paints.at(0));
  for (const Path& paint : paints) write_bytes(paint, black);
  EXPECT_TRUE(shows_ground()) << "nothing but black, but no dungeon block";
  EXPECT_TRUE(gltf_has_ground("001001"));

  replace("property/farm/granary.prb", "\"Building\"", "\"DungeonBlock\"");
  replace("property/farm/granary.prb", "buildingfile", "dungeonblockfile");
  EXPECT_FALSE(shows_ground());
  EXPECT_FALSE(gltf_has_ground("001001")) << "the rule is the whole map's, and this sector has no block";

  write_bytes(paints[0], first_paint);
  EXPECT_TRUE(shows_ground());
}

TEST_F(CookedFarm, ATreeIsFoundLikeAnyOtherFileAndNeverNamedOutsideTheClient) {
  const auto tree_file = [&] {
    recook();
    const cooked::File file = must(cooked::open_file(read_bytes(output("farm/000000"))));
    const granary_sector sector = granary_file_sector(&file.view);
    return std::string(granary_of(sector).file);
  };
  write_text(at("property/a.prt"), "YPRT\n" + std::to_string(sample::farm::property_id(sample::farm::kGranary)) +
                                       "\npropertytype \"Tree\"\ntreefile \"../../oak.spt\"\n");
  EXPECT_EQ(tree_file(), "");
  write_text(at("property/oak.spt"), "tree");
  EXPECT_EQ(tree_file(), "property/oak.spt");
  const Outcome explained = run_granary({"why", "farm/000000", "-o", outside("out"), "--json"});
  const Names needs = nlohmann::json::parse(explained.out)["platforms"]["desktop"]["needs"];
  EXPECT_TRUE(std::ranges::contains(needs, "property/oak.spt"));
}

using CookedTown = MapClient;

TEST_F(CookedTown, AndTheOtherRealMapsLookLikeTheirSources) {
  REQUIRE_CORPUS();
  const Names maps{"metin2_map_a1", "metin2_map_duel", "metin2_map_guild_01", "metin2_map_monkeydungeon",
                   "metin2_map_t2"};
  add_from_corpus(maps);
  add_from_corpus({"property", "textureset", "ymir work/zone", "ymir work/terrainmaps", "ymir work/environment"});
  add_from_corpus({"ymir work/special/water", "ymir work/tree"});
  cook();
  for (const std::string& map : maps) {
    const double score = ssim(picture(at(map)), picture(outside("out/desktop/" + map)));
    std::printf("%s: SSIM %.4f\n", map.c_str(), score);
    EXPECT_GT(score, 0.99) << map;
  }

  const Names street{"--eye", "738,594,3", "--look", "game"};
  const double among_trees = ssim(picture(at(maps[0]), street), picture(outside("out/desktop/" + maps[0]), street));
  std::printf("a street: SSIM %.4f\n", among_trees);
  EXPECT_GT(among_trees, 0.99);

  const Outcome lacking = run_granary({"render", at(maps.back()), "-o", outside("t2.png"), "--size", "64x64"});
  EXPECT_EQ(lacking.status, 0);
  for (const char* texture : {"field 03.dds", "field 04.dds", "grass 01.dds"}) {
    EXPECT_TRUE(has(lacking.err, texture + std::string(" is missing"))) << lacking.err;
  }
}

TEST_F(CookedTown, RecooksOneSectorForAMovedBuildingAndNoneForARepaint) {
  REQUIRE_CORPUS();
  add_from_corpus(
      {"metin2_map_a1", "property", "textureset", "ymir work/zone", "ymir work/terrainmaps", "ymir work/environment"});
  const auto is_sector = [](const std::string& name) {
    return name.starts_with("metin2_map_a1/0") && name.size() == 20;
  };
  EXPECT_EQ(std::ranges::count_if(cook()["cooked"].get<Names>(), is_sector), 20);

  replace("metin2_map_a1/001001/areadata.txt", "48686.042969", "48286.042969");
  EXPECT_EQ(cook()["cooked"], Names{"metin2_map_a1/001001"});
  const std::string moved = why("metin2_map_a1/001001");
  EXPECT_TRUE(has(moved, "'metin2_map_a1/001001/areadata.txt' changed")) << moved;

  const std::string texture = "ymir work/zone/a/building/a1-035-wooddoor.dds";
  Bytes pixels = read_bytes(at(texture));
  pixels.at(1000) ^= 0xFF;
  write_bytes(at(texture), pixels);
  EXPECT_EQ(cook()["cooked"], Names{texture});
  const std::string spared = why("metin2_map_a1/001001");
  EXPECT_TRUE(has(spared, "spared")) << spared;
  EXPECT_TRUE(has(why(texture), "'" + texture + "' changed"));
}

}  // namespace
}  // namespace granary::test
