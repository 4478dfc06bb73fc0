// Watching, with the system's own watcher on the real disk.

#include <fstream>

#include "cook/kitchen.hpp"
#include "cook/watch.hpp"
#include "support/paths.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;

// Lets the test act between two rounds of the watch, on the watch's own thread, so nothing depends on timing.
class WatchScenario : public testing::Test, public cook::WatchHost, public FileSource {
 protected:
  // Cooks, then does each action in turn and waits for the cook that follows. Gives the work of those cooks.
  std::vector<std::string> watch(std::vector<std::function<void()>> actions, bool polling = false) {
    actions_ = std::move(actions);
    const auto watcher = polling ? open_polling_watcher() : open_watcher({to_text(src)}, {});
    cook::watch(*this, *watcher, {.stop = &stop_});
    const TempFolder clean;
    must(cook::cook({&source_, {toys.platform("pc")}, {}, to_text(clean.path())}, {}));
    EXPECT_EQ(read_tree(real_disk(), to_text(folder / "out/pc")), read_tree(real_disk(), to_text(clean / "pc")));
    return work_;
  }

  TempFolder folder;
  Path src = folder / "src";
  Toys toys;
  mutable int scans = 0;

 private:
  Result<const cook::Project*> open() override { return &project_; }

  bool is_stale(bool /*touched*/) override {
    if (std::chrono::steady_clock::now() > deadline_) stop_ = true;
    return false;
  }

  void report(const Result<cook::CookReport>& outcome) override {
    const std::string work = outcome ? work_of(outcome->platforms[0]) : outcome.error().code;
    if (work.empty() || (!work_.empty() && work == work_.back() && !work.contains("cooked"))) return;
    if (next_ != 0) work_.push_back(work);
    stop_ = next_ == actions_.size();
    if (!stop_) actions_[next_++]();
  }

  Result<std::vector<FileEntry>> list(std::string_view name, Diagnostics& problems) const override {
    if (name.empty()) ++scans;
    return source_.list(name, problems);
  }
  std::optional<FileVersion> version(std::string_view name) const override { return source_.version(name); }
  Result<Bytes> read(std::string_view name) const override { return source_.read(name); }

  FolderSource source_{to_text(src)};
  cook::Project project_{this, {toys.platform("pc")}, {}, to_text(folder / "out")};
  std::vector<std::function<void()>> actions_;
  size_t next_ = 0;
  std::vector<std::string> work_;
  std::atomic<bool> stop_ = false;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + std::chrono::minutes(2);
};

using Work = std::vector<std::string>;

TEST_F(WatchScenario, ASaveByRenameIsOneCookAndNoScan) {
  write_text(src / "D/A.tex", "1");
  write_text(src / "b.tex", "1");
  const auto save = [&] {
    std::ofstream(src / "D/A.tex.tmp") << "2";
    fs::rename(src / "D/A.tex.tmp", src / "D/A.tex");
  };
  EXPECT_EQ(watch({save}), Work{"cooked d/a.tex"});
  EXPECT_EQ(toys.runs, 2 + 1 + 2);  // The first cook, the save, and the clean cook.
#ifndef __APPLE__
  EXPECT_EQ(scans, 1);
#endif
}

TEST_F(WatchScenario, ASlowWriteEndsWithItsFinalContents) {
  write_text(src / "a.toy", "old");
  std::ofstream file;
  const auto begin = [&] { (file = std::ofstream(src / "a.toy")) << "error" << std::flush; };
  const auto go_on = [&] { file << "less after all" << std::flush; };
  EXPECT_EQ(watch({begin, go_on}), (Work{"failed a.toy", "cooked a.toy"}));
}

