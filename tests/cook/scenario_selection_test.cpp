// Settings, platforms, selection, generators and explanations.

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cook/kitchen.hpp"
#include "cook/why.hpp"
#include "platforms/archive_writer.hpp"

namespace granary::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

cook::Explanation explain(Kitchen& kitchen, std::string_view package) {
  return must(cook::explain(kitchen.disk, kitchen.output, "pc", package));
}

std::string why(Kitchen& kitchen, std::string_view package) { return join(describe(explain(kitchen, package)), "\n"); }

TEST_F(Scenario, ASettingCooksOnlyItsReaders) {
  start({{"a.tex", "a"}, {"b.tex", "b"}, {"c.toy", "name a.tex"}});
  settings = "[[settings]]\nsize = 4";
  EXPECT_EQ(cook(), "cooked a.tex b.tex");
}

TEST_F(Scenario, AnUnreadOrReformattedSettingCooksNothing) {
  settings = "[[settings]]\nsize = 4";
  start({{"a.tex", "a"}, {"granary.toml", settings}});
  put("granary.toml", settings = "# Sizes\r\n[settings]\r\n  size   = 4.0\r\n  unread = 7\r\n");
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, AnAssetFollowsItsOwnSetting) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  settings = "[[settings]]\nmatch = 'a.tex'\nsize = 4";
  EXPECT_EQ(cook(), "cooked a.tex");
  settings = "[[settings]]\nmatch = 'a.tex'\nsize = 8";
  EXPECT_EQ(cook(), "cooked a.tex");
  settings = "";
  EXPECT_EQ(cook(), "from_cache a.tex");
}

TEST_F(Scenario, ARecipesVersionCooksItsAssetsAndTheirConsumers) {
  start({{"a.tex", "a"}, {"names.toy", "name a.tex"}, {"uses.toy", "use a.tex"}, {"other.toy", "x"}});
  toys.texture_version = 2;
  EXPECT_EQ(cook(), "cooked a.tex uses.toy; spared names.toy");
}

TEST_F(Scenario, PlatformsDoNotDisturbEachOther) {
  start({{"a.tex", "a"}});
  platforms = {"export"};
  EXPECT_EQ(cook(), "cooked a.tex");
  EXPECT_THAT(disk.written, Each(Not(StartsWith("out/pc"))));
  platforms = {"pc"};
  EXPECT_EQ(cook(), "");
  platforms = {"pc", "export"};
  EXPECT_EQ(cook(), " | ");
}

TEST_F(Scenario, AnEditWaitsForTheOtherPlatform) {
  platforms = {"pc", "export"};
  start({{"a.tex", "a"}});
  put("a.tex", "b");
  platforms = {"pc"};
  EXPECT_EQ(cook(), "cooked a.tex");
  platforms = {"pc", "export"};
  EXPECT_EQ(cook(), " | cooked a.tex");
}

TEST_F(Scenario, AnExcludedAssetVanishesAndReturns) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  settings = "never_cook = ['a.*']";
  EXPECT_EQ(cook(), "removed a.tex");
  EXPECT_FALSE(shipped().contains("a.tex.out"));
  settings = "";
  EXPECT_EQ(cook(), "from_cache a.tex");
}

TEST_F(Scenario, ANeverShippedFileStillFeedsItsConsumers) {
  settings = "never_cook = ['work/']";
  start({{"a.toy", "include work/a.tex"}, {"b.toy", "use work/b.tex"}, {"work/a.tex", "1"}, {"work/b.tex", "1"}});
  put("work/a.tex", "2");
  EXPECT_EQ(cook(), "cooked a.toy");
  put("work/b.tex", "2");
  EXPECT_EQ(cook(), "cooked b.toy work/b.tex");
  EXPECT_THAT(shipped(), Each(testing::Key(Not(StartsWith("work")))));
  settings = "";
  EXPECT_EQ(cook(), "cooked work/a.tex; from_cache work/b.tex");
}

