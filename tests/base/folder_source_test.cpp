#include "base/folder_source.hpp"

#include <sys/stat.h>

#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::test {
namespace {

using Names = std::vector<std::string>;

class Folder : public testing::Test {
 protected:
  // Also checks that looking each file up agrees with the listing.
  Names list(std::string_view below = "") {
    Names names;
    problems.clear();
    for (const FileEntry& file : must(source.list(below, problems))) {
      EXPECT_TRUE(source.version(file.name) == file.version) << file.name;
      names.push_back(file.name);
    }
    return names;
  }

  std::string read(std::string_view name) const { return std::string(as_text(must(source.read(name)))); }

  TempFolder root;
  FolderSource source{to_text(root.path()), {to_text(root / "Excluded")}};
  Diagnostics problems;
};

#ifndef _WIN32
TEST_F(Folder, SpellingsOfOneFolderAreMerged) {
  for (const char* path : {"Ymir Work/B.dds", "ymir work/a.dds", "d:/ymir work/c.dds", "ymir work\\d.dds",
                           "ymir work/\xC0\xFC\xBB\xE7/e.dds", "ymir work.txt", "ymir work0"}) {
    write_text(root / path, path);
  }
  EXPECT_EQ(list(), (Names{"ymir work.txt", "ymir work/a.dds", "ymir work/b.dds", "ymir work/c.dds", "ymir work/d.dds",
                           "ymir work/전사/e.dds", "ymir work0"}));
  EXPECT_EQ(read("ymir work/b.dds"), "Ymir Work/B.dds");
  EXPECT_EQ(list("ymir work/전사"), Names{"ymir work/전사/e.dds"});
  EXPECT_EQ(list("absent"), Names{});
  EXPECT_TRUE(problems.empty());
}

TEST_F(Folder, OfTwoFilesWithOneNameTheFirstWinsAndBothAreNamed) {
  write_text(root / "d/a.dds", "lower");
  write_text(root / "D/a.dds", "upper");
  EXPECT_EQ(list(), Names{"d/a.dds"});
  EXPECT_EQ(read("d/a.dds"), "upper");
  ASSERT_EQ(codes_of(problems), Names{"name-clash"});
  EXPECT_TRUE(problems[0].message.contains("'D/a.dds' and 'd/a.dds'"));
}

TEST_F(Folder, LinksAreFollowedButLoopsAndPipesAreNot) {
  write_text(root / "real/a.dds", "a");
  std::filesystem::create_directory_symlink("real", root / "alias");
  std::filesystem::create_directory_symlink(".", root / "loop");
  std::filesystem::create_symlink("nowhere", root / "broken.dds");
  mkfifo((root / "pipe.dds").c_str(), 0600);
  EXPECT_EQ(list(), (Names{"alias/a.dds", "real/a.dds"}));
  EXPECT_EQ(codes_of(problems), (Names{"not-a-file", "link-loop", "not-a-file"}));
  for (const char* name : {"loop/real/a.dds", "pipe.dds", "real", "../a.dds", ""}) {
    EXPECT_EQ(code_of(source.read(name)), "file-not-found") << name;
  }
}
#endif

TEST_F(Folder, OutputsAndVersionControlAreLeftOut) {
  for (const char* path : {"a", ".git/b", "Excluded/c", "cooked/.granary/pc.sqlite", "cooked/pc/d"})
    write_text(root / path, "");
  EXPECT_EQ(list(), Names{"a"});
  for (const char* name : {".git/b", "excluded/c", "cooked/pc/d"}) EXPECT_FALSE(source.contains(name)) << name;
  EXPECT_EQ(list("cooked"), Names{});
}

TEST_F(Folder, SourcesBesideACooksOutputStaySources) {
  for (const char* path : {"d/.granary/killed.journal", "d/killed/x", "d/done/granary.manifest", "d/a", "d/mine/b"}) {
    write_text(root / path, "");
  }
  EXPECT_EQ(list(), (Names{"d/a", "d/mine/b"}));
  EXPECT_TRUE(source.contains("d/mine/b"));
  EXPECT_FALSE(source.contains("d/killed/x"));
}

TEST_F(Folder, LookUpsFollowChanges) {
  EXPECT_FALSE(source.contains("d/a"));
  write_text(root / "D/A", "1");
  EXPECT_EQ(read("d/a"), "1");
  std::filesystem::rename(root / "D/A", root / "D/b");
  EXPECT_FALSE(source.contains("d/a"));
  EXPECT_EQ(read("d/b"), "1");
  std::filesystem::remove_all(root.path());
  EXPECT_EQ(code_of(source.list("", problems)), "file-not-found");
}

}  // namespace
}  // namespace granary::test