TEST_F(WatchScenario, FoldersThatComeAndGoAreWatchedInside) {
  write_text(src / "keep.tex", "k");
  write_text(folder / "made/deep/a.tex", "1");
  EXPECT_EQ(watch({[&] { fs::rename(folder / "made", src / "d"); }, [&] { write_text(src / "d/deep/a.tex", "2"); },
                   [&] { fs::rename(src / "d", folder / "away"); }, [&] { fs::rename(folder / "away", src / "d"); },
                   [&] { write_text(src / "d/deep/a.tex", "3"); }, [&] { fs::rename(src / "d", src / "e"); },
                   [&] { write_text(src / "e/deep/a.tex", "4"); }}),
            (Work{"cooked d/deep/a.tex", "cooked d/deep/a.tex", "removed d/deep/a.tex", "from_cache d/deep/a.tex",
                  "cooked d/deep/a.tex", "cooked e/deep/a.tex; removed d/deep/a.tex", "cooked e/deep/a.tex"}));
}

TEST_F(WatchScenario, TheRootItselfMayGoAndComeBack) {
  write_text(src / "a.tex", "1");
  const auto back = [&] {
    write_text(folder / "away/a.tex", "2");
    fs::rename(folder / "away", src);
  };
  EXPECT_EQ(watch({[&] { fs::rename(src, folder / "away"); }, back, [&] { write_text(src / "a.tex", "3"); }}),
            (Work{"file-not-found", "cooked a.tex", "cooked a.tex"}));
}

#ifndef _WIN32  // Wine makes no links.

TEST_F(WatchScenario, AFileBehindALinkIsWatched) {
  write_text(folder / "real.tex", "1");
  fs::create_directories(src);
  fs::create_symlink(folder / "real.tex", src / "a.tex");
  EXPECT_EQ(watch({[&] { write_text(folder / "real.tex", "2"); }, [&] { write_text(folder / "real.tex", "3"); }}),
            (Work{"cooked a.tex", "cooked a.tex"}));
}

// The watcher alone, so that the scan after a quiet spell cannot stand in for it.
class Links : public testing::Test {
 protected:
  Links() {
    write_text(folder / "v1/a", "");
    write_text(folder / "v2/a", "");
    fs::create_directory(folder / "src");
  }

  void start(const std::string& root = "src") { watcher_ = open_watcher({to_text(folder / root)}, {}); }

  void point(const std::string& link, const std::string& target) const {
    fs::create_symlink(folder / target, folder / "link.tmp");
    fs::rename(folder / "link.tmp", folder / link);
  }

  // Whether the watcher names that path, or says that anything may have changed. It is then drained.
  bool tells_of(const std::string& path) {
    bool told = false;
    for (int turn = 0; turn < 30 && !told; ++turn) {
      const Changes changes = watcher_->wait(std::chrono::milliseconds(100));
      told = changes.unknown || std::ranges::contains(changes.paths, path);
    }
    while (watcher_->wait(std::chrono::milliseconds(0)).any()) continue;
    return told;
  }

  bool edit_tells_of(const std::string& file, const std::string& path) {
    std::ofstream(folder / file) << "edited";
    return tells_of(path);
  }

  TempFolder folder;

 private:
  std::unique_ptr<Watcher> watcher_;
};

TEST_F(Links, ATargetMayGoAndComeBack) {
  point("src/folder", "v1");
  point("src/file", "v2/a");
  start();
  fs::remove_all(folder / "v1");
  EXPECT_TRUE(tells_of("folder"));
  fs::create_directory(folder / "v1");
  EXPECT_TRUE(tells_of("folder"));
  EXPECT_TRUE(edit_tells_of("v1/a", "folder/a"));
  fs::remove(folder / "v2/a");
  EXPECT_TRUE(tells_of("file"));
  EXPECT_TRUE(edit_tells_of("v2/a", "file"));
}

TEST_F(Links, ALinkOnTheWayToATargetMayBeRepointed) {
  point("current", "v1");
  point("src/file", "current/a");
  start();
  point("current", "v2");
  EXPECT_TRUE(tells_of("file"));
  EXPECT_TRUE(edit_tells_of("v2/a", "file"));
}

