// Histories of edits: time, dependencies and names. Each `cook()` also compares the output with a clean cook.

#include "base/parallel.hpp"
#include "cook/kitchen.hpp"
#include "support/paths.hpp"

namespace granary::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr int64_t kSecond = FakeDisk::kSecond;

TEST_F(Scenario, ASecondCookDoesNothing) {
  put({{"a.tex", "a"}, {"b.toy", "name a.tex"}, {"notes.txt", "n"}});
  EXPECT_EQ(cook(), "cooked a.tex b.toy");
  EXPECT_EQ(report.platforms[0].full_because, "there is no registry");
  EXPECT_EQ(disk.get("out/pc/b.toy.out"), "toy 1|a.tex");
  disk.advance(kSecond);
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(report.platforms[0].full_because, "");
  EXPECT_EQ(report.platforms[0].unchanged, 2);
  EXPECT_THAT(disk.opened, Each(Not(StartsWith("src/"))));
  EXPECT_THAT(disk.written, Each(Not(StartsWith("out/pc"))));
  EXPECT_EQ(cook(), "");
  EXPECT_THAT(disk.opened, Each(StartsWith("out/.granary/")));
  EXPECT_THAT(disk.written, IsEmpty());
}

TEST_F(Scenario, AnEditCooksOnlyThatAsset) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  put("a.tex", "new");
  EXPECT_EQ(cook(), "cooked a.tex");
}

TEST_F(Scenario, NewDatesCookNothingAndAreRememberedAfterwards) {
  const Tree files{{"a.tex", "a"}, {"b.toy", "include c.txt"}, {"c.txt", "c"}};
  start(files);
  put(files);
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(disk.opened.count("src/a.tex"), 1);
  EXPECT_EQ(cook(), "");
  EXPECT_THAT(disk.opened, Each(Not(StartsWith("src/"))));
}

TEST_F(Scenario, OtherBytesWithAnOlderDateAreCooked) {
  start({{"a.tex", "a"}});
  put("a.tex", "older");
  disk.set_date("src/a.tex", 5 * kSecond);
  EXPECT_EQ(cook(), "cooked a.tex");
}

TEST_F(Scenario, AnEditThatKeepsSizeAndDateIsCooked) {
  start({{"a.tex", "a"}});
  const int64_t date = disk.date_of("src/a.tex");
  put("a.tex", "b");
  disk.set_date("src/a.tex", date);
  EXPECT_EQ(cook(), "cooked a.tex");
}

TEST_F(Scenario, AnEditWithinOneTickIsCooked) {
  disk.tick_ns = 2 * kSecond;
  disk.put("src/a.tex", "a");
  const FileVersion recorded = disk.status("src/a.tex").version;
  disk.advance(kSecond);
  EXPECT_EQ(cook(), "cooked a.tex");
  disk.put("src/a.tex", "b");
  ASSERT_EQ(disk.status("src/a.tex").version, recorded);
  disk.advance(60 * kSecond);
  EXPECT_EQ(cook(), "cooked a.tex");
}

TEST_F(Scenario, APartialCookDoesNotHideAnEditWithinOneTick) {
  disk.tick_ns = 2 * kSecond;
  disk.put("src/a.tex", "a");
  disk.put("src/b.tex", "b");
  EXPECT_EQ(cook(), "cooked a.tex b.tex");
  disk.put("src/a.tex", "x");
  disk.advance(60 * kSecond);
  put("b.tex", "new");
  options.only = {cook::Glob("b.tex")};
  EXPECT_EQ(cook_partly(), "cooked b.tex");
  options.only.clear();
  EXPECT_EQ(cook(), "cooked a.tex");
}

