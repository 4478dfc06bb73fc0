// Damage, interruption and bounds.

#include "base/parallel.hpp"
#include "cook/kitchen.hpp"
#include "cook/store/lock.hpp"
#include "platforms/archive_writer.hpp"

namespace granary::test {
namespace {

using testing::AnyOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kRegistry = "out/.granary/pc.registry";

// A project that has been cooked, with edits of every kind pending.
void prepare_edits(Kitchen& kitchen) {
  kitchen.start({{"a.tex", "1"}, {"b.toy", "use a.tex"}, {"old/c.tex", "1"}, {"m.map", "0 1"}, {"same.tex", "1"}});
  kitchen.put({{"a.tex", "2"}, {"new/d.tex", "1"}, {"m.map", "0 2"}});
  kitchen.erase("old");
}

uint64_t bytes_below(FakeDisk& disk, const std::string& folder) {
  uint64_t total = 0;
  for (const auto& [name, bytes] : read_tree(disk, folder)) total += bytes.size();
  return total;
}

TEST_F(Scenario, JustTheDamagedOutputIsRestored) {
  start({{"a.tex", "a"}, {"b.tex", "b"}});
  const std::string path = "out/pc/a.tex.out";
  const std::string good = disk.get(path);
  for (const std::string& bad : {good.substr(1), std::string(good.size(), 'x')}) {
    disk.put(path, bad);  // Within the tick in which it was written.
    EXPECT_EQ(cook(), "restored a.tex");
    disk.advance(FakeDisk::kSecond);
    EXPECT_EQ(cook(), "");
    disk.put(path, bad);
    EXPECT_EQ(cook(), "restored a.tex");
  }
  disk.erase(path);
  disk.put("out/pc/granary.manifest", "damaged");
  EXPECT_EQ(cook(), "restored a.tex");
  EXPECT_FALSE(disk.written.contains("out/pc/b.tex.out"));
  disk.erase(path);
  disk.erase("out/.granary/cache");
  EXPECT_EQ(cook(), "cooked a.tex");
}

TEST_F(Scenario, AForeignFileIsNeitherDeletedNorShipped) {
  start({{"d/a.tex", "a"}, {"b.tex", "b"}});
  disk.put("out/pc/d/foreign.tex.out", "mine");
  erase("d");
  EXPECT_EQ(cook_partly(), "removed d/a.tex");
  disk.erase("out/.granary");
  options.full = true;
  EXPECT_EQ(cook_partly(), "cooked b.tex");
  Tree expected = clean_cook()["pc"];
  expected["d/foreign.tex.out"] = "mine";
  EXPECT_EQ(shipped(), expected);
}

TEST_F(Scenario, AKillAtAnyWriteShowsNoPartialOutputAndKeepsFinishedWork) {
  for (const cook::WriterKind& writer : {cook::loose_writer(), platforms::archive_writer()}) {
    for (size_t writes = 0;; ++writes) {
      SCOPED_TRACE(fmt::format("{} killed after {} writes", writer.name, writes));
      Kitchen kitchen;
      kitchen.options.writer = writer;
      prepare_edits(kitchen);
      Tree before = kitchen.shipped();
      Tree after = kitchen.clean_cook()["pc"];
      kitchen.disk.kill_after(writes);
      with_jobs(1, [&] { std::ignore = kitchen.try_cook(); });
      if (!kitchen.disk.recover()) {
        EXPECT_GT(writes, 40);
        break;
      }

      Tree left = kitchen.shipped();
      for (const auto& [name, bytes] : left) EXPECT_THAT(bytes, AnyOf(before[name], after[name])) << name;
      kitchen.cook();
      EXPECT_THAT(kitchen.report.platforms[0].cooked,
                  testing::IsSubsetOf({"a.tex", "b.toy", "m.map", "m/2", "new/d.tex"}));
      for (const std::string& name : kitchen.report.platforms[0].cooked) {
        EXPECT_TRUE(!left.contains(name + ".out") || left[name + ".out"] != after[name + ".out"]) << name;
      }
      EXPECT_EQ(kitchen.cook(), "");
      EXPECT_THAT(read_tree(kitchen.disk, "out/.granary/staging"), IsEmpty());
    }
  }
}

TEST_F(Scenario, AnEditUndoneAfterAKillBringsTheOriginalBack) {
  bool replaced = false;
  for (size_t writes = 0; !replaced; ++writes) {
    Kitchen kitchen;
    kitchen.start({{"a.toy", "1"}});
    kitchen.put("a.toy", "2\nalso .extra");
    kitchen.disk.kill_after(writes);
    std::ignore = kitchen.try_cook();
    ASSERT_TRUE(kitchen.disk.recover());
    replaced = kitchen.disk.get("out/pc/a.toy.out").contains('2');
    kitchen.put("a.toy", "1");
    const std::string work = kitchen.cook();
    EXPECT_TRUE(work == "from_cache a.toy" || (work.empty() && !replaced)) << work;
  }
}

TEST_F(Scenario, WritesLostInAPowerCutAreRepaired) {
  start({{"a.tex", "1"}, {"b.tex", "1"}});
  put("a.tex", "2");
  const int64_t last_flush = disk.now_ns();
  EXPECT_EQ(cook(), "cooked a.tex");
  disk.advance(FakeDisk::kSecond);
  EXPECT_EQ(cook(), "");  // The registry now vouches for the output.
  disk.cut_power("out/pc", last_flush);
  EXPECT_EQ(cook(), "restored a.tex");

  disk.advance(FakeDisk::kSecond);
  disk.cut_power("out/pc", disk.now_ns());
  EXPECT_EQ(cook(), "");
  EXPECT_FALSE(disk.opened.contains("out/pc/b.tex.out")) << "it has outlived a restart already";
  disk.cut_power("out", last_flush);
  EXPECT_EQ(cook(), "cooked a.tex; from_cache b.tex");
}

TEST_F(Scenario, DamagedRecordsAreRecoveredFromInOneRun) {
  start({{"a.tex", "old"}, {"b.toy", "name a.tex"}, {"gone.tex", "g"}});
  put("a.tex", "a");
  erase("gone.tex");
  ASSERT_EQ(cook(), "cooked a.tex; spared b.toy; removed gone.tex");  // A second save, which damage must not undo.
  const Tree expected = shipped();
  const std::string good = disk.get(kRegistry);
  const auto recover_from = [&](const std::string& damaged) {
    disk.put(kRegistry, damaged);
    const std::string work = cook_partly();
    ASSERT_EQ(work, report.platforms[0].full_because.empty() ? "" : "from_cache a.tex b.toy");
    ASSERT_EQ(shipped(), expected);
    ASSERT_EQ(cook_partly(), "");
    ASSERT_EQ(report.platforms[0].full_because, "");
  };
  with_jobs(1, [&] {
    for (size_t i = 0; i < good.size() && !HasFailure(); ++i) {
      SCOPED_TRACE(i);
      recover_from(good.substr(0, i));
      std::string flipped = good;
      flipped[i] ^= static_cast<char>(1 << (i % 8));
      recover_from(flipped);
    }
  });
}

TEST_F(Scenario, TwoKillsInARowNeverCostTheRegistry) {
  const auto kill_a_cook = [](Kitchen& kitchen, const std::string& file, size_t writes) {
    kitchen.put(file, "edited");
    kitchen.disk.kill_after(writes);
    std::ignore = kitchen.try_cook();
    return kitchen.disk.recover();
  };
  bool first_was_killed = true;
  for (size_t first = 0; first_was_killed; ++first) {
    for (size_t second = 0, killed = 1; killed != 0; ++second) {
      Kitchen kitchen;
      with_jobs(1, [&] {
        kitchen.settings = "[cache]\nmax_size_mb = 0";
        kitchen.start({{"a.tex", "a"}, {"b.tex", "b"}, {"same.tex", "s"}});
        first_was_killed = kill_a_cook(kitchen, "a.tex", first);
        killed = kill_a_cook(kitchen, "b.tex", second) ? 1 : 0;
        EXPECT_THAT(kitchen.cook(), testing::Not(HasSubstr("same.tex"))) << first << ", " << second;
        EXPECT_EQ(kitchen.report.platforms[0].full_because, "");
      });
    }
  }
}

TEST_F(Scenario, DamageIsFoundAnywhereInALongRunOfOutputs) {
  Tree files;
  for (const char letter : std::string_view("abcdefgh")) files[fmt::format("d/{}.tex", letter)] = "1";
  start(files);
  disk.advance(FakeDisk::kSecond);
  disk.put("out/pc/d/e.tex.out", std::string(disk.get("out/pc/d/e.tex.out").size(), 'x'));
  disk.erase("out/pc/d/g.tex.out");
  with_jobs(1, [&] { EXPECT_EQ(cook(), "restored d/e.tex d/g.tex"); });
  // Behind a link even the right bytes are not the cook's.
  disk.move("out/pc/d", "aside");
  disk.make_link("out/pc/d", "aside");
  with_jobs(1, [&] { cook_partly(); });
  EXPECT_EQ(report.platforms[0].failed.size(), files.size());
}

TEST_F(Scenario, ALargeRegistryIsAppendedToAndReadAcrossItsBuffers) {
  Tree files;
  for (int i = 0; i < 2500; ++i) files[fmt::format("{:040}/{:040}.txt", i / 50, i)] = "unclaimed";
  files["all.toy"] = "1";
  start(files);
  const std::string before = disk.get(kRegistry);
  ASSERT_GT(before.size(), 300'000);
  put("0.tex", "first by name");
  erase(files.begin()->first);
  EXPECT_EQ(cook_partly(), "cooked 0.tex");
  const std::string after = disk.get(kRegistry);
  EXPECT_LT(after.size(), before.size() + 1000);
  EXPECT_TRUE(after.contains(before.substr(100)));
  EXPECT_EQ(cook_partly(), "");
  EXPECT_EQ(report.platforms[0].full_because, "");
}

TEST_F(Scenario, AJournalCutAtAnyLengthIsRecoveredFrom) {
  put({{"a.tex", "a"}, {"b.tex", "b"}, {"c.tex", "c"}});
  std::atomic<bool> stop = false;
  options.stop = &stop;
  options.progress = [&](size_t done, size_t total) { stop = stop || done == total; };
  ASSERT_EQ(code_of(try_cook()), cook::kInterrupted.id);
  const std::string journal = disk.get("out/.granary/pc.journal");
  options = {};
  for (size_t length = 0; length <= journal.size(); ++length) {
    disk.erase(kRegistry);
    disk.put("out/.granary/pc.journal", journal.substr(0, length));
    cook();
    ASSERT_EQ(toys.runs, 0);
    ASSERT_EQ(report.platforms[0].from_cache.empty(), length == journal.size());
  }
}

TEST_F(Scenario, ALostOrForeignRegistrySaysWhyItStartsOver) {
  start({{"a.tex", "a"}, {"b.tex", "b"}, {"c.tex", "c"}});
  disk.erase("out/.granary");
  erase("b.tex");
  EXPECT_EQ(cook(), "cooked a.tex c.tex");
  EXPECT_EQ(report.platforms[0].full_because, "there is no registry");
  disk.put(kRegistry, "granary registry 99\n");
  erase("c.tex");
  EXPECT_EQ(cook(), "from_cache a.tex");
  EXPECT_THAT(report.platforms[0].full_because, HasSubstr("version 99"));
  EXPECT_EQ(cook(), "");
}

TEST_F(Scenario, AFailedWriteAtAnyPointIsNotRemembered) {
  size_t failures = 0;
  for (size_t writes = 0;; ++writes) {
    SCOPED_TRACE(writes);
    Kitchen kitchen;
    prepare_edits(kitchen);
    kitchen.disk.fail_writes(writes, 3);
    Result<cook::CookReport> outcome;
    with_jobs(1, [&] { outcome = kitchen.try_cook(); });
    if (!kitchen.disk.recover()) break;
    // A write to the cache may fail unnoticed, but then the output is right.
    if (outcome && !outcome->failed()) {
      EXPECT_EQ(kitchen.shipped(), kitchen.clean_cook()["pc"]);
    } else {
      ++failures;
    }
    kitchen.cook();
    EXPECT_FALSE(kitchen.report.failed());
    EXPECT_EQ(kitchen.cook(), "");
  }
  EXPECT_GT(failures, 20);
}

TEST(FullDisk, AFolderThatCouldNotBeRemovedGoesInTheNextCook) {
  size_t writes = 0;
  for (;; ++writes) {
    Kitchen kitchen;
    kitchen.start({{"a.tex", "a"}, {"d/e/b.tex", "b"}});
    kitchen.settings = "never_cook = 'b.tex'\n";
    kitchen.disk.fail_writes(writes, 1);
    with_jobs(1, [&] { std::ignore = kitchen.try_cook(); });
    if (!kitchen.disk.recover()) break;
    kitchen.cook();
    EXPECT_FALSE(kitchen.shipped().contains("d/")) << "write " << writes << " failed";
  }
  EXPECT_GT(writes, 3);
}

TEST_F(Scenario, AnUnreadableSourceIsTriedAgain) {
  start({{"a.tex", "a"}});
  put("b.tex", "b");
  disk.unreadable = {"src/b.tex"};
  EXPECT_EQ(cook(), "failed b.tex");
  disk.unreadable.clear();
  EXPECT_EQ(cook(), "cooked b.tex");
}

TEST_F(Scenario, AnEditDuringTheCookPoisonsNothing) {
  for (const std::string file : {"a.toy", "b.txt"}) {
    for (const bool deletes : {false, true}) {
      Kitchen kitchen;
      const Tree files{{"a.toy", "include b.txt"}, {"b.txt", "before"}};
      kitchen.put(files);
      kitchen.toys.before_recipe = [&](const std::string&) {
        if (deletes) {
          kitchen.erase(file);
        } else {
          kitchen.put(file, "during");
        }
      };
      kitchen.cook_partly();
      kitchen.toys.before_recipe = {};
      kitchen.put(files);  // Just as the scan saw them.
      EXPECT_EQ(kitchen.cook(), "cooked a.toy");
      EXPECT_EQ(kitchen.disk.get("out/pc/a.toy.out"), "toy 1|before");
    }
  }
}

TEST_F(Scenario, ASecondCookWaitsForTheFirst) {
  put("a.tex", "a");
  auto first = must(cook::lock_output(disk, "out/.granary", true));
  int waits = 0;
  options.waiting = [&] {
    ++waits;
    EXPECT_THAT(shipped(), IsEmpty());
    first.reset();  // As when its process dies: the file stays.
  };
  EXPECT_EQ(cook(), "cooked a.tex");
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(waits, 1);
}

TEST_F(Scenario, ACorruptSourceFailsAloneAndLosesItsOldOutput) {
  start({{"a.toy", "good"}, {"b.tex", "1"}});
  put({{"a.toy", "error"}, {"b.tex", "2"}});
  EXPECT_EQ(cook(), "cooked b.tex; failed a.toy");
  EXPECT_TRUE(report.failed());
  EXPECT_FALSE(shipped().contains("a.toy.out"));
}

TEST_F(Scenario, TheErrorIsRepeatedUntilItIsMended) {
  put("a.toy", "error");
  EXPECT_EQ(cook(), "failed a.toy");
  EXPECT_EQ(cook(), "failed a.toy");
  EXPECT_EQ(toys.runs, 0);
  EXPECT_THAT(problems(), ElementsAre("toy-broken a.toy"));
  put("a.toy", "good");
  EXPECT_EQ(cook(), "cooked a.toy");
  EXPECT_FALSE(report.failed());
}

TEST_F(Scenario, WarningsOutliveKeepingAndFetching) {
  start({{"a.toy", "warn"}, {"b.toy", "unsupported"}});
  const auto warnings = ElementsAre("toy-warning a.toy", "toy-unsupported b.toy");
  EXPECT_EQ(cook(), "");
  EXPECT_THAT(problems(), warnings);
  disk.erase(kRegistry);
  EXPECT_EQ(cook(), "from_cache a.toy");
  EXPECT_THAT(problems(), warnings);
  EXPECT_EQ(report.platforms[0].skipped, 1);
  EXPECT_FALSE(report.failed());
}

TEST_F(Scenario, AStoppedCookKeepsWhatItFinished) {
  put({{"a.tex", "largest"}, {"b.tex", "large"}, {"c.tex", "c"}, {"d.tex", "d"}});
  std::atomic<bool> stop = false;
  options.stop = &stop;
  options.progress = [&](size_t done, size_t /*total*/) { stop = done == 2; };
  with_jobs(1, [&] { EXPECT_EQ(code_of(try_cook()), cook::kInterrupted.id); });
  options = {};
  EXPECT_EQ(cook(), "cooked c.tex d.tex");
}

TEST_F(Scenario, AThousandEditsStayWithinBounds) {
  settings = "[cache]\nmax_size_mb = 1";
  start({{"a.tex", "0"}, {"b.toy", "include a.tex"}});
  const size_t most_for_registry = 2 * disk.get(kRegistry).size() + 4096;
  with_jobs(1, [&] {
    for (int i = 1; i <= 1000; ++i) {
      put("a.tex", fmt::format("{:2000}", i));
      ASSERT_EQ(cook_partly(), "cooked a.tex b.toy");
      ASSERT_LE(disk.get(kRegistry).size(), most_for_registry);
      if (i % 37 == 0) {
        ASSERT_LE(bytes_below(disk, "out/.granary/cache"), 1 << 20);
      }
    }
  });
  expect_clean();
  EXPECT_LE(bytes_below(disk, "out/.granary"), (1 << 20) + most_for_registry);
  put("a.tex", fmt::format("{:2000}", 990));
  EXPECT_EQ(cook(), "from_cache a.tex b.toy") << "the oldest go first";
}

}  // namespace
}  // namespace granary::test