TEST_F(Scenario, OnlyWhatTheRootsReachShips) {
  settings = "roots = ['hero.toy']";
  put({{"hero.toy", "name sword.toy"}, {"sword.toy", "name steel.tex"}, {"steel.tex", "s"}, {"junk.toy", "error"}});
  EXPECT_EQ(cook(), "cooked hero.toy steel.tex sword.toy");
  put("hero.toy", "unarmed");
  EXPECT_EQ(cook(), "cooked hero.toy; removed steel.tex sword.toy");
  settings = "roots = ['hero.toy', 'sword.toy', 'typo']";
  EXPECT_EQ(cook(), "from_cache steel.tex sword.toy");
  EXPECT_THAT(problems(), ElementsAre("cook-no-match granary.toml"));
}

TEST_F(Scenario, OnlyLeavesTheOtherEditsPending) {
  start({{"a.tex", "1"}, {"b.tex", "1"}, {"c.toy", "include a.tex"}, {"d.tex", "1"}});
  put({{"a.tex", "2"}, {"b.tex", "2"}});
  erase("d.tex");
  Tree expected = shipped();
  options.only = {cook::Glob("A.tex")};
  EXPECT_EQ(cook_partly(), "cooked a.tex");
  expected["a.tex.out"] = "pc 1 0 2";
  expected["granary.manifest"] = shipped()["granary.manifest"];
  EXPECT_EQ(shipped(), expected);
  options.only.clear();
  EXPECT_EQ(cook(), "cooked b.tex c.toy; removed d.tex");
}

TEST_F(Scenario, OnlyTakesAGeneratorWithItsPartsOrOnePartAlone) {
  start({{"m.map", "0 1"}, {"m/0.area", "a"}, {"m/1.area", "b"}});
  put({{"m/0.area", "c"}, {"m/1.area", "d"}});
  options.only = {cook::Glob("m/1")};
  EXPECT_EQ(cook_partly(), "cooked m/1");
  options.only = {cook::Glob("m.map")};
  EXPECT_EQ(cook(), "cooked m/0");
}

TEST_F(Scenario, AnEditedExternalActorCooksItsOwnPartAlone) {
  start({{"m.map", "0 1"}, {"m/0.area", "a"}, {"m/1.area", "b"}});
  put("m/1.area", "moved");
  EXPECT_EQ(cook(), "cooked m/1; spared m.map m/0");
}

TEST_F(Scenario, SurplusOutputsGo) {
  start({{"m.map", "0 1 2"}, {"clips.toy", "also .walk\nalso .run"}});
  put({{"m.map", "0 1"}, {"clips.toy", "also .walk"}});
  EXPECT_EQ(cook(), "cooked clips.toy m.map; spared m/0 m/1; removed m/2");
  erase("m.map");
  EXPECT_EQ(cook(), "removed m.map m/0 m/1");
}

TEST_F(Scenario, AGeneratedNameMayNotBeThatOfASource) {
  put({{"m.map", "0 a.tex"}, {"m/a.tex", "a"}});
  EXPECT_EQ(cook(), "cooked m.map m/0 m/a.tex");
  EXPECT_THAT(problems(), ElementsAre("cook-output-clash m.map"));
}

TEST_F(Scenario, ASourceIsDecodedOnceForAllPlatforms) {
  platforms = {"pc", "export"};
  put({{"a.tex", "a"}, {"b.tex", "b"}});
  EXPECT_EQ(cook(), "cooked a.tex b.tex | cooked a.tex b.tex");
  EXPECT_EQ(toys.decodes, 2);
}

TEST_F(Scenario, AFullCookRunsEveryRecipeAndStillRemovesWhatIsStale) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  erase("b.tex");
  options.full = true;
  EXPECT_EQ(cook(), "cooked a.tex; removed b.tex");
  EXPECT_EQ(report.platforms[0].full_because, "--full was given");
}

TEST_F(Scenario, TheArchiveAndLooseFilesReplaceEachOther) {
  start({{"d/a.tex", "a"}, {"b.tex", "b"}});
  options.writer = platforms::archive_writer();
  EXPECT_EQ(cook(), "restored b.tex d/a.tex");
  EXPECT_THAT(shipped(), ElementsAre(testing::Key("granary.archive"), testing::Key("granary.manifest")));
  put("b.tex", "new");
  EXPECT_EQ(cook(), "cooked b.tex");
  EXPECT_EQ(cook(), "");
  EXPECT_THAT(disk.written, Each(Not(StartsWith("out/pc"))));
  std::string damaged = disk.get("out/pc/granary.archive");
  damaged.back() ^= 1;
  disk.put("out/pc/granary.archive", damaged);
  EXPECT_EQ(cook(), "restored d/a.tex");
  options.writer = cook::loose_writer();
  EXPECT_EQ(cook(), "restored b.tex d/a.tex");
}

