// The cook touches only what it wrote: links, the user's files, and outputs in each other's way.

#include "base/parallel.hpp"
#include "cook/kitchen.hpp"
#include "cook/toy_writer.hpp"
#include "platforms/archive_writer.hpp"

namespace granary::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Ownership : public Scenario {};

std::vector<cook::WriterKind> every_writer() {
  return {cook::loose_writer(), platforms::archive_writer(), box_writer()};
}

TEST_F(Ownership, NothingIsWrittenThroughALink) {
  const Tree sources{{"d/a.tex", "a"}, {"d/a.tex.out", "a source"}, {"d/deep/b.tex", "b"}, {"c.tex", "c"}};
  put(sources);
  disk.make_link("out/pc/d", "src/d");
  EXPECT_EQ(cook_partly(), "cooked c.tex; failed d/a.tex d/deep/b.tex");
  EXPECT_THAT(problems(), testing::Each("cook-in-the-way out/pc/d"));
  EXPECT_EQ(read_tree(disk, "src"), sources);
  disk.erase("out/pc/d");
  EXPECT_EQ(cook(), "from_cache d/a.tex d/deep/b.tex");
}

TEST_F(Ownership, NothingIsRemovedThroughALink) {
  start({{"d/e/a.tex", "a"}, {"b.tex", "b"}});
  disk.move("out/pc/d", "kept");
  disk.make_link("out/pc/d", "kept");
  const Tree kept = read_tree(disk, "kept");
  erase("d");
  EXPECT_EQ(cook_partly(), "removed d/e/a.tex");
  EXPECT_EQ(read_tree(disk, "kept"), kept);
  EXPECT_EQ(shipped()["d"], "<link>");
}

TEST_F(Ownership, ALinkInAnOutputsPlaceStays) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  disk.make_link("out/pc/a.tex.out", "src/a.tex");
  disk.make_link("out/pc/b.tex.out", "nowhere");
  EXPECT_EQ(cook_partly(), "failed a.tex b.tex");
  EXPECT_EQ(shipped()["a.tex.out"], "<link>");
  EXPECT_EQ(shipped()["b.tex.out"], "<link>");
  EXPECT_EQ(disk.get("src/a.tex"), "a");
}

TEST_F(Ownership, LinksAmongTheCooksRecordsAreRefused) {
  for (const char* name : {"staging", "pc.journal"}) {
    Kitchen kitchen;
    kitchen.put("a.tex", "a");
    kitchen.disk.make_link(std::string("out/.granary/") + name, name[0] == 's' ? "src" : "src/a.tex");
    EXPECT_EQ(code_of(kitchen.try_cook()), cook::kInTheWay.id);
    EXPECT_EQ(kitchen.disk.get("src/a.tex"), "a");
  }
}

TEST_F(Ownership, TrimmingTheCacheSparesOtherFiles) {
  settings = "[cache]\nmax_size_mb = 0";
  disk.put("out/.granary/cache/cas/notes.tmp", "mine");
  start({{"a.tex", "a"}});
  EXPECT_EQ(disk.get("out/.granary/cache/cas/notes.tmp"), "mine");
}

TEST_F(Ownership, TheUsersFileUnderAnOutputsNameSurvivesAKillAtAnyWrite) {
  for (const cook::WriterKind& first : every_writer()) {
    for (size_t writes = 0;; ++writes) {
      SCOPED_TRACE(fmt::format("{} killed after {} writes", first.name, writes));
      Kitchen kitchen;
      kitchen.put({{"a.tex", "a"}, {"b.tex", "b"}});
      kitchen.disk.put("out/pc/a.tex.out", "mine");
      kitchen.options.writer = first;
      kitchen.disk.kill_after(writes);
      with_jobs(1, [&] { std::ignore = kitchen.try_cook(); });
      const bool was_killed = kitchen.disk.recover();
      kitchen.options = {.full = true};
      EXPECT_EQ(kitchen.cook_partly(), "cooked b.tex; failed a.tex");
      kitchen.erase("a.tex");
      kitchen.cook_partly();
      ASSERT_EQ(kitchen.disk.get("out/pc/a.tex.out"), "mine");
      if (!was_killed) break;
    }
  }
}

TEST_F(Ownership, AFileWithTheOutputsBytesNeedsNoOtherProof) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  disk.erase("out/.granary");
  disk.erase("out/pc/granary.manifest");
  put("b.tex", "edited");
  EXPECT_EQ(cook_partly(), "cooked a.tex; failed b.tex");
}

