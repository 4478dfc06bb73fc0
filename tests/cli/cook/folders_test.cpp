// Where OUT and a cache may lie.

#include <gmock/gmock.h>

#include "base/disk.hpp"
#include "cook/codes.hpp"
#include "support/sample_client.hpp"
#include "tasks/cooking.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;

class Folders : public SampleClient {
 protected:
  Result<cook::CookReport> cook(const Path& output, const Path& cache = {}) const {
    return tasks::cook_project({.project = {.root = to_text(root()), .output = to_text(output)},
                                .options = {.only = {cook::Glob("*.jpg")}},
                                .cache = to_text(cache)})
        .report;
  }

  // As a cook into that folder sees them.
  size_t count_sources(const Path& output) const {
    const tasks::OpenProject opened = must(tasks::open_project({.root = to_text(root()), .output = to_text(output)}));
    return must(cook::scan(*opened.project.source)).files.size();
  }

  size_t sample_size = sample::files().size();
};

TEST_F(Folders, NeitherOutNorACacheMayBeAFolderOfSources) {
  fs::create_directory_symlink(at("ymir work/pc"), outside("link"));
  for (const Path& folder : {at("ymir work/pc"), at("ymir work/special"), outside("link"), root()}) {
    EXPECT_EQ(code_of(cook(folder)), "usage") << folder;
    EXPECT_EQ(code_of(cook(outside("out"), folder)), "usage") << folder;
  }
  EXPECT_EQ(files_below(root()).size(), sample_size);
}

TEST_F(Folders, APlatformsFolderMayNotLeadIntoTheRoot) {
  fs::create_directories(at("empty"));
  fs::create_directories(outside("out"));
  for (const Path& target : {at("ymir work/pc"), at("empty"), root()}) {
    fs::create_directory_symlink(target, outside("out/desktop"));
    EXPECT_EQ(code_of(cook(outside("out"))), "usage") << target;
    fs::remove(outside("out/desktop"));
  }
}

TEST_F(Folders, FoldersOfTheirOwnMayLieInsideTheRoot) {
  for (int again = 0; again < 2; ++again) must(cook(at("cooked"), at("cooked/cache")));
  EXPECT_EQ(count_sources(outside("out")), sample_size);
  fs::remove_all(at("cooked/cache"));
  fs::remove_all(at("cooked/.granary"));
  EXPECT_EQ(count_sources(at("cooked")), sample_size);
}

TEST_F(Folders, ALinkToAFolderWithCopiesOfOutputsDoesNotMakeItsFilesTheCooks) {
  const std::vector<Path> sources = files_below(root());
  fs::copy(*std::ranges::find(sources, ".jpg", [](const Path& path) { return path.extension(); }), at("second.jpg"));
  must(cook(outside("out")));
  fs::rename(outside("out/desktop"), outside("mine"));
  fs::create_directory_symlink(outside("mine"), outside("out/desktop"));
  write_text(outside("mine/granary.manifest"), "notes");
  write_text(outside("mine/second.jpg.cooked"), "my own work");
  EXPECT_EQ(code_of(cook(outside("out"))), cook::kInTheWay.id);
  EXPECT_EQ(read_text(outside("mine/second.jpg.cooked")) + read_text(outside("mine/granary.manifest")),
            "my own worknotes");
}

TEST_F(Folders, SourcesBesideAnOutputAreNotHidden) {
  must(cook(outside("out")));
  for (const char* name : {".granary", "desktop"}) fs::rename(outside("out") / name, at("ymir work/pc") / name);
  EXPECT_EQ(count_sources(outside("out")), sample_size);
  EXPECT_EQ(count_sources(at("ymir work/pc")), sample_size);
}

TEST_F(Folders, APlatformsFolderMayLieOnAnotherFileSystem) {
  if (!fs::is_directory("/dev/shm") || real_disk().can_rename_between("/dev/shm", to_text(root()))) {
    GTEST_SKIP() << "/dev/shm is not a file system of its own";
  }
  const Path far = Path("/dev/shm") / root().parent_path().filename();
  fs::create_directories(far);
  fs::create_directories(outside("out"));
  fs::create_directory_symlink(far, outside("out/desktop"));
  const Result<cook::CookReport> report = cook(outside("out"));
  EXPECT_TRUE(report && !report->failed());
  EXPECT_TRUE(fs::exists(far / "ymir work/special/spheremap.jpg.cooked"));
  EXPECT_FALSE(fs::exists(far / cook::kOwnStagingName));
  fs::remove_all(far);
}

}  // namespace
}  // namespace granary::test
