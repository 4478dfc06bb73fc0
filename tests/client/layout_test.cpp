// The sample, kept in each of the ways that people keep a client, must give the same files.

#include <ranges>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "client/codes.hpp"
#include "client/locator.hpp"
#include "formats/metin2/codes.hpp"
#include "sample/sample.hpp"
#include "support/checks.hpp"
#include "support/pack_writer.hpp"

namespace granary::client {
namespace {

namespace fs = std::filesystem;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

// The start of a package name, and what stands for it on the disk. The first that fits counts.
using Moves = std::vector<std::pair<std::string, std::string>>;

struct Way {
  std::string name;
  std::string layout;
  Moves moves;
};

void PrintTo(const Way& way, std::ostream* out) { *out << way.name; }

const std::vector<Way> kWays{
    {"Merged", "merged", {}},
    {"NoPrefix", "no-prefix", {{"ymir work/", ""}}},
    {"NoPrefixBesidePackFolders",
     "no-prefix",
     {{"ymir work/item/", "patch_costumes/item/"}, {"ymir work/", ""}, {"scripts/", "root/scripts/"}}},
    {"NoPrefixInEachPack",
     "no-prefix",
     {{"ymir work/pc/", "PC/pc/"},
      {"ymir work/item/", "item/item/"},
      {"ymir work/", "ETC/"},
      {"icon/", "icon/icon/"},
      {"farm/", "OutdoorFarm/farm/"},
      {"scripts/", "root/scripts/"}}},
    {"NoPrefixInPack",
     "no-prefix",
     {{"ymir work/", "pack/"},
      {"scripts/", "pack/root/scripts/"},
      {"npclist", "pack/root/npclist"},
      {"warrior_m", "pack/root/warrior_m"},
      {"", "pack/"}}},
    {"PackFolders",
     "pack-folders",
     {{"ymir work/pc/", "PC/ymir work/pc/"}, {"ymir work/", "rest/Ymir Work/"}, {"scripts/", "root/scripts/"}}},
    {"Nested", "nested", {{"", "Client/Binary/my_pack/"}}},
    {"NestedPackFolders",
     "nested",
     {{"ymir work/", "v2/Client/pack/art/ymir work/"},
      {"scripts/", "v2/Client/pack/root/scripts/"},
      {"", "v2/Client/"}}},
    {"NestedWithNoPrefix", "nested", {{"ymir work/", "a/b/c/"}, {"", "a/b/c/"}}},
};

class Layouts : public testing::Test {
 protected:
  void put(std::string_view path, std::string_view text = "x") const { test::write_text(root / to_path(path), text); }

  std::shared_ptr<const Client> open() {
    problems.clear();
    return must(
        open_client({.roots = {root}, .on_root = [&](const RootSummary& found) { summary = found; }}, problems));
  }

  std::vector<std::string> names(const FileSource& files) {
    std::vector<std::string> found;
    for (FileEntry& entry : must(files.list("", problems))) found.push_back(std::move(entry.name));
    return found;
  }

  test::TempFolder folder;
  const Path root = folder / "client";
  Diagnostics problems;
  RootSummary summary;
};

class EachLayout : public Layouts, public testing::WithParamInterface<Way> {
 protected:
  EachLayout() {
    for (const sample::File& file : sample::files()) contents[file.path] = as_text(file.bytes);
    contents["scripts/players/old/keeper_m.msm"] = contents.at(std::string(sample::kKeeperActor));
    contents["icon/item/00010.tga"] = "an icon";
    contents["ymir work/modder/glow.dds"] = "a mod's own folder";
    for (const auto& [package, bytes] : contents) put(path_for(package), bytes);
  }

  static std::string path_for(const std::string& package) {
    for (const auto& [from, to] : GetParam().moves) {
      if (package.starts_with(from)) return to + package.substr(from.size());
    }
    return package;
  }

