// Items, monsters and mounts by number, on a real client's tables and a mod's.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kinds/actor/riding.hpp"
#include "readers.hpp"
#include "support/images.hpp"
#include "tasks/open.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kMammoth = "20246";
constexpr const char* kSash = "85017";

class Numbers : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_CORPUS(); }

  static Outcome stock(Words words) {
    words.append_range(Words{"--root", to_text(corpus("metin2")), "--keys", to_text(corpus("tables/test-keys.toml"))});
    return run_granary(words);
  }

  // The mod's tables over the stock client's files.
  static Outcome mod(Words words) {
    words.append_range(Words{"--root", to_text(corpus("tables/metin2-mod")), "--locale", "ro"});
    return stock(words);
  }

  static json parsed(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out);
  }

  static json pose(Words words) {
    words.insert(words.begin(), {"pose", "--json"});
    return parsed(mod(words));
  }

  static vec3 bone(const json& posed, std::string_view name) {
    for (const json& entry : posed.at("bones")) {
      if (entry.at("name") == name) return to_vec3(entry.at("position"));
    }
    throw std::runtime_error(fmt::format("no bone {}", name));
  }

  // The nodes of an exported figure that have a mesh as their child.
  Words holders(Words words) const {
    words.append_range(Words{"--no-motions", "-o", to_text(folder / "held.glb")});
    words.insert(words.begin(), "export");
    const Outcome outcome = mod(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const json nodes = json_of_glb(folder / "held.glb").at("nodes");
    Words names;
    for (const json& node : nodes) {
      const auto has_mesh = [&](size_t child) { return nodes[child].contains("mesh"); };
      if (std::ranges::any_of(node.value("children", std::vector<size_t>()), has_mesh)) names.push_back(node["name"]);
    }
    std::ranges::sort(names);
    return names;
  }

  TempFolder folder;
};

TEST_F(Numbers, InfoGivesAnItemsAndAMonstersFactsWithNullForWhatTheyLack) {
  const json armour = parsed(stock({"info", "item:11209", "--json"})).at("item");
  EXPECT_EQ(armour.at("vnum"), 11209);
  EXPECT_EQ(armour.at("type"), "ITEM_ARMOR");
  EXPECT_EQ(armour.at("shape"), 3);
  EXPECT_EQ(armour.at("specular"), 100);
  EXPECT_EQ(armour.at("icon"), "icon/item/11200.tga");
  EXPECT_TRUE(armour.at("model").is_null() && armour.at("hair").is_null());
  EXPECT_EQ(parsed(stock({"info", "ITEM:19", "--json"})).at("item").at("model"), "ymir work/item/weapon/00010.gr2");
  EXPECT_EQ(parsed(mod({"info", "mob:20246", "--json"})).at("mob").at("script"),
            "ymir work/npc_mount/christmas_2016_mammoth/christmas_2016_mammoth_01.msm");
}

TEST_F(Numbers, WithNoKeyTheListsStillGiveAWeaponAndAWarningSaysSo) {
  const Outcome outcome = run_granary({"pose", "item:19", "--root", to_text(corpus("metin2"))});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("only the lists are used"));
}