TEST_F(Scenario, ThreadsListingOrderAndPlaceChangeNothing) {
  Tree files{{"m.map", "0 1"}, {"all.toy", "list d\nuse d/3.toy"}};
  for (int i = 0; i < 20; ++i) files[fmt::format("d/{}.toy", i)] = i == 19 ? "end" : fmt::format("use d/{}.toy", i + 1);
  put(files);
  std::string work;
  with_jobs(1, [&] { work = cook(); });
  Kitchen other;
  other.root = "else/where";
  other.output = "far/away";
  other.disk.lists_backwards = true;
  other.disk.advance(12345 * FakeDisk::kSecond);
  other.put(files);
  with_jobs(8, [&] { EXPECT_EQ(other.cook(), work); });
  EXPECT_EQ(other.shipped(), shipped());
  EXPECT_EQ(report.platforms[0].cooked.size(), 24);
}

TEST_F(Scenario, AnAssetCooksTheSameAloneAndAfterOthers) {
  const Tree files{{"z.toy", "use b.toy\ninclude c.txt\nname a.tex"}, {"a.tex", "a"}, {"b.toy", "b"}, {"c.txt", "c"}};
  put(files);
  EXPECT_EQ(cook(), "cooked a.tex b.toy z.toy");
  Kitchen alone;
  alone.put(files);
  alone.options.only = {cook::Glob("z.toy")};
  EXPECT_EQ(alone.cook_partly(), "cooked z.toy");
  EXPECT_EQ(alone.disk.get("out/pc/z.toy.out"), disk.get("out/pc/z.toy.out"));
  EXPECT_EQ(explain(alone, "z.toy").record.work.reads.size(), 3);
  EXPECT_EQ(explain(alone, "z.toy").record.work.reads, explain(*this, "z.toy").record.work.reads);
}

TEST_F(Scenario, VerifyNamesTheFirstByteThatAHiddenInputChanged) {
  toys.hidden = "abcdef";
  start({{"a.toy", "hidden"}, {"b.toy", "honest"}});
  options.verify = true;
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(toys.runs, 2);
  toys.hidden = "abcXef";
  EXPECT_EQ(cook_partly(), "failed a.toy");
  EXPECT_THAT(problems(), ElementsAre("cook-not-reproducible a.toy"));
  EXPECT_THAT(report.platforms[0].diagnostics[0].message, HasSubstr("'a.toy.out', from byte 9 on"));
}

TEST_F(Scenario, WhyGivesTheChainBackToAFileSettingOrRecipe) {
  start({{"a.toy", "use b.toy"},
         {"b.toy", "use c.tex\ninclude d.txt"},
         {"c.tex", "1"},
         {"d.txt", "1"},
         {"e.toy", "name b.toy"}});
  put("d.txt", "2");
  EXPECT_EQ(cook(), "cooked a.toy b.toy; spared e.toy");
  EXPECT_EQ(why(*this, "A.toy.out"),
            "In the last cook it was cooked because what it reads of the result of 'b.toy' changed.\n"
            "'b.toy' was cooked because the file 'd.txt' changed.\n"
            "It ships because no roots are set, so everything does.");
  EXPECT_THAT(why(*this, "e.toy"), StartsWith("The last cook spared it: it depends on b.toy,"));
  EXPECT_THAT(why(*this, "c.tex"), StartsWith("The last cook kept it"));

  settings = "[settings]\nsize = 4";
  EXPECT_EQ(cook(), "cooked a.toy b.toy c.tex");
  EXPECT_THAT(why(*this, "a.toy"), HasSubstr("'c.tex' was cooked because a setting changed: size (unset to 4)."));
  toys.texture_version = 2;
  EXPECT_EQ(cook(), "cooked a.toy b.toy c.tex; spared e.toy");
  EXPECT_THAT(why(*this, "a.toy"), HasSubstr("its recipe changed: script:texture (now version 2)."));
  EXPECT_EQ(cook(), "");
  EXPECT_THAT(why(*this, "a.toy"), StartsWith("The last cook kept it"));
}