TEST_F(Scenario, FutureDatesAndAClockSetBackSettle) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  put("a.tex", "future");
  disk.set_date("src/a.tex", disk.now_ns() + 9999 * kSecond);
  EXPECT_EQ(cook(), "cooked a.tex");
  EXPECT_EQ(cook(), "");
  disk.advance(-500 * kSecond);
  put("b.tex", "past");
  EXPECT_EQ(cook(), "cooked b.tex");
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, SwappedFilesFollowTheirContents) {
  start({{"a.tex", "1"}, {"b.tex", "2"}});
  move("a.tex", "swap");
  move("b.tex", "a.tex");
  move("swap", "b.tex");
  EXPECT_EQ(cook(), "cooked a.tex b.tex");
}

TEST_F(Scenario, AnUndoneEditComesFromTheCache) {
  start({{"a.tex", "1"}, {"b.toy", "include a.tex"}});
  put("a.tex", "2");
  EXPECT_EQ(cook(), "cooked a.tex b.toy");
  put("a.tex", "1");
  EXPECT_EQ(cook(), "from_cache a.tex b.toy");
  EXPECT_EQ(toys.runs, 0);
}

TEST_F(Scenario, AMovedOrCopiedProjectCooksNothing) {
  start({{"a.tex", "a"}, {"d/b.toy", "name a.tex"}});
  disk.move("src", root = "moved/src");
  disk.move("out", output = "moved/out");
  EXPECT_EQ(cook(), "");
  disk.copy_from(disk, "moved", "copy");
  root = "copy/src";
  output = "copy/out";
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, AConsumerFollowsTheBytesItReads) {
  start({{"a.toy", "include b.txt"}, {"b.txt", "1"}, {"c.toy", "c"}});
  put("b.txt", "2");
  EXPECT_EQ(cook(), "cooked a.toy");
}

TEST_F(Scenario, AModelThatOnlyNamesATextureIsSpared) {
  start({{"model.toy", "name skin.tex"}, {"skin.tex", "1"}});
  put("skin.tex", "2");
  EXPECT_EQ(cook(), "cooked skin.tex; spared model.toy");
}

TEST_F(Scenario, AnExportThatEmbedsTheTextureIsCooked) {
  platforms = {"pc", "export"};
  start({{"model.toy", "name skin.tex"}, {"skin.tex", "1"}});
  put("skin.tex", "2");
  EXPECT_EQ(cook(), "cooked skin.tex; spared model.toy | cooked model.toy skin.tex");
}

TEST_F(Scenario, AChainIsRightAfterOneRun) {
  start({{"a.toy", "use b.toy"}, {"b.toy", "use c.toy"}, {"c.toy", "1"}, {"d.toy", "d"}});
  put("c.toy", "2");
  EXPECT_EQ(cook(), "cooked a.toy b.toy c.toy");
  EXPECT_EQ(disk.get("out/pc/a.toy.out"), "toy 1|toy 1|toy 1|2");
}

TEST_F(Scenario, EachCornerOfADiamondIsCookedOnce) {
  start({{"top.toy", "use l.toy\nuse r.toy"}, {"l.toy", "use base.toy"}, {"r.toy", "use base.toy"}, {"base.toy", "1"}});
  put("base.toy", "2");
  with_jobs(4, [&] { EXPECT_EQ(cook(), "cooked base.toy l.toy r.toy top.toy"); });
  EXPECT_EQ(toys.runs, 4);
}

TEST_F(Scenario, AnIdenticalResultStopsTheRecooking) {
  start({{"a.toy", "use b.toy"}, {"b.toy", "use c.toy"}, {"c.toy", "1"}});
  put("c.toy", "1\n# a comment");
  EXPECT_EQ(cook(), "cooked c.toy; spared a.toy b.toy");
  EXPECT_THAT(disk.written, Each(Not(StartsWith("out/pc"))));
}

TEST_F(Scenario, AClipDependsOnTheSkeletonAlone) {
  start({{"clip.toy", "use model.toy skeleton"}, {"model.toy", "skeleton s\nmesh"}});
  put("model.toy", "skeleton s\nother-mesh");
  EXPECT_EQ(cook(), "cooked model.toy; spared clip.toy");
  put("model.toy", "skeleton t\nother-mesh");
  EXPECT_EQ(cook(), "cooked clip.toy model.toy");
}

