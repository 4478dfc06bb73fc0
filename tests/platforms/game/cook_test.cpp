#include <ranges>

#include "platforms/archive_writer.hpp"
#include "platforms/game/parcel.hpp"
#include "platforms/game/server.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using metin2::Storage;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::Key;

class GameCook : public Server, public testing::Test {
 protected:
  // Cooks after `spoil`, which must give that error and change no pack but `other`.
  void expect_refusal(const std::function<void()>& spoil, const std::string& problem) {
    put("icon/a.tga", "old");
    put("other/a.txt", "old");
    cook();
    const std::string old = read_text(shipped("icon.eix")) + read_text(shipped("icon.epk"));
    put("icon/a.tga", "edited");
    put("other/a.txt", "edited");
    spoil();
    for (int round = 0; round < 2; ++round) {
      cook();
      EXPECT_THAT(problems(), Contains(problem));
      EXPECT_THAT(problems(), Contains("pack-not-written pack/icon.eix"));
      EXPECT_EQ(read_text(shipped("icon.eix")) + read_text(shipped("icon.epk")), old);
      EXPECT_EQ(pack("other"), (Files{{"other/a.txt", "edited"}}));
      EXPECT_THAT(order(), testing::HasSubstr("icon"));
    }
  }

  // Adds a recipe that makes NAME.dds and NAME.txt of NAME.art.
  void cook_art() {
    const auto paint = [](cook::Context& context) -> Result<> {
      GRANARY_TRY(const Bytes bytes, context.read(context.name()));
      const std::string stem = context.name().substr(0, context.name().size() - 4);
      GRANARY_CHECK(game::ship(context, stem + ".dds", bytes));
      return game::ship(context, stem + ".txt", to_bytes("about"));
    };
    cook::Project with_art = project();
    std::vector<cook::Recipe>& recipes = with_art.platforms[0].recipes;
    recipes.insert(recipes.begin(),
                   {.name = "art", .claims = [](std::string_view n) { return n.ends_with(".art"); }, .cook = paint});
    report = must(cook::cook(with_art, {})).platforms[0];
  }
};

TEST_F(GameCook, SortsAMergedTreeIntoPacksUnderTheNamesThatTheGameAsksFor) {
  put("Ymir Work/PC/Warrior.GR2", "model");
  put("Ymir Work/loose.dds", "texture");
  put("icon/item/1.tga", "icon");
  put("npclist.txt", "list\n");
  put("property/a/tree.prt", "\xEF\xBB\xBFYPRT\n12\r\nname\n");
  put("property/reserve", "1\n2\n");
  put("locale/de/x.unknown", "kept");
  put("granary.toml", "[[settings]]\nmatch = 'locale/de'\npack = 'Locale_DE'");
  cook();
  EXPECT_THAT(problems(), IsEmpty());
  EXPECT_EQ(pack("pc"), (Files{{"d:/ymir work/pc/warrior.gr2", "model"}}));
  EXPECT_EQ(pack("etc"), (Files{{"d:/ymir work/loose.dds", "texture"}}));
  EXPECT_EQ(pack("icon"), (Files{{"icon/item/1.tga", "icon"}}));
  EXPECT_EQ(pack("root"), (Files{{"npclist.txt", "list\n"}}));
  EXPECT_EQ(pack("property"),
            (Files{{"property/a/tree.prt", "YPRT\r\n12\r\nname\r\n"}, {"property/reserve", "1\n2\n"}}));
  EXPECT_EQ(pack("locale_de"), (Files{{"locale/de/x.unknown", "kept"}}));
  EXPECT_EQ(order(), "PACK\r\n*\r\netc\r\n*\r\nicon\r\n*\r\nlocale_de\r\n*\r\npc\r\n*\r\nproperty\r\n");
}

