#include "kinds/table/tables.hpp"

#include "base/codes.hpp"
#include "base/folder_source.hpp"
#include "client/keys.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "kinds/table/codes.hpp"
#include "kinds/texture/load.hpp"
#include "support/sample_client.hpp"

namespace granary::kinds {
namespace {

using metin2::ItemRecord;
using test::code_of;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kItemProto = "locale/en/item_proto";
constexpr size_t kStockSize = 156;

Tables load(const FileSource& files, const TableOptions& options = {}, const std::vector<std::string>& expected = {}) {
  Diagnostics problems;
  Tables tables = must(load_tables(files, options, problems));
  EXPECT_EQ(codes_of(problems), expected);
  return tables;
}

std::vector<std::string> wearers_of(const Item& item) {
  std::vector<std::string> races;
  for (size_t i = 0; i < kRaces.size(); ++i) {
    if (item.wearers[i]) races.emplace_back(kRaces[i]);
  }
  return races;
}

std::vector<uint32_t> vnums_of(const auto& entries) {
  std::vector<uint32_t> vnums;
  vnums.reserve(entries.size());
  for (const auto* entry : entries) vnums.push_back(entry->vnum);
  return vnums;
}

// A table of stock records, with each changed by `change`. One that it empties is left out.
Bytes rewritten(ByteView table, const std::optional<metin2::XteaKey>& key, const std::function<void(Bytes&)>& change) {
  const Bytes old = must(metin2::unwrap(to_bytes(metin2::wrapper_of_table(table)), key, "item"));
  Bytes records;
  uint32_t count = 0;
  for (size_t at = 0; at < old.size(); at += kStockSize) {
    Bytes record = to_bytes(ByteView(old).subspan(at, kStockSize));
    change(record);
    count += record.empty() ? 0 : 1;
    records.append_range(record);
  }
  ByteWriter out;
  out.text("MIPT");
  out.write(std::array<uint32_t, 2>{count, 0});
  out.bytes(metin2::wrap_lzo(metin2::compress_lzo(records), records.size(), key, "MCOZ"));
  return out.take();
}

void insert_zeros(Bytes& record, std::initializer_list<int> offsets, size_t count) {
  for (const int offset : std::views::reverse(offsets)) record.insert(record.begin() + offset, count, 0);
}

// Layouts that mods could have, by what they change in a stock record.
const std::map<std::string, std::function<void(Bytes&)>> kLayouts = {
    {"wide names", [](Bytes& record) { insert_zeros(record, {33, 58}, 40); }},
    {"64-bit prices", [](Bytes& record) { insert_zeros(record, {82, 86}, 4); }},
    {"64-bit values",
     [](Bytes& record) {
       for (int end = 135; end > 111; end -= 4)
         record.insert(record.begin() + end, 4, record[end - 1] >= 0x80 ? 0xFF : 0);
     }},
    {"16-bit types", [](Bytes& record) { insert_zeros(record, {59, 60}, 1); }},
    {"six sockets", [](Bytes& record) { insert_zeros(record, {147}, 12); }},
    {"a longer tail", [](Bytes& record) { insert_zeros(record, {156}, 12); }},
    {"no original names", [](Bytes& record) { std::fill_n(record.begin() + 8, 25, 0); }}};

void expect_every_layout_reads_alike(ByteView table, const metin2::TableKeys& keys) {
  Diagnostics warnings;
  const metin2::ItemTable stock = must(metin2::read_item_proto(table, keys, 1250, warnings));
  const bool has_daggers = std::ranges::contains(stock.records, 1000U, &ItemRecord::vnum);
  for (const auto& [name, change] : kLayouts) {
    if (name == "16-bit types" && !has_daggers) continue;  // Only they show where the subtype is.
    const metin2::ItemTable read =
        must(metin2::read_item_proto(rewritten(table, keys.item, change), keys, 1250, warnings));
    EXPECT_TRUE(read.records == stock.records && !read.is_assumed) << name;
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST(Tables, SayWhatAnItemIsAndWhoWearsIt) {
  const MemorySource files = sample::source();
  const Tables tables = load(files);
  EXPECT_THAT(tables.faults, IsEmpty());
  const Item& smock = *tables.item(11219);
  EXPECT_EQ(label_of(smock), "item 11219, Hunter's Smock+9");
  EXPECT_EQ(std::tuple(smock.role, smock.shape, smock.level, smock.specular), std::tuple(ItemRole::Armour, 4, 9, 100));
  EXPECT_THAT(wearers_of(smock), ElementsAre("warrior_m", "warrior_w"));
  EXPECT_THAT(glows_of(smock), ElementsAre("ymir work/pc/common/effect/armor/armor_9.mse"));
  EXPECT_EQ(icon_of(files, smock), "icon/item/11210.tga");

  EXPECT_EQ(tables.item(16)->weapon, WeaponKind::Sword);
  EXPECT_THAT(glows_of(*tables.item(16)), IsEmpty());
  EXPECT_EQ(tables.item(45001)->hair, 2);
  EXPECT_THAT(wearers_of(*tables.item(45001)), ElementsAre("warrior_m"));
  EXPECT_EQ(tables.item(52001)->role, ItemRole::Mount);
  EXPECT_EQ(tables.item(85001)->role, ItemRole::Sash);
  EXPECT_EQ(sash_scale(tables, 85004, "warrior_m"), vec3(0.9f));
  EXPECT_EQ(sash_scale(tables, 85005, "warrior_m"), vec3(1));
  EXPECT_EQ(tables.item(20), nullptr);
  EXPECT_EQ(std::tuple(tables.mob(101)->type, tables.mob(101)->level), std::tuple("MONSTER", 3));
  EXPECT_EQ(script_of(files, *tables.mob(20101)), "ymir work/npc/donkey/donkey.msm");
}

TEST(Tables, TheClientIsListedOnceForAllMissingScripts) {
  struct CountingSource final : FileSource {
    MemorySource files = sample::source();
    mutable int listings = 0;

    Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
      ++listings;
      return files.list(folder, problems);
    }
    std::optional<FileVersion> version(std::string_view name) const override { return files.version(name); }
    Result<Bytes> read(std::string_view name) const override { return files.read(name); }
  } source;
  ScriptSearch search(source);
  EXPECT_EQ(search.script_of({.scripts = {"ymir work/monster/owl/owl.msm"}}), "");
  EXPECT_EQ(search.script_of({.scripts = {"ymir work/pets/donkey/donkey.msm"}}), "ymir work/npc/donkey/donkey.msm");
  EXPECT_EQ(source.listings, 1);
}

TEST(Tables, AreSearchedByNumberOrByWordsInAnyOrderCaseAndAccent) {
  const Tables tables = load(sample::source());
  const TableSearch search(tables);
  EXPECT_EQ(tables.item(27001)->name, "Crème Bun");
  EXPECT_THAT(vnums_of(search.find("bun CREME").items), ElementsAre(27001));
  EXPECT_THAT(vnums_of(search.find("CRÈME").items), ElementsAre(27001));
  EXPECT_THAT(vnums_of(search.find("smock +9").items), ElementsAre(11209, 11219));
  EXPECT_THAT(vnums_of(search.find("donkey").mobs), ElementsAre(101, 20101));
  EXPECT_THAT(vnums_of(search.find("101").mobs), ElementsAre(101));
}

TEST(Tables, WithNoKeyTheListsGiveWhatTheyCan) {
  MemorySource files = sample::source();
  const metin2::XteaKey key{9, 9, 9, 9};
  Bytes table = must(files.read(kItemProto));
  const Bytes records = must(metin2::unwrap(to_bytes(metin2::wrapper_of_table(table)), {}, "item"));
  table.resize(20);
  table.append_range(metin2::wrap_lzo(metin2::compress_lzo(records), records.size(), key, "MCOZ"));
  files.put(std::string(kItemProto), table);
  for (const metin2::TableKeys& keys : {metin2::TableKeys{}, metin2::TableKeys{.item = metin2::XteaKey{1}}}) {
    const Tables tables = load(files, {.keys = keys}, {std::string(metin2::kTableNoKey.id)});
    EXPECT_EQ(std::tuple(tables.item(18)->role, tables.item(18)->specular), std::tuple(ItemRole::Weapon, 80));
    EXPECT_FALSE(tables.item(11209)->shape);
    EXPECT_EQ(tables.item(27001)->name, "Crème Bun");
  }
  EXPECT_EQ(load(files, {.keys = {.item = key}}).item(11209)->shape, 3);
}

TEST(Tables, OfANumberListedTwiceTheFirstRowCountsAndOnlyADifferenceIsAFault) {
  MemorySource files;
  files.put("item_list.txt",
            to_bytes("\xEF\xBB\xBF"
                     "7\tETC\ticon/a.tga\t\t\r7\tETC\tIcon\\A.TGA\r8\tETC\tb.tga\r8\tETC\tc.tga\r9 ETC d.tga"));
  const Tables tables = load(files);
  EXPECT_EQ(tables.item(8)->icon.path, "b.tga");
  ASSERT_EQ(tables.faults.size(), 2U);
  EXPECT_EQ(std::tuple(tables.faults[0].finding.code, tables.faults[0].finding.line),
            std::tuple(metin2::kTableRow.id, 5));
  EXPECT_EQ(std::tuple(tables.faults[1].finding.code, tables.faults[1].item), std::tuple(kTableRepeat.id, 8));
}

TEST(Tables, ASpreadsheetWithSemicolonsIsRefusedWhole) {
  MemorySource files;
  files.put("item_list.txt", to_bytes("7;ETC;a.tga\n8;ETC;b.tga\n"));
  EXPECT_THAT(load(files, {}, {std::string(metin2::kTableRow.id)}).items, IsEmpty());
}

TEST(Tables, NamesAreUtf8OnlyIfMostOfThemAre) {
  MemorySource files;
  files.put("locale/ru/item_list.txt", to_bytes("1\tETC\ta.tga"));
  files.put("locale/ru/itemdesc.txt", to_bytes("1\t\xCB\xB8\xE4\n2\t\xCC\xE5\xF7\n3\t\xCB\xF3\xEA"));
  EXPECT_EQ(load(files).item(1)->name, "Лёд");
  files.put("locale/ru/itemdesc.txt", to_bytes("1\tWeiße Rose"));
  const Tables tables = load(files);
  EXPECT_THAT(vnums_of(TableSearch(tables).find("weisse").items), ElementsAre(1));
}

TEST(Tables, ADumpWithNoRowsOrNoLocalNamesLeavesTheClientsOwn) {
  const auto dumps = std::make_shared<MemorySource>();
  dumps->put("item_proto.xml", to_bytes("<Item id='10'/>"));
  dumps->put("mob_proto.txt", to_bytes("101\t\xB5\xE9\xB0\xB3\tPAWN\tMONSTER\tMELEE\t7"));
  MemorySource files = sample::source();
  files.put("locale/de/item_list.txt", Bytes());
  const Tables tables = load(files, {.dumps = dumps}, {std::string(metin2::kTableCorrupt.id)});
  EXPECT_EQ(tables.item(10)->name, "Pitchfork+0");
  EXPECT_EQ(std::tuple(tables.mob(101)->name, tables.mob(101)->level), std::tuple("Runaway Donkey", 7));
}

TEST(Tables, TheLocaleGivesTheFolderAndTheCodePage) {
  MemorySource files;
  for (const std::string locale : {"ru", "tr"}) {
    files.put("locale/" + locale + "/item_list.txt", to_bytes("1\tETC\ta.tga"));
    files.put("locale/" + locale + "/itemdesc.txt", to_bytes("1\t\xF0\xFD"));
  }
  EXPECT_EQ(load(files, {}, {std::string(kLocaleChosen.id)}).item(1)->name, "рэ");
  EXPECT_EQ(load(files, {.locale = "TR"}).item(1)->name, "ğı");
  files.put("locale.cfg", to_bytes("10021 1250 tr"));
  EXPECT_EQ(load(files).item(1)->name, "đý");
  Diagnostics problems;
  EXPECT_EQ(code_of(load_tables(files, {.locale = "de"}, problems)), kUsage.id);
}

TEST(Tables, ARaceInAFolderOfItsOwnMayHaveSpacesAndNpcsAreSoughtAmongNpcsFirst) {
  MemorySource files;
  files.put("npclist.txt", to_bytes("5\t#d:/ymir work/npc_x/flag/\n101\tdog\n9001\tdog\n7\tcat\n8\towl\n"));
  for (const std::string name :
       {"npc_x/flag/shape", "monster2/dog/dog", "npc/dog/dog", "npc2/cat/shape", "birds/owl/owl"})
    files.put("ymir work/" + name + ".msm", Bytes());
  const Tables tables = load(files);
  EXPECT_EQ(script_of(files, *tables.mob(5)), "ymir work/npc_x/flag/shape.msm");
  EXPECT_EQ(script_of(files, *tables.mob(101)), "ymir work/monster2/dog/dog.msm");
  EXPECT_EQ(script_of(files, *tables.mob(9001)), "ymir work/npc/dog/dog.msm");
  EXPECT_EQ(script_of(files, *tables.mob(7)), "ymir work/npc2/cat/shape.msm");
  EXPECT_EQ(script_of(files, *tables.mob(8)), "ymir work/birds/owl/owl.msm");
}

TEST(Tables, ADumpStandsInForTheClientsTableAndARangeCoversItsNumbers) {
  const auto dumps = std::make_shared<MemorySource>();
  dumps->put(
      "item_proto.xml",
      to_bytes("<!-- <Item vnum='1'/> -->\n<Item vnum='500~509' name='S&#228;lt &amp; Ash'\n type='2' value3='4'/>\n"
               "<ItemDef Vnum=\"600\" Value3=\"many\"/><Item vnum='505'/>"));
  const Tables tables = load(sample::source(), {.dumps = dumps});
  EXPECT_EQ(std::tuple(tables.item(509)->name, tables.item(509)->shape), std::tuple("Sält & Ash", 4));
  EXPECT_EQ(tables.item(510), nullptr);
  EXPECT_EQ(tables.item(1), nullptr);
  EXPECT_FALSE(tables.item(10)->has_record);
  ASSERT_EQ(tables.faults.size(), 1U);
  EXPECT_EQ(tables.faults[0].finding.line, 4U);
}

TEST(TableLayout, IsFoundWhateverAModWidens) {
  expect_every_layout_reads_alike(must(sample::source().read(kItemProto)), {});
}

TEST(TableLayout, WithoutTheStockRowsIsTrustedOnlyIfArmoursThenNameRealShapes) {
  for (const bool has_longer_tail : {false, true}) {
    MemorySource files = sample::source();
    files.put(std::string(kItemProto), rewritten(must(files.read(kItemProto)), {}, [&](Bytes& record) {
                record[2] = 1;
                record.resize(kStockSize + (has_longer_tail ? 12 : 0));
              }));
    std::vector<std::string> expected;
    if (has_longer_tail) expected.emplace_back(metin2::kTableLayout.id);
    const Tables tables = load(files, {}, expected);
    const Item& smock = *tables.item(0x10000 + 11209);
    EXPECT_EQ(smock.name, "Miller's Smock+9");
    EXPECT_EQ(smock.shape, has_longer_tail ? std::nullopt : std::optional(3));
  }
}

TEST(TableLayout, EveryCutOfATableIsRefused) {
  const Bytes table = must(sample::source().read(kItemProto));
  Diagnostics warnings;
  for (size_t size = 0; size < table.size(); ++size) {
    EXPECT_FALSE(metin2::read_item_proto(to_bytes(ByteView(table).first(size)), {}, 0, warnings)) << size;
  }
}

TEST(SubImage, IsItsRectangleClippedToThePicture) {
  MemorySource files = sample::source();
  files.put("ymir work/ui/sheet.tga", must(files.read("icon/item/hair.tga")));
  files.put("old.sub", to_bytes("version 1.0\nimage \"Sheet.tga\"\nleft 32\ntop 0\nright 900\nbottom 32\n"));
  files.put("loop.sub", to_bytes("version 2.0\nimage \"loop.sub\"\nright 1\nbottom 1\n"));
  Diagnostics warnings;
  const auto image = [&](std::string_view name) {
    return must(load_texture(source_library(files), name, warnings))->levels[0];
  };
  const Image sheet = image("icon/item/hair.tga");
  const Image part = image("icon/item/45001.sub");
  EXPECT_EQ(std::pair(part.width, part.height), std::pair(32U, 32U));
  EXPECT_TRUE(std::ranges::equal(ByteView(part.data).subspan(16 * 128, 128),
                                 ByteView(sheet.data).subspan(16 * 256 + 128, 128)));
  EXPECT_EQ(image("old.sub"), part);
  EXPECT_FALSE(load_texture(source_library(files), "loop.sub", warnings));
}

metin2::TableKeys corpus_keys() { return must(client::load_keys(test::corpus("tables/test-keys.toml"))).tables; }

struct Agreement {
  size_t compared = 0;
  std::vector<uint32_t> differing;
};

// Rows are paired in order, for each number.
template <class Record, class Same>
Agreement compare(const std::vector<Record>& binary, const std::vector<Record>& dump, Same same) {
  std::multimap<uint32_t, const Record*> dumped;
  for (const Record& record : dump) dumped.emplace(record.vnum, &record);
  Agreement agreement;
  for (const Record& record : binary) {
    const auto twin = dumped.lower_bound(record.vnum);
    if (twin == dumped.end() || twin->first != record.vnum) continue;
    ++agreement.compared;
    if (!same(record, *twin->second)) agreement.differing.push_back(record.vnum);
    dumped.erase(twin);
  }
  return agreement;
}

std::pair<Agreement, Agreement> compare_client(const std::string& locale, const std::string& dumps) {
  Diagnostics warnings;
  const auto bytes = [](const std::string& path) { return test::read_bytes(test::corpus(path)); };
  const auto same_item = [](const ItemRecord& a, const ItemRecord& b) {
    const bool has_stock_subtype = a.type == metin2::kWeaponType || (b.subtype && b.type == metin2::kArmourType);
    return (!b.type || a.type == b.type) && (!has_stock_subtype || a.subtype == b.subtype) && a.values == b.values &&
           a.specular == b.specular && a.range == b.range && (a.anti_flags & 63) == b.anti_flags &&
           a.forbids_wolfman == b.forbids_wolfman;
  };
  const auto same_mob = [](const metin2::MobRecord& a, const metin2::MobRecord& b) {
    return (!b.type || a.type == b.type) && a.rank == b.rank && a.level == b.level;
  };
  return {compare(must(metin2::read_item_proto(bytes(locale + "/item_proto"), corpus_keys(), 1250, warnings)).records,
                  must(metin2::read_item_dump(bytes(dumps + "/item_proto.txt"), 1250, warnings)).records, same_item),
          compare(must(metin2::read_mob_proto(bytes(locale + "/mob_proto"), corpus_keys(), 1250, warnings)),
                  must(metin2::read_mob_dump(bytes(dumps + "/mob_proto.txt"), 1250, warnings)), same_mob)};
}

TEST(CorpusTables, AgreeWithTheServersDumps) {
  REQUIRE_CORPUS();
  const auto [items, mobs] = compare_client("metin2/locale/hu", "tables/dumps/metin2");
  EXPECT_EQ(items.compared, 5748U);
  EXPECT_THAT(items.differing, IsEmpty());
  EXPECT_EQ(mobs.compared, 1334U);
  EXPECT_THAT(mobs.differing, IsEmpty());

  const auto [mod_items, mod_mobs] = compare_client("tables/metin2-mod/locale/ro", "tables/dumps/metin2-mod");
  EXPECT_EQ(mod_items.compared, 7682U);
  EXPECT_THAT(mod_items.differing, IsEmpty());
  EXPECT_EQ(mod_mobs.compared, 2510U);
  EXPECT_THAT(mod_mobs.differing, IsEmpty());
}

TEST(CorpusTables, ReadAlikeInEveryLayoutAndInTheirOldOnes) {
  REQUIRE_CORPUS();
  expect_every_layout_reads_alike(test::read_bytes(test::corpus("metin2/locale/hu/item_proto")), corpus_keys());
  MemorySource old;
  old.put("item_proto", test::read_bytes(test::corpus("metin2/20110915_ymir_item_proto")));
  old.put("mob_proto", test::read_bytes(test::corpus("metin2/936mob_proto")));
  const Tables tables = load(old, {.keys = corpus_keys()});
  EXPECT_EQ(std::tuple(tables.item(11219)->shape, tables.item(11219)->specular), std::tuple(4, 100));
  EXPECT_EQ(std::tuple(tables.mob(8001)->type, tables.mob(102)->level), std::tuple("STONE", 3));
}

TEST(CorpusTables, HaveTheNamesOfTheDumpsAndReadBothDialectsOfXml) {
  REQUIRE_CORPUS();
  const FolderSource client(to_text(test::corpus("metin2")));
  const auto dumps = std::make_shared<FolderSource>(to_text(test::corpus("tables/dumps/metin2")));
  for (const Tables& tables : {load(client, {.keys = corpus_keys()}), load(client, {.dumps = dumps})}) {
    EXPECT_EQ(tables.item(11209)->name, "Szerzetes Lemezvért+9");
    EXPECT_EQ(tables.item(30027)->name, "Farkasszőr");
    EXPECT_EQ(tables.item(110150)->vnum / 100, 1101U);
    EXPECT_EQ(tables.item(1009)->weapon, WeaponKind::Dagger);
    EXPECT_EQ(tables.mob(102)->name, "Farkas");
  }
  Diagnostics warnings;
  const auto first_of = [&](std::string_view path) {
    return must(metin2::read_item_dump(test::read_bytes(test::corpus(path)), 1250, warnings)).records.at(0);
  };
  const ItemRecord costume = first_of("tables/dumps/xml/item.xml");
  EXPECT_EQ(std::tuple(costume.name, costume.type, costume.values[3]), std::tuple("Sihastru (M)", 28, 32));
  EXPECT_EQ(first_of("tables/dumps/xml/itemdef.xml").name, "Blessing(Grand)");
  EXPECT_THAT(warnings, IsEmpty());
}

}  // namespace
}  // namespace granary::kinds