TEST_F(Scenario, AnAddedReferenceIsHonoured) {
  start({{"a.toy", "a"}, {"b.txt", "1"}});
  put("a.toy", "include b.txt");
  EXPECT_EQ(cook(), "cooked a.toy");
  put("b.txt", "2");
  EXPECT_EQ(cook(), "cooked a.toy");
}

TEST_F(Scenario, ARemovedReferenceIsForgotten) {
  start({{"a.toy", "include b.txt"}, {"b.txt", "1"}});
  put("a.toy", "a");
  EXPECT_EQ(cook(), "cooked a.toy");
  put("b.txt", "2");
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, AMissingFileThatAppearsEndsTheWarning) {
  start({{"a.toy", "name b.tex"}});
  EXPECT_THAT(problems(), ElementsAre("toy-missing a.toy"));
  put("b.tex", "b");
  EXPECT_EQ(cook(), "cooked a.toy b.tex");
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Scenario, AReferenceFollowsTheFileThatTakesPrecedence) {
  start({{"a.toy", "name near.tex far.tex"}, {"far.tex", "f"}});
  put("near.tex", "n");
  EXPECT_EQ(cook(), "cooked a.toy near.tex");
  erase("near.tex");
  EXPECT_EQ(cook(), "from_cache a.toy; removed near.tex");
}

TEST_F(Scenario, ADeletedTargetIsReportedWithItsReferrer) {
  start({{"a.toy", "name b.tex"}, {"b.tex", "b"}});
  erase("b.tex");
  EXPECT_EQ(cook(), "cooked a.toy; removed b.tex");
  EXPECT_THAT(problems(), ElementsAre("toy-missing a.toy"));
  EXPECT_THAT(report.platforms[0].diagnostics[0].message, HasSubstr("b.tex"));
}

TEST_F(Scenario, AListedFolderIsWatchedForNamesOnly) {
  start({{"a.toy", "list d"}, {"d/1.txt", "1"}, {"d0.txt", "beside it"}});
  put("d/deep/2.txt", "2");
  EXPECT_EQ(cook(), "cooked a.toy");
  put({{"d/1.txt", "edited"}, {"d.txt", "beside it"}});
  EXPECT_EQ(cook(), "");
  erase("d/1.txt");
  EXPECT_EQ(cook(), "cooked a.toy");
}

TEST_F(Scenario, AssetsMayNameEachOther) {
  settings = "roots = ['a.toy']";
  put({{"a.toy", "name b.toy"}, {"b.toy", "name a.toy"}});
  EXPECT_EQ(cook(), "cooked a.toy b.toy");
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, ACycleOfResultsIsShown) {
  start({{"a.toy", "use b.toy"}, {"b.toy", "b"}, {"c.toy", "use a.toy"}, {"d.toy", "d"}});
  put("b.toy", "use a.toy");
  for (const int jobs : {1, 4, 4, 4}) {
    with_jobs(jobs, [&] { EXPECT_EQ(cook(), "failed a.toy b.toy c.toy"); });
    EXPECT_THAT(problems(), ElementsAre("cook-cycle a.toy", "cook-cycle b.toy", "cook-cycle c.toy"));
    EXPECT_THAT(report.platforms[0].diagnostics[0].message, HasSubstr("a.toy -> b.toy -> a.toy"));
  }
  put("b.toy", "mended");
  EXPECT_EQ(cook(), "cooked a.toy b.toy c.toy");
}

TEST_F(Scenario, ADeletedSourceGoesFromEveryPlatform) {
  platforms = {"pc", "export"};
  start({{"d/a.tex", "a"}, {"b.tex", "b"}});
  erase("d/a.tex");
  EXPECT_EQ(cook(), "removed d/a.tex | removed d/a.tex");
  Diagnostics ignored;
  for (const cook::PlatformDiff& diff : must(cook::diff(project(), true, ignored))) {
    EXPECT_THAT(diff.packages, Each(testing::Key(Not("d/a.tex"))));
  }
}