TEST_F(GameCook, StoresByExtensionAndEncryptsOnlyWithKeys) {
  for (const char* name : {"a/1.wav", "a/2.dds", "a/3.msm"}) put(name, "text");
  put("a/4.dds", "");
  const auto types = [&] {
    std::vector<int> found;
    for (const StockEntry& entry : read_stock_pack(shipped("a"))) found.push_back(static_cast<int>(entry.storage));
    return found;
  };
  cook();
  EXPECT_THAT(types(), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(problems(), ElementsAre("pack-empty-file a/4.dds"));
  EXPECT_TRUE(read_text(shipped("a.eix")).starts_with("EPKD"));
  use_keys();
  cook();
  EXPECT_THAT(types(), ElementsAre(0, 1, 2, 0));
  EXPECT_TRUE(read_text(shipped("a.eix")).starts_with("MCOZ"));
  EXPECT_EQ(pack("a").at("a/3.msm"), "text");
}

TEST_F(GameCook, LeavesOutKeysSourcesAndProgramsAndSaysSo) {
  const std::string program = "MZ" + std::string(58, ' ') + std::string("@\0\0\0PE\0\0", 8);
  const Files unwanted{{".gitignore", "x"},     {"a/model.blend", "x"}, {"a/skin.psd", "x"},
                       {"client.bin", program}, {"drafts/a.dds", "x"},  {"granary.toml", "never_cook = 'drafts'"},
                       {"lib/os.pyc", "x"},     {"metin2.exe", "x"},    {"secret.txt", std::string(kKeysToml)}};
  for (const auto& [name, text] : unwanted) put(name, text);
  put(".git/config", "x");
  put("a/kept.py", "data = [1, 2, 3, 4]");
  cook();
  EXPECT_THAT(files_in(shipped("")), ElementsAre(Key("Index"), Key("a.eix"), Key("a.epk")));
  EXPECT_THAT(pack("a"), ElementsAre(Key("a/kept.py")));
  EXPECT_EQ(report.writer->left_out, std::ranges::to<std::vector>(std::views::keys(unwanted)));
}

TEST_F(GameCook, SpellsKoreanNamesInCp949HoweverTheDiskHasThem) {
  put("a/1성.txt", "UTF-8");
  put("a/2¼º.txt", "misread");
  put("a/3\xBC\xBA.txt", "raw");
  put("a/4\xBFw.TXT", "raw, and not Korean");
  put("b/żółw.txt", "Polish");
  put("granary.toml", "[[settings]]\nmatch = 'b'\ncode_page = 1250");
  cook();
  EXPECT_THAT(pack("a"),
              ElementsAre(Key("a/1\xBC\xBA.txt"), Key("a/2\xBC\xBA.txt"), Key("a/3\xBC\xBA.txt"), Key("a/4\xBFw.txt")));
  EXPECT_THAT(pack("b"), ElementsAre(Key("b/\xBF\xF3\xB3w.txt")));
}

TEST_F(GameCook, ReplacesAPackedFileInPlaceAndKeepsEveryOtherEntryAsItIsStored) {
  PackWriter()
      .add("d:/ymir work/Z.dds", "plain", Storage::Plain)
      .add("d:/ymir work/both.dds", "first")
      .add("secret.txt", "no key", Storage::Encrypted)
      .add("server.gr2", "its key is sent", Storage{4})
      .add("../odd\xFF", "unsafe")
      .add("art.psd", "packed already")
      .save(root / "pack/Patch");
  PackWriter().add("d:/ymir work/both.dds", "hidden").add("gone.txt", "never").save(root / "pack/base");
  PackWriter().add("x.txt", "x").save(root / "pack/unlisted");
  put("pack/Index", "PACK\nPatch\nabsent\nbase\n");
  put("granary.toml", "never_cook = 'gone.txt'\nroots = 'icon'");
  put("ymir work/z.dds", "repainted");
  put("icon/new.tga", "new");
  options.writer = platforms::archive_writer();
  cook();

  const std::vector<StockEntry> entries = read_stock_pack(shipped("Patch"));
  ASSERT_EQ(entries.size(), 6);
  EXPECT_EQ(entries[0].path, "d:/ymir work/Z.dds");
  EXPECT_EQ(entries[0].stored, "repainted");
  EXPECT_EQ(entries[3].storage, Storage{4});
  EXPECT_EQ(entries[4].path, "../odd\xFF");
  EXPECT_EQ(read_text(shipped("Patch.epk")).substr(256), read_text(root / "pack/Patch.epk").substr(256));
  EXPECT_EQ(pack("base"), (Files{{"d:/ymir work/both.dds", "hidden"}}));
  EXPECT_EQ(pack("unlisted").size(), 1);
  EXPECT_EQ(order(), "PACK\nicon\nPatch\nabsent\nbase\n");
  EXPECT_THAT(report.writer->left_out, ElementsAre("gone.txt", "granary.toml"));

  fs::remove(root / "ymir work/z.dds");
  EXPECT_THAT(cook(), ElementsAre("pack/Patch.eix", "pack/Patch.epk"));
  EXPECT_EQ(read_text(shipped("Patch.epk")), read_text(root / "pack/Patch.epk"));
}

TEST_F(GameCook, KeepsTheFilesOfPackFoldersThatOthersHide) {
  put("pack/patch/ymir work/a.dds", "first");
  put("pack/Item/ymir work/a.dds", "second");
  put("pack/Item/ymir work/b.dds", "own");
  put("pack/Index", "PACK\r\n*\r\npatch\r\nd:/ymir work/\r\nitem");
  put("pack/more/c.txt", "unlisted");
  cook();
  EXPECT_EQ(pack("patch"), (Files{{"d:/ymir work/a.dds", "first"}}));
  EXPECT_EQ(pack("Item"), (Files{{"d:/ymir work/a.dds", "second"}, {"d:/ymir work/b.dds", "own"}}));
  EXPECT_EQ(order(), "PACK\r\n*\r\npatch\r\nd:/ymir work/\r\nitem\r\n*\r\nmore\r\n");
  put("pack/Item/ymir work/a.dds", "edited");
  EXPECT_THAT(cook(), ElementsAre("pack/Item.eix", "pack/Item.epk"));
  expect_clean();
}

TEST_F(GameCook, CopiesAPackWhoseIndexIsLockedAndAddsToItOnceItHasTheKey) {
  PackWriter().add("icon/old.tga", "old").save(root / "pack/Icon", true);
  put("icon/new.tga", "new");
  cook();
  EXPECT_EQ(read_text(shipped("Icon.eix")), read_text(root / "pack/Icon.eix"));
  EXPECT_EQ(read_text(shipped("Icon.epk")), read_text(root / "pack/Icon.epk"));
  EXPECT_EQ(pack("icon_added"), (Files{{"icon/new.tga", "new"}}));
  EXPECT_THAT(problems(), ElementsAre("pack-sealed pack/icon_added.eix"));
  use_keys();
  cook();
  EXPECT_EQ(pack("Icon"), (Files{{"icon/new.tga", "new"}, {"icon/old.tga", "old"}}));
  expect_clean();
}

TEST_F(GameCook, EncryptsNothingWithAKeyThatDoesNotFit) {
  PackWriter().add("a.txt", "old", Storage::Encrypted).save(root / "pack/root");
  put("a.txt", "edited");
  use_keys();
  write_text(keys, "data = [1, 2, 3, 4]");
  cook();
  EXPECT_THAT(read_stock_pack(shipped("root")), ElementsAre(Field(&StockEntry::storage, Storage::Compressed)));
}

TEST_F(GameCook, AKeyThatOnePackDisprovesEncryptsNoOtherPack) {
  PackWriter().add("a.dds", "bare index").save(root / "pack/bare");
  PackWriter().add("b.txt", "locked", Storage::Encrypted).save(root / "pack/locked");
  PackWriter().add("c.dds", "sealed").save(root / "pack/sealed", true);
  put("new/script.txt", "text");
  use_keys();
  write_text(keys, "index = [1, 2, 3, 4]\ndata = [1, 2, 3, 4]");
  cook();
  EXPECT_EQ(read_text(shipped("bare.eix")), read_text(root / "pack/bare.eix"));
  EXPECT_THAT(read_stock_pack(shipped("new")), ElementsAre(Field(&StockEntry::storage, Storage::Compressed)));
}

TEST_F(GameCook, AFirstCookWritesNoPackThatWouldLackAFile) {
  put("icon/a.tga", "fine");
  put("icon/aux.tga", "Windows cannot have this name");
  put("other/a.txt", "fine");
  cook();
  EXPECT_THAT(problems(), Contains("pack-not-written pack/icon.eix"));
  EXPECT_THAT(files_in(shipped("")), ElementsAre(Key("Index"), Key("other.eix"), Key("other.epk")));
}

TEST_F(GameCook, ShipsAnEditOfAPackedLibraryButNotTheLibrariesBesideTheProgram) {
  PackWriter().add("lib/ui.py", "packed").save(root / "pack/root");
  put("lib/ui.py", "edited");
  put("lib/os.pyc", "beside the program");
  cook();
  EXPECT_EQ(pack("root"), (Files{{"lib/ui.py", "edited"}}));
  EXPECT_THAT(report.writer->left_out, ElementsAre("lib/os.pyc"));
}

TEST_F(GameCook, TakesMagicsAndExtensionsFromTheClientsPacks) {
  Bytes index = PackWriter().add("x.jpg", "x", Storage::Plain).index();
  std::ranges::copy(std::string_view("MINE"), index.begin());
  write_bytes(root / "pack/base.index", wrap(index, kIndexKey, "WRAP"));
  put("pack/base.data", "x");
  put("icon/a.tga", "new");
  use_keys();
  cook();
  EXPECT_TRUE(read_text(shipped("icon.data")).starts_with("WRAP"));
  const metin2::PackMagics magics = metin2::read_pack_magics(read_bytes(shipped("icon.index")), {}, kKeys);
  EXPECT_EQ(magics.wrapper + magics.index, "WRAPMINE");
}

TEST_F(GameCook, WritesNothingAgainWhenItsNotesAreLostOrAllIsCookedAgain) {
  put("a/1.dds", "one");
  cook();
  fs::remove_all(output / ".granary");
  EXPECT_THAT(cook(), IsEmpty());
  options.full = true;
  EXPECT_THAT(cook(), IsEmpty());
}

TEST_F(GameCook, DropsNoEntryInAPartialCookOfADamagedPack) {
  put("a/1.dds", "one");
  put("a/2.dds", "two");
  cook();
  write_text(shipped("a.eix"), "damaged");
  put("a/1.dds", "edited");
  options.only = {cook::Glob("a/1.dds")};
  EXPECT_EQ(code_of(try_cook()), "pack-not-written");
  options.only.clear();
  cook();
  EXPECT_EQ(pack("a"), (Files{{"a/1.dds", "edited"}, {"a/2.dds", "two"}}));
}

TEST_F(GameCook, TakesANameOf160BytesAndRefusesOneMore) {
  put("long/" + std::string(155, 'x'), "fits");
  const std::string name = "icon/" + std::string(156, 'x');
  expect_refusal([&] { put(name, "x"); }, "pack-name-too-long " + name);
  EXPECT_THAT(report.failed, ElementsAre(name));
  EXPECT_EQ(pack("long").begin()->first.size(), 160);
  fs::remove(root / name);
  cook();
  expect_clean();
}

TEST_F(GameCook, RefusesANameThatCannotBeSpelled) {
  expect_refusal([&] { put("icon/żółw.tga", "x"); }, "pack-name-spelling icon/żółw.tga");
}

// "plumless" and "buckeroo" have one CRC-32, and so have any two names that differ only in them.
TEST_F(GameCook, RefusesEqualChecksumsInOnePack) {
  put("icon/buckeroo.tga", "x");
  expect_refusal([&] { put("icon/plumless.tga", "x"); }, "pack-name-clash icon/plumless.tga");
  put("granary.toml", "[[settings]]\nmatch = 'plumless.tga'\npack = 'other'");
  cook();
  EXPECT_THAT(problems(), ElementsAre("pack-same-crc icon/plumless.tga"));
}

TEST_F(GameCook, RefusesTwoFilesOfOneName) {
  expect_refusal([&] { put("icon/A.tga", "x"); }, "pack-not-written pack/icon.eix");
}

TEST_F(GameCook, RefusesAPackNameThatLeadsElsewhere) {
  expect_refusal([&] { put("granary.toml", "[[settings]]\nmatch = 'icon'\npack = '../x'"); },
                 "pack-bad-name icon/a.tga");
}

TEST_F(GameCook, RefusesAPackOfTwoGibibytes) {
  const auto add_huge_entries = [&] {
    Bytes index = PackWriter().add("1", "x", Storage{4}).add("2", "x", Storage{4}).index();
    for (const size_t entry : {12, 12 + 192}) store(&index[entry + 172], std::array<uint32_t, 2>{1 << 30, 1 << 30});
    write_bytes(root / "pack/icon.eix", index);
    put("pack/icon.epk", "");
  };
  expect_refusal(add_huge_entries, "pack-too-large pack/icon.epk");
}

TEST_F(GameCook, LetsARecipeShipFilesUnderOtherNamesInThePlaceOfPackedOnes) {
  PackWriter().add("Icon/A.dds", "packed").save(root / "pack/base");
  put("icon/a.art", "painted");
  cook_art();
  EXPECT_EQ(pack("base"), (Files{{"Icon/A.dds", "painted"}}));
  EXPECT_EQ(pack("icon"), (Files{{"icon/a.txt", "about"}}));
  put("icon/a.dds", "edited too");
  cook_art();
  EXPECT_THAT(problems(), Contains("pack-name-clash icon/a.dds"));
  fs::remove_all(root / "icon");
  cook_art();
  EXPECT_EQ(pack("base"), (Files{{"Icon/A.dds", "packed"}}));
  expect_clean();
}

}  // namespace
}  // namespace granary::test