TEST_F(Ownership, NoContainerOrManifestReplacesTheUsersFile) {
  const std::pair<cook::WriterKind, std::string> cases[] = {{platforms::archive_writer(), "granary.archive"},
                                                            {box_writer(), "boxes/top.box"},
                                                            {box_writer(), "boxes"},
                                                            {cook::loose_writer(), "granary.manifest"}};
  for (const auto& [writer, name] : cases) {
    Kitchen kitchen;
    kitchen.put("a.tex", "a");
    kitchen.disk.put("out/pc/" + name, "mine");
    kitchen.options.writer = writer;
    for (int again = 0; again < 2; ++again) EXPECT_EQ(code_of(kitchen.try_cook()), cook::kInTheWay.id) << name;
    EXPECT_EQ(kitchen.shipped(), (Tree{{name, "mine"}}));
    kitchen.disk.erase("out/pc/" + name);
    kitchen.cook();
  }
}

TEST_F(Ownership, AnArchiveThatThisCookDidNotWriteIsNotRemoved) {
  disk.put("out/pc/granary.archive", "mine");
  put("a.tex", "a");
  EXPECT_EQ(cook_partly(), "cooked a.tex");
  EXPECT_EQ(disk.get("out/pc/granary.archive"), "mine");
}

TEST_F(Ownership, RecordsProveNothingAboutAnotherFolder) {
  for (const cook::WriterKind& writer : every_writer()) {
    Kitchen kitchen;
    kitchen.options.writer = writer;
    kitchen.start({{"a.tex", "a"}});
    Tree theirs = kitchen.shipped();
    theirs.erase("granary.manifest");
    for (auto& [name, text] : theirs) kitchen.disk.put("theirs/" + name, text = "mine");
    kitchen.disk.make_link("out/pc", "theirs");
    EXPECT_EQ(code_of(kitchen.try_cook()), cook::kInTheWay.id) << writer.name;
    EXPECT_EQ(read_tree(kitchen.disk, "theirs"), theirs);
  }
}

TEST_F(Ownership, ThePlatformsFolderMayBeALinkToAnotherFileSystem) {
  for (const cook::WriterKind& writer : every_writer()) {
    for (size_t writes = 0;; ++writes) {
      SCOPED_TRACE(fmt::format("{} killed after {} writes", writer.name, writes));
      Kitchen kitchen;
      must(kitchen.disk.make_folders(kitchen.disk.other_disk = "far"));
      kitchen.disk.make_link("out/pc", "far");
      kitchen.options.writer = writer;
      kitchen.put({{"a.tex", "a"}, {"d/b.tex", "b"}});
      kitchen.disk.kill_after(writes);
      with_jobs(1, [&] { std::ignore = kitchen.try_cook(); });
      const bool was_killed = kitchen.disk.recover();
      kitchen.cook();
      ASSERT_FALSE(HasFailure());
      if (!was_killed) break;
    }
  }
}

TEST_F(Ownership, FoldersInAnOutputsPlaceGoOnlyIfTheyHoldNoFiles) {
  start({{"a.tex", "a"}});
  for (const std::string name : {"out/pc/a.tex.out", "out/pc/granary.manifest"}) {
    disk.erase(name);
    must(disk.make_folders(name + "/empty"));
  }
  EXPECT_EQ(cook(), "restored a.tex");
  disk.put("out/pc/a.tex.out/notes", "mine");
  EXPECT_EQ(cook_partly(), "failed a.tex");
  EXPECT_EQ(disk.get("out/pc/a.tex.out/notes"), "mine");
}

TEST_F(Ownership, AFileAndAFolderOfOneNameBothFailWhicheverCameFirst) {
  const Tree both{{"a.tex", "a"}, {"a.tex.out/b.tex", "b"}};
  for (const auto& [first, text] : both) {
    Kitchen kitchen;
    kitchen.start({{first, text}, {"c.tex", "c"}});
    kitchen.put(both);
    EXPECT_EQ(kitchen.cook(), "failed a.tex a.tex.out/b.tex");
    EXPECT_THAT(kitchen.problems(), ElementsAre("cook-output-clash a.tex", "cook-output-clash a.tex.out/b.tex"));
    kitchen.erase(first);
    kitchen.cook();
    EXPECT_THAT(kitchen.problems(), IsEmpty());
  }
}

TEST_F(Ownership, AnOutputTakesThePlaceOfOneThatStopsShipping) {
  settings = "never_cook = ['a.tex']";
  start({{"a.tex", "a"}, {"a.tex.out/b.tex", "b"}});
  settings = "never_cook = ['b.tex']";
  EXPECT_EQ(cook(), "cooked a.tex; removed a.tex.out/b.tex");
  settings = "never_cook = ['a.tex']";
  EXPECT_EQ(cook(), "from_cache a.tex.out/b.tex; removed a.tex");
}

}  // namespace
}  // namespace granary::test