TEST_F(Scenario, RenamingMovesTheOutputs) {
  start({{"d/a.tex", "a"}, {"b.tex", "b"}});
  move("b.tex", "c.tex");
  move("d", "e");
  EXPECT_EQ(cook(), "cooked c.tex e/a.tex; removed b.tex d/a.tex");
}

TEST_F(Scenario, AChangeOfCaseAloneCooksNothing) {
  for (const bool ignores_case : {false, true}) {
    Kitchen kitchen;
    kitchen.disk.ignores_case = ignores_case;
    kitchen.start({{"dir/a.tex", "a"}});
    kitchen.move("dir/a.tex", "dir/A.TEX");
    kitchen.move("dir", "Dir");
    EXPECT_EQ(kitchen.cook(), "");
    EXPECT_THAT(kitchen.shipped(), ElementsAre(testing::Key("dir/a.tex.out"), testing::Key("granary.manifest")));
  }
}

TEST_F(Scenario, AnySpellingFindsTheSameFile) {
  put({{"a.toy", "include D:\\Work\\B.TXT\ninclude work/./b.txt"}, {"WORK/b.Txt", "1"}});
  EXPECT_EQ(cook(), "cooked a.toy");
  EXPECT_EQ(disk.get("out/pc/a.toy.out"), "toy 1|1|1");
  put("WORK/b.Txt", "2");
  EXPECT_EQ(cook(), "cooked a.toy");
}

TEST_F(Scenario, TwoFilesWithOneNameAreAnError) {
  start({{"a.tex", "lower"}});
  put("A.tex", "upper");
  EXPECT_EQ(cook(), "cooked a.tex");
  EXPECT_TRUE(report.failed());
  EXPECT_THAT(report.diagnostics.at(0).message, HasSubstr("'A.tex' and 'a.tex'"));
  erase("A.tex");
  EXPECT_EQ(cook(), "from_cache a.tex");
  EXPECT_FALSE(report.failed());
}

TEST_F(Scenario, TwoPackagesWithOneOutputBothFail) {
  start({{"a.toy.tex", "texture"}});
  put("a.toy", "also .tex.out");
  EXPECT_EQ(cook(), "failed a.toy a.toy.tex");
  EXPECT_THAT(report.platforms[0].diagnostics.at(0).message, HasSubstr("'a.toy' and 'a.toy.tex'"));
  EXPECT_EQ(cook(), "failed a.toy a.toy.tex");
  erase("a.toy");
  EXPECT_EQ(cook(), "from_cache a.toy.tex");
}

TEST_F(Scenario, AFileBecomesAFolderAndBack) {
  start({{"a.tex", "file"}});
  put("a.tex/b.tex", "inside");
  EXPECT_EQ(cook(), "cooked a.tex/b.tex; removed a.tex");
  put("a.tex", "file");
  EXPECT_EQ(cook(), "from_cache a.tex; removed a.tex/b.tex");
  // Here it is the output that turns into a folder.
  move("a.tex", "a.tex.out/c.tex");
  EXPECT_EQ(cook(), "cooked a.tex.out/c.tex; removed a.tex");
  move("a.tex.out/c.tex", "a.tex");
  EXPECT_EQ(cook(), "from_cache a.tex; removed a.tex.out/c.tex");
}

// Links and limits on names need the real disk.
class RealScenario : public testing::Test {
 protected:
  std::string cook() {
    const FolderSource source(to_text(folder / "src"));
    report = must(cook::cook({&source, {toys.platform("pc")}, {}, to_text(folder / "out")}, {}));
    const TempFolder clean;
    must(cook::cook({&source, {toys.platform("pc")}, {}, to_text(clean.path())}, {}));
    EXPECT_EQ(read_tree(real_disk(), to_text(folder / "out/pc")), read_tree(real_disk(), to_text(clean / "pc")));
    return work_of(report.platforms[0]);
  }

