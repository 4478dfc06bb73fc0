#include "client/client.hpp"

#include <gmock/gmock.h>

#include "base/codes.hpp"
#include "client/codes.hpp"
#include "client/keys.hpp"
#include "client/locator.hpp"
#include "client/pack_file.hpp"
#include "client/root_finder.hpp"
#include "formats/metin2/codes.hpp"
#include "support/checks.hpp"
#include "support/pack_writer.hpp"

namespace granary::client {
namespace {

using metin2::Storage;
using test::code_of;
using test::codes_of;
using test::must;
using test::PackWriter;
using testing::ElementsAre;
using testing::IsEmpty;

class Clients : public testing::Test {
 protected:
  void put(std::string_view path, std::string_view text = "x") const { test::write_text(folder / path, text); }

  std::shared_ptr<const Client> open(std::string_view keys = {}) {
    if (!keys.empty()) put("keys.toml", keys);
    problems.clear();
    return must(open_client({{folder / "client"}, keys.empty() ? Path() : folder / "keys.toml"}, problems));
  }

  std::vector<std::string> names(const FileSource& files, std::string_view below = {}) {
    std::vector<std::string> found;
    for (FileEntry& entry : must(files.list(below, problems))) found.push_back(std::move(entry.name));
    return found;
  }

  static std::string text(const FileSource& files, std::string_view name) {
    return std::string(as_text(must(files.read(name))));
  }

