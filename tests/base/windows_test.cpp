// What only Windows does to files and names.
#ifdef _WIN32

#include "base/os/windows.hpp"

#include "base/codes.hpp"
#include "base/folder_source.hpp"
#include "base/os/console.hpp"
#include "base/os/letters.hpp"
#include "base/os/library.hpp"
#include "base/watcher.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

// As another program would, which allows only what `sharing` names.
os::Handle hold(const Path& path, DWORD sharing) {
  return os::Handle(CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
}

TEST(WindowsPaths, DrivesAndServersKeepTheirRoots) {
  EXPECT_EQ(os::system_path("c:/a/./b/../../../con.gr2"), LR"(\\?\C:\con.gr2)");
  EXPECT_EQ(os::system_path("C:"), LR"(\\?\C:\)");
  EXPECT_EQ(os::system_path(R"(\\server\share\..\a//b.)"), LR"(\\?\UNC\server\share\a\b.)");
  EXPECT_EQ(to_text(to_path(R"(\\?\UNC\server\share\a)")), "//server/share/a");
  EXPECT_EQ(to_text(to_path(R"(\\?\d:\a)")), "D:/a");

  const Path shared = to_path(R"(\\server\share\a\..\b)");
  EXPECT_TRUE(shared.is_absolute());
  EXPECT_EQ(to_text(shared.lexically_normal()), "//server/share/b");
  EXPECT_EQ(to_text(to_path("C:/here") / shared.parent_path().parent_path()), "//server/share/a");
  EXPECT_EQ(absolute_path("a/b"), real_path(".") / "a/b");
  EXPECT_EQ(absolute_path("/a"), real_path(".").root_path() / "a");
}

TEST(WindowsPaths, ALongKoreanPathIsWrittenListedAndRead) {
  const TempFolder folder;
  std::string name;
  while (os::widen(name).size() < 400) name += "전사 folder/";
  name += "나무.dds";
  write_text(folder / name, "pixels");
  const FolderSource source(to_text(folder.path()));
  Diagnostics problems;
  const std::vector<FileEntry> files = must(source.list("", problems));
  ASSERT_EQ(files.size(), 1);
  EXPECT_EQ(files[0].name, name);
  EXPECT_EQ(as_text(must(source.read(name))), "pixels");
}

TEST(WindowsPaths, NamesInAnotherCaseAreOneFile) {
  const TempFolder folder;
  write_text(folder / "Client/Wolf.GR2", "");
  EXPECT_TRUE(is_same_file(folder / "Client/Wolf.GR2", folder / "CLIENT/wolf.gr2"));
  EXPECT_EQ(real_path(folder / "CLIENT/wolf.gr2"), folder / "Client/Wolf.GR2");
  EXPECT_EQ(real_path(folder / "cLiEnT/absent"), folder / "Client/absent");
}

TEST(WindowsPaths, ReservedNamesAreRefusedAndNothingIsLeft) {
  const TempFolder folder;
  write_text(folder / "kept", "");
  for (const char* name : {"a?.dds", "a<b", "kept:stream", "nul.txt", "COM1", "dot.", "space ", "a|b/c", "aux/c"}) {
    const Result<> written = write_file(to_path(to_text(folder.path()) + '/' + name), as_bytes("x"));
    ASSERT_EQ(code_of(written), kFileUnwritable.id) << name;
    EXPECT_THAT(written.error().message, HasSubstr("Windows does not allow the name")) << name;
  }
  EXPECT_EQ(must(real_disk().list(to_text(folder.path()), false)).size(), 1);
  EXPECT_EQ(code_of(write_file("NUL", as_bytes("x"))), "ok");
}

TEST(WindowsPaths, WildcardsMatchInAnyPartAndAnyCase) {
  const TempFolder folder;
  for (const char* name : {"Wolf/Run.GR2", "Wolf/run.gr2x", "Wolf/.hidden.gr2", "늑대/Ärger.gr2"})
    write_text(folder / name, "");
  const std::string root = to_text(folder.path());
  EXPECT_THAT(os::expand_wildcards(root + "/*/*.gr2"), ElementsAre(root + "/Wolf/Run.GR2", root + "/늑대/Ärger.gr2"));
  EXPECT_THAT(os::expand_wildcards(root + "/?대/ä*"), ElementsAre(root + "/늑대/Ärger.gr2"));
  EXPECT_THAT(os::expand_wildcards(root + "/*/run.gr2"), ElementsAre(root + "/Wolf/run.gr2"));
  EXPECT_THAT(os::expand_wildcards(root + "/*.dds"), ElementsAre(root + "/*.dds"));
}

class HeldFile : public testing::Test {
 protected:
  HeldFile() { write_text(path, "old"); }

  TempFolder folder;
  Path path = folder / "model.gr2";
};

TEST_F(HeldFile, IsReplacedUnderAViewerThatKeepsTheOldContents) {
  auto viewer = must(real_disk().open(to_text(path), OpenMode::Read));
  write_text(path, "new");
  EXPECT_EQ(read_text(path), "new");
  EXPECT_EQ(as_text(must(viewer->read_exactly(0, 3))), "old");
  viewer.reset();
  EXPECT_THAT(files_below(folder.path()), ElementsAre(path));
}

TEST_F(HeldFile, IsReplacedOnceAScannerLetsGo) {
  const std::jthread scanner([held = hold(path, 0)]() mutable {
    std::this_thread::sleep_for(30ms);
    held.reset();
  });
  write_text(path, "new");
  EXPECT_EQ(read_text(path), "new");
}

TEST_F(HeldFile, StaysWholeUnderTheGameAndTheErrorSaysWhy) {
  const os::Handle game = hold(path, FILE_SHARE_READ);
  const Result<> written = write_file(path, as_bytes("new"));
  ASSERT_EQ(code_of(written), kFileUnwritable.id);
  EXPECT_THAT(written.error().message, HasSubstr("another program has it open"));
  EXPECT_EQ(read_text(path), "old");
  EXPECT_THAT(files_below(folder.path()), ElementsAre(path));
}

TEST_F(HeldFile, ALockKeepsOutOtherLocksButNoReader) {
  const auto first = must(real_disk().open(to_text(path), OpenMode::Update));
  const auto second = must(real_disk().open(to_text(path), OpenMode::Read));
  ASSERT_TRUE(first->try_lock(true));
  EXPECT_FALSE(second->try_lock(false));
  EXPECT_EQ(read_text(path), "old");
}

TEST_F(HeldFile, OneThatIsReadOnlyIsReplacedAndRemoved) {
  ASSERT_TRUE(SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY));
  write_text(path, "new");
  EXPECT_EQ(read_text(path), "new");
  ASSERT_TRUE(SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY));
  must(real_disk().remove_file(to_text(path)));
  EXPECT_THAT(files_below(folder.path()), testing::IsEmpty());
}