  TempFolder folder;
  Toys toys;
  cook::CookReport report;
};

TEST_F(RealScenario, AwkwardNamesAreCookedOnce) {
  const std::string long_name = std::string(200, 'd') + "/" + std::string(240, 'f') + ".tex";
#ifdef _WIN32
  const std::string korean = "Àü»ç.tex";  // A name cannot hold CP949's bytes there; unpackers leave this instead.
#else
  const std::string korean = "\xC0\xFC\xBB\xE7.tex";
#endif
  for (const std::string& name : {std::string("a b/c d.tex"), long_name, korean}) {
    write_text(folder / "src" / name, "pixels");
  }
  EXPECT_EQ(cook(), "cooked a b/c d.tex " + long_name + " 전사.tex");
  EXPECT_EQ(cook(), "");
}

#ifndef _WIN32
TEST_F(RealScenario, LoopsAndClimbsAreRefused) {
  write_text(folder / "secret.txt", "secret");
  write_text(folder / "src/d/a.toy", "include ../secret.txt");
  write_text(folder / "src/b.toy", "also /../../../escaped");
  write_text(folder / "src/..\\..\\c.tex", "climbs by its name");
  std::filesystem::create_directory_symlink("..", folder / "src/d/loop");
  EXPECT_EQ(cook(), "cooked d/a.toy; failed ../../c.tex b.toy");
  EXPECT_THAT(codes_of(report.diagnostics), ElementsAre("link-loop"));
  EXPECT_THAT(codes_of(report.platforms[0].diagnostics),
              ElementsAre("cook-unsafe-name", "cook-unsafe-name", "toy-missing"));
  EXPECT_EQ(read_text(folder / "out/pc/d/a.toy.out"), "toy 1");
  EXPECT_EQ(must(real_disk().list(to_text(folder.path()), false)).size(), 3);  // secret.txt, src and out
  EXPECT_EQ(must(real_disk().list(to_text(folder / "out"), false)).size(), 2);
}
#endif

TEST_F(Scenario, AnOutputInsideTheSourcesIsNoInput) {
  output = "src/cooked";
  put({{"a.toy", "also .tex"}, {"b.toy", "list cooked"}});
  EXPECT_EQ(cook(), "cooked a.toy b.toy");
  EXPECT_EQ(cook(), "");
  output = "src/second";  // Nor is that of an earlier cook.
  EXPECT_EQ(cook_partly(), "cooked a.toy b.toy");
}

TEST_F(Scenario, AnUnreadableFolderKeepsItsOutputsAndTheRestIsCooked) {
  start({{"d/a.tex", "a"}, {"b.tex", "b"}});
  const Tree before = read_tree(disk, "out/pc");
  ASSERT_TRUE(before.contains("d/a.tex.out"));
  disk.unreadable = {"src/d"};
  const cook::CookReport report = must(try_cook());
  EXPECT_TRUE(report.failed());
  EXPECT_THAT(codes_of(report.diagnostics), ElementsAre("file-unreadable"));
  EXPECT_EQ(report.platforms[0].unchanged, 1U);
  EXPECT_EQ(read_tree(disk, "out/pc"), before);
  disk.unreadable.clear();
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, AMissingEmptyOrUnreadableRootDeletesNothing) {
  start({{"d/a.tex", "a"}, {"b.tex", "b"}});
  const Tree before = read_tree(disk, "out");
  disk.unreadable = {"src"};
  EXPECT_EQ(code_of(try_cook()), "file-unreadable");
  disk.unreadable.clear();
  disk.move("src", "away");
  EXPECT_EQ(code_of(try_cook()), "file-not-found");
  put("granary.toml", "");
  EXPECT_EQ(code_of(try_cook()), cook::kNoSources.id);
  EXPECT_EQ(read_tree(disk, "out"), before);
  disk.move("away", "src");
  EXPECT_EQ(cook(), "");
}

}  // namespace
}  // namespace granary::test