TEST_F(Scenario, WhyGivesTheChainBackToARoot) {
  settings = "roots = ['*.map']\nnever_cook = ['raw.tex']";
  put({{"m.map", "0"},
       {"m/0.area", "name tree.toy"},
       {"tree.toy", "name bark.tex"},
       {"bark.tex", "b"},
       {"raw.tex", "r"},
       {"lost.tex", "l"}});
  EXPECT_EQ(cook(), "cooked bark.tex m.map m/0 tree.toy");
  EXPECT_THAT(why(*this, "bark.tex"), HasSubstr("the root '*.map': m.map -> m/0 -> tree.toy -> bark.tex"));
  EXPECT_THAT(why(*this, "raw.tex"), HasSubstr("never_cook"));
  EXPECT_THAT(why(*this, "lost.tex"), HasSubstr("no root reaches it"));
  EXPECT_THAT(cook::explain(disk, output, "pc", "brak.tex").error().message, HasSubstr("did you mean 'bark.tex'"));
}

TEST_F(Scenario, ADryRunWritesNothingAndListsWhatTheCookThenDoes) {
  const auto rehearse_and_cook = [&](const std::string& expected) {
    options.dry_run = true;
    EXPECT_EQ(cook_partly(), expected);
    EXPECT_THAT(disk.written, IsEmpty());
    options.dry_run = false;
    EXPECT_EQ(cook(), expected);
  };
  put({{"a.toy", "use b.toy"}, {"b.toy", "1"}, {"c.tex", "c"}, {"m.map", "0"}});
  rehearse_and_cook("cooked a.toy b.toy c.tex m.map m/0");
  put({{"b.toy", "2"}, {"m.map", "1"}});
  disk.put("out/pc/c.tex.out", "damaged");
  rehearse_and_cook("cooked a.toy b.toy m.map m/1; restored c.tex; removed m/0");
  put("c.tex", "new");
  disk.put("out/.granary/pc.registry", "damaged");
  rehearse_and_cook("cooked c.tex; from_cache a.toy b.toy m.map m/1");
}

TEST_F(Scenario, DiffShowsAllTwelveStatesAndWritesNothing) {
  settings = "never_cook = ['*.raw']";
  put({{"same.tex", "1"},
       {"edited.tex", "1"},
       {"gone.tex", "1"},
       {"same.toy", "error"},
       {"edited.txt", "1"},
       {"gone.txt", "1"},
       {"same.raw", "1"},
       {"edited.raw", "1"},
       {"gone.raw", "1"}});
  EXPECT_EQ(cook(), "cooked edited.tex gone.tex same.tex; failed same.toy");
  for (const std::string extension : {".tex", ".txt", ".raw"}) {
    put("edited" + extension, "2");
    erase("gone" + extension);
  }
  put("new.tex", "1");
  cook::Project changed = project();
  changed.platforms[0].recipes[2].version = 2;
  changed.platforms[0].recipes.pop_back();
  disk.written.clear();
  Diagnostics ignored;
  std::vector<std::string> states;
  for (const auto& [name, state] : must(cook::diff(changed, true, ignored)).at(0).packages) {
    states.push_back(name + " " + to_string(state));
  }
  EXPECT_THAT(states,
              testing::ElementsAreArray(
                  {"edited.raw ModifiedNeverCookPlaceholder", "edited.tex ModifiedCooked",
                   "edited.txt ModifiedUncooked", "gone.raw RemovedNeverCookPlaceholder", "gone.tex RemovedCooked",
                   "gone.txt RemovedUncooked", "new.tex New", "same.raw IdenticalNeverCookPlaceholder",
                   "same.tex IdenticalCooked", "same.toy IdenticalUncooked", "script:map ModifiedScript",
                   "script:texture IdenticalScript", "script:tile RemovedScript", "script:toy IdenticalScript"}));
  EXPECT_THAT(disk.written, IsEmpty());
}

}  // namespace
}  // namespace granary::test