TEST_F(Links, TheRootMayBeRepointed) {
  point("current", "v1");
  start("current");
  point("current", "v2");
  EXPECT_TRUE(tells_of(""));
  EXPECT_TRUE(edit_tells_of("v2/a", "a"));
}

TEST_F(Links, AnEditShowsUnderEveryNameOfAFile) {
  fs::create_hard_link(folder / "v1/a", folder / "src/old");
  write_text(folder / "src/single", "");
  start();
  EXPECT_TRUE(edit_tells_of("v1/a", "old"));
  fs::create_hard_link(folder / "src/single", folder / "src/twin");
  EXPECT_TRUE(tells_of("twin"));
  EXPECT_TRUE(edit_tells_of("src/twin", "single"));
}

#endif

#ifdef __linux__

TEST(Inotify, TellsTheEndOfASaveFromItsMiddle) {
  const TempFolder folder;
  write_text(folder / "a", "old");
  const auto watcher = open_watcher({to_text(folder.path())}, {});
  const auto has_ended = [&] { return watcher->wait(std::chrono::seconds(5)).ends_a_save; };
  fs::rename(folder / "a", folder / "a.backup");
  EXPECT_FALSE(has_ended());
  std::ofstream file(folder / "a.tmp");
  file << "half" << std::flush;
  EXPECT_FALSE(has_ended());
  file.close();
  EXPECT_TRUE(has_ended());
  fs::rename(folder / "a.tmp", folder / "a");
  EXPECT_TRUE(has_ended());
  fs::remove(folder / "a");
  EXPECT_FALSE(has_ended());
}

#endif

TEST_F(WatchScenario, AnOverflowLeadsToAScan) {
  write_text(src / "a.tex", "1");
  int queue = 16384;
  std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> queue;
  const auto flood = [&] {
    // Two files in turn, since the system merges an event with its twin.
    std::array noise{std::ofstream(src / "0.txt"), std::ofstream(src / "1.txt")};
    for (int i = 0; i <= queue; ++i) noise[i % 2] << 'x' << std::flush;
    write_text(src / "unseen/b.tex", "1");
  };
  EXPECT_EQ(watch({flood, [&] { write_text(src / "unseen/b.tex", "2"); }}),
            (Work{"cooked unseen/b.tex", "cooked unseen/b.tex"}));
  EXPECT_GE(scans, 2);
}

TEST_F(WatchScenario, PollingFindsAnEditToo) {
  write_text(src / "a.tex", "1");
  EXPECT_EQ(watch({[&] { write_text(src / "a.tex", "2"); }}, true), Work{"cooked a.tex"});
}

TEST_F(WatchScenario, AReaderSeesTheOldOrTheNewOutputWhole) {
  const auto pixels = [](char c) { return std::string(1 << 20, c); };
  write_text(src / "a.tex", pixels('a'));
  const std::string output = to_text(folder / "out/pc/a.tex.out");
  std::unique_ptr<OpenFile> held;
  std::jthread viewer;
  const auto view = [&](const std::stop_token& stop) {
    do {
      const Bytes seen = real_disk().read(output).value_or(Bytes{});
#ifdef _WIN32
      if (seen.empty()) continue;  // Wine, like FAT, cannot replace an open file in one step.
#endif
      ASSERT_TRUE(!seen.empty() && as_text(seen) == "pc 1 0 " + pixels(static_cast<char>(seen.back())));
    } while (!stop.stop_requested());
  };
  const auto open_and_save = [&] {
    held = must(real_disk().open(output, OpenMode::Read));
    viewer = std::jthread(view);
    write_text(src / "a.tex", pixels('b'));
  };
  EXPECT_EQ(watch({open_and_save, [&] { write_text(src / "a.tex", pixels('c')); }}),
            (Work{"cooked a.tex", "cooked a.tex"}));
  EXPECT_TRUE(as_text(must(held->read_exactly(0, held->size()))) == "pc 1 0 " + pixels('a'));
}

}  // namespace
}  // namespace granary::test