TEST_F(HeldFile, StaysReadOnlyIfItCannotBeReplaced) {
  ASSERT_TRUE(SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY));
  const os::Handle game = hold(path, FILE_SHARE_READ);
  EXPECT_EQ(code_of(write_file(path, as_bytes("new"))), kFileUnwritable.id);
  EXPECT_NE(GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_READONLY, 0);
  EXPECT_EQ(read_text(path), "old");
}

TEST(WindowsWatcher, NamesWhatChangedButNothingThatIsLeftOut) {
  const TempFolder folder;
  const auto watcher = open_watcher({to_text(folder.path())}, {to_text(folder / "out")});
  for (const char* name : {"out/a", ".git/b", "전사.dds"}) write_text(folder / name, "");
  std::set<std::string> told;
  for (int turn = 0; turn < 50 && !told.contains("전사.dds"); ++turn) told.insert_range(watcher->wait(100ms).paths);
  std::erase_if(told, [](const std::string& path) { return path.starts_with(".granary-"); });
  EXPECT_THAT(told, ElementsAre("전사.dds"));
}

TEST(WindowsLibrary, IsLoadedByNameOrSaysWhichFileIsMissing) {
  const auto present = os::Library::load("version");
  ASSERT_TRUE(present.has_value());
  EXPECT_NE(present->find("VerQueryValueW"), nullptr);
  EXPECT_EQ(present->find("wgpuCreateInstance"), nullptr);
  EXPECT_THAT(os::Library::load("absent").error(), HasSubstr("absent.dll"));
}

TEST(WindowsLetters, HaveInkAndTheirOwnWidths) {
  const auto ink_of = [](const Glyph& glyph) { return std::ranges::count_if(glyph.coverage, std::identity()); };
  const Glyph wide = os::draw_letter(u'W', 14);
  const Glyph thin = os::draw_letter(u'i', 14);
  EXPECT_EQ(std::ssize(wide.coverage), wide.width * wide.height);
  EXPECT_GT(ink_of(thin), 0);
  EXPECT_GT(ink_of(wide), ink_of(thin));
  EXPECT_GT(wide.advance, thin.advance);
  EXPECT_EQ(ink_of(os::draw_letter(u' ', 14)), 0);
}

}  // namespace
}  // namespace granary::test

#endif