  void SetUp() override {
    // In pack/ a folder of an unknown name is a pack.
    if (GetParam().name != "NoPrefixInPack") return;
    fs::remove_all(root / "pack/modder");
    contents.erase("ymir work/modder/glow.dds");
  }

  std::map<std::string, std::string> contents;
};

TEST_P(EachLayout, GivesEveryFileTheNameThatTheGameKnows) {
  const auto client = open();
  EXPECT_EQ(summary.layout, GetParam().layout);
  EXPECT_THAT(names(*client), testing::ElementsAreArray(std::ranges::to<std::vector>(contents | std::views::keys)));
  for (const auto& [package, bytes] : contents) {
    EXPECT_TRUE(as_text(must(client->read(package))) == bytes) << package;
    EXPECT_EQ(package_name(client->provenance(package).spelling), package);
  }
  EXPECT_EQ(must(client->list("ymir work/pc/keeper/hair", problems)).size(), 4U);
  EXPECT_THAT(must(client->shadowed()), IsEmpty());
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_FALSE(client->is_stale());
}

TEST_P(EachLayout, IsFoundFromItsFilesAndLetsAnyOtherBePicked) {
  Locator locator;
  for (const std::string& start : {std::string(sample::kKeeperModel), std::string(sample::kKeeperWeapon),
                                   std::string("scripts/players/old/keeper_m.msm"), std::string("farm")}) {
    const Input input = must(locator.locate(root / to_path(path_for(start + '/')).parent_path(), problems));
    EXPECT_EQ(input.package, start);
    for (const auto& [package, bytes] : contents) {
      ASSERT_TRUE(input.files->contains(package)) << package << " from " << start;
      const Input picked = must(locator.locate(path_of(input, package), problems));
      EXPECT_EQ(picked.package, package);
      EXPECT_EQ(picked.root, input.root) << package;
    }
    EXPECT_EQ(must(locator.locate(input.root / sample::kKeeperActor, problems)).package, sample::kKeeperActor);
  }
}

INSTANTIATE_TEST_SUITE_P(, EachLayout, testing::ValuesIn(kWays), testing::PrintToStringParamName());

constexpr std::string_view kScript = "BaseModelFileName \"D:\\Ymir Work\\pc\\hero\\hero.gr2\"";

TEST_F(Layouts, KeepTheSpellingAndThePackOfAFileWithNoPrefix) {
  put("PC/Hero/Hero.msm", kScript);
  put("Patch_1/Item/Sword.gr2");
  const auto client = open();
  EXPECT_EQ(client->provenance("ymir work/pc/hero/hero.msm"), Provenance("ymir work/PC/Hero/Hero.msm", ""));
  EXPECT_EQ(client->provenance("ymir work/item/sword.gr2"), Provenance("ymir work/Item/Sword.gr2", "Patch_1"));
}

TEST_F(Layouts, TakeNoFolderForTheAssetsByItsNamesAlone) {
  put("monster/wolf.mse", kScript);
  put("pc/glow.dds");
  put("item/a.gr2");
  EXPECT_THAT(names(*open()), ElementsAre("item/a.gr2", "monster/wolf.mse", "pc/glow.dds"));
  EXPECT_EQ(summary.layout, "plain");
}

TEST_F(Layouts, DoNotMergeWholeClientsThatLieFurtherDown) {
  for (const std::string client : {"a/one/", "b/two/"}) {
    put(client + "granary.toml");
    put(client + "ymir work/x.dds");
  }
  EXPECT_THAT(names(*open()), testing::Contains("b/two/ymir work/x.dds"));
}

TEST_F(Layouts, EndTheSearchAmongLinksThatLeadBackUp) {
  put("patch/pc/hero/hero.msm", kScript);
  for (int i = 0; i < 8; ++i) fs::create_directory_symlink(".", root / fmt::format("patch/patch{}", i));
  EXPECT_THAT(names(*open()), ElementsAre("ymir work/pc/hero/hero.msm"));
}

TEST_F(Layouts, ReadFoldersBesidePacks) {
  for (const std::string place : {"", "pack/"}) {
    fs::remove_all(root);
    test::PackWriter().add("d:/ymir work/a.dds", "a").save(root / (place + "item"));
    put(place + "Index", "PACK\nmine\nitem\n");
    put(place + "root/hero.msm");
    put(place + "mine/b.txt");
    put(place + "property/c.prb");
    const auto client = open();
    EXPECT_THAT(names(*client), ElementsAre("b.txt", "hero.msm", "property/c.prb", "ymir work/a.dds"));
    EXPECT_EQ(client->provenance("hero.msm").pack, "root");
  }
}

TEST_F(Layouts, WarnOfEachFileAmongThePacksThatIsNotRead) {
  for (const char* name :
       {"a.eix", "b.epk", "c.PCK", "d.pak", "make.bat", "listed.eix", "listed.epk", "old.eix", "old.epk"}) {
    put(std::string("pack/") + name);
  }
  put("pack/Index", "PACK\nlisted\n");
  open();
  std::vector<std::string> lines;
  for (const Diagnostic& d : problems) lines.push_back(fmt::format("{} {} {}", d.file, to_string(d.severity), d.code));
  EXPECT_THAT(lines, ElementsAre("pack/listed.eix error pack-corrupt", "pack/old.eix warning pack-corrupt",
                                 "pack/a.eix warning pack-corrupt", "pack/b.epk warning pack-corrupt",
                                 "pack/c.PCK warning pack-unsupported", "pack/d.pak warning pack-unsupported"));
}

TEST_F(Layouts, GiveDecomposedNamesTheirComposedSpelling) {
  put("ymir work/\u110C\u1165\u11AB\u1109\u1161/a.dds");    // 전사
  put("ymir work/A\u0300u\u0308\u00BB\u0063\u0327/b.dds");  // The same in CP949, misread as Latin-1.
  put("ymir work/z\u0307.dds");
  const auto client = open();
  EXPECT_THAT(names(*client), ElementsAre("ymir work/\u017C.dds", "ymir work/전사/a.dds", "ymir work/전사/b.dds"));
  EXPECT_TRUE(client->contains(package_name("d:/ymir work/\xC0\xFC\xBB\xE7/a.dds")));
  EXPECT_EQ(client->provenance("ymir work/전사/a.dds").spelling, "ymir work/전사/a.dds");
}

TEST_F(Layouts, ComposeAWholeSyllableWithTheLetterAfterIt) {
  put("ymir work/\uC800\u11AB\uC0AC.dds");
  EXPECT_THAT(names(*open()), ElementsAre("ymir work/전사.dds"));
}

TEST_F(Layouts, KeepTheOrderOfManyPackFoldersAndSeeAFileThatArrives) {
  for (int i = 0; i < 9; ++i) put(fmt::format("p{}/ymir work/{}.txt", i, i / 3), std::to_string(i));
  const auto client = open();
  for (const bool is_listed : {false, true}) {
    if (is_listed) names(*client);
    EXPECT_EQ(as_text(must(client->read("ymir work/1.txt"))), "3");
    EXPECT_EQ(client->provenance("ymir work/2.txt").pack, "p6");
    EXPECT_EQ(must(client->list("ymir work", problems)).size(), 3U);
  }
  put("p0/ymir work/1.txt", "new");
  client->forget_places();
  EXPECT_EQ(as_text(must(client->read("ymir work/1.txt"))), "new");
}

TEST_F(Layouts, OnlyWarnOfAClashBetweenFilesThatTheGameCannotRead) {
  for (const char* name : {"a.dds", "A.dds", "readme.txt", "README.txt"}) put(name);
  names(*open());
  ASSERT_THAT(codes_of(problems), ElementsAre(kNameClash.id, kNameClash.id));
  EXPECT_EQ(std::pair(problems[0].severity, problems[1].severity), std::pair(Severity::Error, Severity::Warning));
}

}  // namespace
}  // namespace granary::client