  test::TempFolder folder;
  Diagnostics problems;
};

TEST_F(Clients, KnowEachFilesOwnSpellingAndItsPack) {
  const std::string korean = "d:/Ymir Work/\xC0\xFC\xBB\xE7.dds";
  put("client/Icon/New.TGA");
  put("client/ymir work/edited.dds");
  put("client/ymir work/locked.txt");
  put("client/pack/Item/Ymir Work/Sword.gr2");
  put("client/pack/Item/Ymir Work/Shield.gr2");
  put("client/ymir work/shield.gr2");
  put("client/pack/index", "PACK\n*\npatch\n*\nbase\n");
  PackWriter().add("D:\\ymir work\\Edited.dds", "x").save(folder / "client/pack/Patch");
  PackWriter()
      .add(korean, "x")
      .add("d:/ymir work/edited.dds", "x")
      .add("d:/ymir work/locked.txt", "x", Storage::Encrypted)
      .save(folder / "client/pack/base");
  const auto client = open();
  const auto place_of = [&](std::string_view name) {
    const Provenance found = client->provenance(name);
    return found.pack + "|" + found.spelling;
  };
  EXPECT_EQ(place_of("icon/new.tga"), "|Icon/New.TGA");
  EXPECT_EQ(place_of("ymir work/전사.dds"), "base|" + korean);
  EXPECT_EQ(place_of("ymir work/sword.gr2"), "Item|Ymir Work/Sword.gr2");
  EXPECT_EQ(place_of("absent.txt"), "|absent.txt");
  // Loose files, each in the place of the first entry that it hides.
  EXPECT_EQ(place_of("ymir work/edited.dds"), "Patch|D:\\ymir work\\Edited.dds");
  EXPECT_EQ(place_of("ymir work/locked.txt"), "base|d:/ymir work/locked.txt");
  EXPECT_EQ(place_of("ymir work/shield.gr2"), "Item|Ymir Work/Shield.gr2");
}

TEST_F(Clients, SearchLooseFilesThenPacksInTheOrderOfTheIndex) {
  put("client/Ymir Work/A.txt", "loose");
  put("client/pack/index", "PACK\r\n*\r\nzpatch\r\n*\r\nabsent\r\npack/\r\nBase\r\n");
  PackWriter()
      .add("d:/ymir work/a.txt", "patch")
      .add("d:/ymir work/b.txt", "patch")
      .save(folder / "client/pack/ZPatch");
  PackWriter().add("D:\\YMIR WORK\\B.TXT", "base").add("icon/c.txt", "base").save(folder / "client/pack/base");
  PackWriter().add("icon/c.txt", "unlisted").add("d.txt", "unlisted", Storage::Plain).save(folder / "client/pack/a");
  const auto client = open();
  EXPECT_THAT(names(*client), ElementsAre("d.txt", "icon/c.txt", "ymir work/a.txt", "ymir work/b.txt"));
  EXPECT_THAT(names(*client, "icon"), ElementsAre("icon/c.txt"));
  EXPECT_EQ(text(*client, "ymir work/a.txt"), "loose");
  EXPECT_EQ(text(*client, "ymir work/b.txt"), "patch");
  EXPECT_EQ(text(*client, "icon/c.txt"), "base");
  EXPECT_EQ(text(*client, "d.txt"), "unlisted");
  EXPECT_EQ(code_of(client->read("pack/base.epk")), kFileNotFound.id);

  const std::vector<ShadowedFile> shadowed = must(client->shadowed());
  ASSERT_EQ(shadowed.size(), 3U);
  EXPECT_EQ(shadowed[2].winner, "pack/ZPatch.eix");
  EXPECT_THAT(shadowed[2].hidden, ElementsAre("pack/base.eix"));
  EXPECT_THAT(problems, IsEmpty());
}

TEST_F(Clients, FindAPackFolderThatHoldsOnlyALinkToItsAssets) {
  put("elsewhere/a.txt");
  put("client/base/b.txt");
  std::filesystem::create_directory_symlink(folder / "elsewhere", folder / "client/base/ymir work");
  EXPECT_THAT(names(*open()), ElementsAre("b.txt", "ymir work/a.txt"));
}

TEST_F(Clients, MergeAFolderForEachPack) {
  for (const std::string place : {"client/", "client/pack/"}) {
    std::filesystem::remove_all(folder / "client");
    put(place + "PC/ymir work/pc/a.txt", "pc");
    put(place + "patch/ymir work/pc/a.txt", "patch");
    put(place + "root/keeper_m.msm");
    put(place + "Property/property/a.prb");
    put(place + "Index", "PACK\npc\npatch\n");
    put("client/textureset/a.txt");
    const auto client = open();
    EXPECT_THAT(names(*client),
                ElementsAre("keeper_m.msm", "property/a.prb", "textureset/a.txt", "ymir work/pc/a.txt"));
    EXPECT_EQ(text(*client, "ymir work/pc/a.txt"), "pc");
  }
}

TEST_F(Clients, LetTheFirstRootWinAndLeaveOutExcludedFolders) {
  put("one/a.txt", "one");
  put("one/out/c.txt");
  put("two/a.txt", "two");
  put("two/b.txt", "two");
  const auto client =
      must(open_client({.roots = {folder / "one", folder / "two"}, .excluded = {folder / "one/out"}}, problems));
  EXPECT_THAT(names(*client), ElementsAre("a.txt", "b.txt"));
  EXPECT_EQ(text(*client, "a.txt") + text(*client, "b.txt"), "onetwo");
  EXPECT_EQ(code_of(open_client({{folder / "three"}}, problems)), kFileNotFound.id);
}

TEST_F(Clients, GiveAKoreanNameOneSpelling) {
  put("client/property/°ø¿ë/a.prb", "loose");
  PackWriter().add("property/\xB0\xF8\xBF\xEB/a.prb", "packed").save(folder / "client/pack/property");
  EXPECT_THAT(names(*open()), ElementsAre("property/공용/a.prb"));
}

TEST_F(Clients, NameAMissingOrWrongKeyOnceForEachPackAndGoOn) {
  PackWriter()
      .add("a", "a", Storage::Encrypted)
      .add("b", "b", Storage::Encrypted)
      .add("c", "c")
      .save(folder / "client/pack/1");
  PackWriter().add("d", "d").save(folder / "client/pack/2", true);

  auto client = open();
  EXPECT_THAT(codes_of(problems), ElementsAre(metin2::kPackNoKey.id, metin2::kPackNoKey.id));
  EXPECT_EQ(problems[1].file, "pack/2.eix");
  EXPECT_EQ(problems[1].severity, Severity::Warning);
  EXPECT_THAT(names(*client), ElementsAre("c"));
  EXPECT_TRUE(client->is_locked("a"));
  EXPECT_EQ(code_of(client->read("a")), metin2::kPackNoKey.id);

  client = open("index = [1, 2, 3, 4]\ndata = [1, 2, 3, 4]");
  EXPECT_THAT(codes_of(problems), ElementsAre(metin2::kPackWrongKey.id, metin2::kPackWrongKey.id));
  EXPECT_THAT(names(*client), ElementsAre("c"));

  client = open(test::kKeysToml);
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_EQ(text(*client, "a") + text(*client, "d"), "ad");
}

TEST_F(Clients, ReportABrokenPackAndReadTheOthers) {
  PackWriter().add("a", "a").add("../x", "x").save(folder / "client/pack/good");
  PackWriter().add("b", "b", Storage::Plain).save(folder / "client/pack/cut");
  put("client/pack/cut.epk", "");
  put("client/pack/lonely.eix");
  const auto client = open();
  EXPECT_THAT(codes_of(problems), ElementsAre(metin2::kPackUnsafeName.id, metin2::kPackCorrupt.id));
  EXPECT_EQ(text(*client, "a"), "a");
  EXPECT_EQ(code_of(client->read("b")), metin2::kPackCorrupt.id);
}

TEST_F(Clients, GoStaleWhenAPackChangesButNotWhenALooseFileDoes) {
  PackWriter().add("a", "a").save(folder / "client/pack/1");
  const auto client = open();
  put("client/b.txt");
  EXPECT_FALSE(client->is_stale());
  EXPECT_TRUE(client->contains("b.txt"));
  PackWriter().add("a", "b").add("c", "c").save(folder / "client/pack/1");
  EXPECT_TRUE(client->is_stale());
  EXPECT_NE(open()->version("a"), client->version("a"));
}

TEST_F(Clients, AreFoundFromAnyFileInside) {
  const auto expect_place = [&](std::string_view input, std::string_view root, std::string_view package) {
    put(input);
    const Location location = must(RootFinder().find(folder / input));
    EXPECT_EQ(location.layout->root, folder / root) << input;
    EXPECT_EQ(location.package, package) << input;
  };
  expect_place("a/merged/YMIR WORK/pc/X.GR2", "a/merged", "ymir work/pc/x.gr2");
  expect_place("a/merged/icon/y.tga", "a/merged", "icon/y.tga");
  put("b/granary.toml");
  expect_place("b/deep/er/x.gr2", "b", "deep/er/x.gr2");
  expect_place("c/lone/x.gr2", "c/lone", "x.gr2");
  put("d/item/ymir work/item/y.gr2");
  expect_place("d/pc/ymir work/pc/x.gr2", "d", "ymir work/pc/x.gr2");
  expect_place("d/root/msm/x.msm", "d", "msm/x.msm");
  expect_place("e/pack/pc/ymir work/x.gr2", "e", "ymir work/x.gr2");
}

TEST_F(Clients, ShowAnInputItsSiblingPacksButItsOwnFirst) {
  put("a/ymir work/x.txt", "a");
  put("a/ymir work/y.txt", "a");
  put("b/ymir work/x.txt", "b");
  put("b/ymir work/z.txt", "b");
  Locator locator;
  const Input input = must(locator.locate(folder / "b/ymir work/z.txt", problems));
  EXPECT_EQ(text(*input.files, "ymir work/x.txt") + text(*input.files, "ymir work/y.txt"), "ba");
}

TEST_F(Clients, OpenTheVeryFileThatWasNamedThoughAnotherShadowsIt) {
  put("patch/ymir work/x.txt", "patch");
  put("loose/x.txt", "named");
  put("patch/x.txt", "patch");
  Locator locator({{folder / "patch"}});
  const Input input = must(locator.locate(folder / "loose/x.txt", problems));
  EXPECT_EQ(text(*input.files, input.package), "named");
  EXPECT_EQ(text(*input.files, "ymir work/x.txt"), "patch");
}

TEST_F(Clients, ListOnlyTheFolderThatWasNamedButLookInEveryRoot) {
  put("base/x.txt", "base");
  put("base/ymir work/y.txt");
  put("loose/x.txt", "named");
  Locator locator({{folder / "base"}});
  const Input input = must(locator.locate(folder / "loose", problems));
  EXPECT_THAT(names(*input.files), ElementsAre("x.txt"));
  EXPECT_EQ(text(*input.files, "x.txt"), "named");
  EXPECT_TRUE(input.files->contains("ymir work/y.txt"));
}

TEST_F(Clients, LetAnInputsPathRunOnIntoPacks) {
  PackWriter().add("d:/ymir work/pc/a.txt", "a").add("b.txt", "b", Storage::Encrypted).save(folder / "client/pack/1");
  Locator found;
  EXPECT_EQ(must(found.locate(folder / "client/Ymir Work/pc/A.txt", problems)).package, "ymir work/pc/a.txt");
  EXPECT_TRUE(must(found.locate(folder / "client/ymir work", problems)).is_folder);
  EXPECT_EQ(code_of(found.locate(folder / "client/b.txt", problems)), metin2::kPackNoKey.id);
  EXPECT_EQ(code_of(found.locate(folder / "client/c.txt", problems)), kFileNotFound.id);
  EXPECT_THAT(codes_of(problems), ElementsAre(metin2::kPackNoKey.id));
  Locator given({{folder / "client"}});
  EXPECT_EQ(must(given.locate("D:\\ymir work\\pc\\a.txt", problems)).package, "ymir work/pc/a.txt");
}

TEST_F(Clients, ExtractNothingOutsideTheTarget) {
  PackWriter writer;
  for (const char* name : {"../x", "a/../../x", "..\\x", "d:/../x", "/x", "\\x", "c:/x", "d:x", "nul.txt", "link/x"}) {
    writer.add(name, "bad");
  }
  writer.add("D:\\Ymir Work\\ok.txt", "good").save(folder / "p");
  std::filesystem::create_directories(folder / "deep/out");
  std::filesystem::create_directory_symlink(folder.path(), folder / "deep/out/link");
  const Extraction totals = extract_pack(must(PackFile::open(folder / "p.epk", {})), folder / "deep/out", problems);
  EXPECT_EQ(totals.failed, 10U);
  std::filesystem::remove(folder / "deep/out/link");
  EXPECT_THAT(test::files_below(folder.path()),
              ElementsAre(folder / "deep/out/ymir work/ok.txt", folder / "p.eix", folder / "p.epk"));
}

TEST_F(Clients, NeverExtractOverThePack) {
  PackWriter().add("p.epk", "other").save(folder / "p");
  EXPECT_EQ(extract_pack(must(PackFile::open(folder / "p.eix", {})), folder.path(), problems).failed, 1U);
  EXPECT_THAT(codes_of(problems), ElementsAre(kFileUnwritable.id));
}

TEST(PackKeys, AreDigitsOrWordsAndAreNeverQuoted) {
  const metin2::PackKeys keys = must(parse_keys(test::kKeysToml)).packs;
  EXPECT_EQ(keys.index, test::kIndexKey);
  EXPECT_EQ(keys.data, test::kDataKey);
  for (const char* bad :
       {"", "index = \"5ec2e7\"", "data = [1, 2, 3]", "data = [1, 2, 3, -4]", "5ec2e7 = 1", "index = 5ec2e7z"}) {
    const auto result = parse_keys(bad);
    ASSERT_EQ(code_of(result), kBadKeys.id) << bad;
    EXPECT_FALSE(result.error().message.contains("5ec2e7"));
  }
}

}  // namespace
}  // namespace granary::client