TEST_F(Numbers, WhatCannotBeShownIsRefusedWithItsCause) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"pose", "item:999999999"}, "[unknown-number]"},
      {{"info", "mob:wolf"}, "[unknown-number]"},
      {{"pose", "item:11209", "--wear", "999999999"}, "[unknown-number]"},
      {{"export", "item:27001", "--mount", "999999999", "-o", to_text(folder / "x.png")}, "[unknown-number]"},
      {{"pose", "item:80005", "--wear", "999999999"}, "[unknown-number]"},
      {{"pose", "item:11209", "--race", "warior_m"}, "did you mean warrior_m"},
      {{"pose", "item:11209", "--race", "warrior_w"}, "[unknown-race]"},
      {{"pose", "item:11209", "--race", "sura_m"}, "[forbidden-wearer]"},
      {{"pose", "sura_m.msm", "--wear", "11209"}, "[forbidden-wearer]"},
      {{"pose", "item:11209", "--wear", "2000"}, "[forbidden-wearer]"},
      {{"pose", "warrior_m.msm", "--mount", "20016"}, "[no-saddle]"}};
  for (const auto& [words, cause] : cases) {
    const Outcome outcome = stock(words);
    EXPECT_EQ(outcome.status, 1) << words[1];
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(Numbers, AnItemThatDoesNotShowIsLeftOffAndExportsAsItsIcon) {
  const Outcome worn = stock({"pose", "warrior_m.msm", "--wear", "27001"});
  EXPECT_EQ(worn.status, 0);
  EXPECT_THAT(worn.err, HasSubstr("[item-not-shown]"));
  ASSERT_EQ(stock({"export", "item:27001", "-o", to_text(folder.path()) + "/"}).status, 0);
  EXPECT_EQ(load_image(folder / "item_27001.png"), load_image(corpus("metin2/icon/item/27001.tga")));
  const Outcome no_model = stock({"export", "item:27001", "-o", to_text(folder / "potion.glb")});
  EXPECT_EQ(no_model.status, 1);
  EXPECT_THAT(no_model.err, HasSubstr("end -o in .png for its icon"));
  ASSERT_EQ(stock({"export", "item:19", "-o", to_text(folder / "sword.png")}).status, 0);
  EXPECT_EQ(load_image(folder / "sword.png"), load_image(corpus("metin2/icon/item/00010.tga")));
}

TEST_F(Numbers, WhatCannotWearAnItemSaysSo) {
  const Outcome model = stock({"pose", "ymir work/pc/warrior/warrior_novice.gr2", "--wear", "11209"});
  EXPECT_EQ(model.status, 0);
  EXPECT_THAT(model.err, HasSubstr("open its race's .msm"));
  EXPECT_THAT(stock({"pose", "item:80005", "--wear", "19"}).err, HasSubstr("it is not a figure"));
  EXPECT_THAT(stock({"export", "icon/item/00010.tga", "--wear", "19", "-o", to_text(folder / "x.png")}).err,
              HasSubstr("it is not a figure"));
  write_text(folder / "warrior_m.msm.cooked", "");
  EXPECT_THAT(stock({"pose", to_text(folder / "warrior_m.msm.cooked"), "--wear", "19"}).err,
              HasSubstr("[cooked-by-number]"));
}

TEST_F(Numbers, APetsItemIsNoMount) {
  EXPECT_TRUE(parsed(mod({"info", "item:53001", "--json"})).at("item").at("role").is_null());
  EXPECT_EQ(parsed(mod({"info", "item:8766", "--json"})).at("item").at("role"), "mount");
}

TEST_F(Numbers, AWeaponsFileChoosesARidersClipsAsItsItemDoes) {
  const auto with = [](const char* flag, const char* weapon, const char* clip) {
    return pose({"warrior_m.msm", flag, weapon, "--mount", kMammoth, "--motion", clip, "--time", "0.3"});
  };
  EXPECT_EQ(with("--weapon", "03000", "combo_01"), with("--wear", "3000", "horse_twohand_sword/combo_01"));
}

TEST_F(Numbers, TheTableChoosesTheHandWhateverTheFileIsCalled) {
  EXPECT_THAT(holders({"assassin_w.msm", "--wear", "2000"}), ElementsAre("equip_left"));
  EXPECT_THAT(holders({"assassin_w.msm", "--wear", "2000", "--wear", "10"}), ElementsAre("equip_right"));

  // A dagger and a bow, whose files' names would put them in the right hand.
  write_text(folder / "locale/item_list.txt",
             "1000\tWEAPON\ta.tga\td:/ymir work/item/weapon/21904.gr2\n"
             "2000\tWEAPON\tb.tga\td:/ymir work/item/weapon/set_37_sword.gr2\n");
  const auto held = [&](const char* flag, const char* weapon) {
    return holders({"assassin_w.msm", flag, weapon, "--root", to_text(folder.path())});
  };
  EXPECT_THAT(held("--wear", "1000"), ElementsAre("equip_left", "equip_right"));
  EXPECT_THAT(held("--weapon", "21904"), ElementsAre("equip_left", "equip_right"));
  EXPECT_THAT(held("--wear", "2000"), ElementsAre("equip_left"));
}

TEST_F(Numbers, ASashHangsOnTheSpineAtTheScaleOfItsSeries) {
  EXPECT_THAT(holders({"warrior_m.msm", "--wear", kSash}), ElementsAre("Bip01 Spine2"));
  const auto top = [](const json& posed) { return to_vec3(posed.at("bounds").at("max")).z; };
  const float spine = bone(pose({"warrior_m.msm"}), "Bip01 Spine2").z;
  const float scaled = top(pose({"warrior_m.msm", "--wear", kSash})) - spine;

  write_text(folder / "locale/item_scale.txt", "85015\tJOB_WARRIOR\tM\t146\t154\t154\n");
  const float doubled = top(pose({"warrior_m.msm", "--wear", kSash, "--root", to_text(folder.path())})) - spine;
  EXPECT_NEAR(doubled, 2 * scaled, 0.1);
}

TEST_F(Numbers, ARiderSitsOnTheSaddleWhileEachPlaysItsOwnRun) {
  const json both = pose({"warrior_m.msm", "--mount", kMammoth, "--motion", "run", "--time", "1.1"});
  const json mount = pose({"mob:20246", "--motion", "run", "--time", "1.1"});
  const json rider = pose({"warrior_m.msm", "--motion", "horse/run", "--time", "1.1"});
  EXPECT_LT(glm::distance(bone(both, "saddle"), bone(mount, "saddle")), 0.001);
  EXPECT_LT(glm::distance(bone(both, "mount Bip01 Head"), bone(mount, "Bip01 Head")), 0.001);
  for (const char* name : {"Bip01", "Bip01 Head", "Bip01 L Foot"}) {
    EXPECT_NEAR(glm::distance(bone(both, name), bone(both, "saddle")), glm::length(bone(rider, name)), 0.01) << name;
  }
  const json at_rest = pose({"warrior_m.msm", "--mount", kMammoth});
  EXPECT_LT(glm::distance(bone(at_rest, "Bip01"), bone(at_rest, "saddle")), 1);
  EXPECT_GT(bone(at_rest, "Bip01 Head").z, bone(at_rest, "saddle").z + 40);
}

TEST_F(Numbers, AMountsItemCallsItsRaceAndARiderWithNoClipsIsWarnedOf) {
  EXPECT_EQ(pose({"warrior_m.msm", "--wear", "8766"}), pose({"warrior_m.msm", "--mount", "20158"}));
  EXPECT_EQ(pose({"warrior_m.msm", "--mount", "8766"}), pose({"warrior_m.msm", "--mount", "20158"}));
  EXPECT_THAT(mod({"pose", "warrior_m.msm", "--mount", kMammoth}).err, Not(HasSubstr("[no-riding-clip]")));
  EXPECT_THAT(mod({"pose", "sura_m.msm", "--mount", kMammoth}).err, HasSubstr("[no-riding-clip]"));
}

TEST_F(Numbers, ThreeJsPlaysAnExportedRiderAsPoseGivesIt) {
  const Words rider{"warrior_m.msm", "--mount", kMammoth, "--wear", kSash, "--motion", "run"};
  const Path glb = folder / "rider.glb";
  Words words{"export", "-o", to_text(glb)};
  words.append_range(rider);
  ASSERT_EQ(mod(words).status, 0);
  expect_valid({glb});

  words = rider;
  words.append_range(Words{"--time", "1.1"});
  const json bounds = pose(words).at("bounds");
  Bounds expected;
  for (const char* corner : {"min", "max"}) expected.add(transform_point(kMetin2Basis, to_vec3(bounds.at(corner))));
  const json played = play(glb, "horse/run", {1.1f});
  EXPECT_NEAR(played.at("duration"), 8.0 / 3, 0.001);
  EXPECT_LT(distance_between(played.at("poses").at(0).at("bounds"), expected), 0.002);
}

TEST_F(Numbers, StillPicturesOfARiderSpanOneStride) {
  tasks::Opener opener({.roots = {corpus("tables/metin2-mod"), corpus("metin2")}, .locale = "ro"});
  Diagnostics warnings;
  const kinds::Opened opened = must(opener.open(Path("warrior_m.msm"), {.mount = 20246}, {}, warnings));
  const auto run = must(opener.motion(opened, "run", warnings));
  EXPECT_NEAR(run->duration(), 8.0 / 3, 0.001);
  EXPECT_NEAR(kinds::one_stride(run)->duration(), 2.0 / 3, 0.001);
}

TEST(Riding, TwoLoopsLastUntilTheyEndTogether) {
  EXPECT_NEAR(kinds::common_period(1, 4.0f / 3), 4, 1e-4);
  EXPECT_EQ(kinds::common_period(2, 0.5f), 2);
  EXPECT_EQ(kinds::common_period(0, 3), 3);
  EXPECT_EQ(kinds::common_period(7, 20), 20) << "the common end is too far off";
}

}  // namespace
}  // namespace granary::test
