// What the cook makes of a client's tables, .sub files and sounds, seen as an engine sees it.

#include <granary_runtime_table.h>

#include "formats/cooked/builder.hpp"
#include "formats/cooked/file.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "formats/metin2/proto.hpp"
#include "runtime/table_layout.hpp"
#include "support/images.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::kinds {
namespace {

using nlohmann::json;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

granary_item item_numbered(const cooked::File& tables, uint32_t vnum) {
  const int32_t index = granary_tables_find_item(&tables.view, vnum);
  if (index == GRANARY_NONE) throw std::runtime_error(fmt::format("there is no item {}", vnum));
  return granary_tables_item(&tables.view, index);
}

void expect_sample_tables(const cooked::File& tables) {
  const granary_item smock = item_numbered(tables, 11219);
  EXPECT_STREQ(smock.name, "Hunter's Smock+9");
  EXPECT_EQ(std::tuple(smock.shape, smock.hair, smock.level, smock.specular), std::tuple(4, GRANARY_NONE, 9, 100));
  EXPECT_EQ(smock.role, GRANARY_ROLE_ARMOUR);
  EXPECT_EQ(smock.wearers, 1U << GRANARY_WARRIOR_M | 1U << GRANARY_WARRIOR_W);
  EXPECT_STREQ(smock.icon, "icon/item/11210.tga");
  EXPECT_FALSE(smock.in_right_hand);

  const granary_item fork = item_numbered(tables, 19);
  EXPECT_STREQ(fork.motions, "onehand_sword");
  EXPECT_EQ(fork.model, sample::kKeeperWeapon);
  EXPECT_TRUE(fork.in_right_hand && !fork.in_left_hand);
  ASSERT_EQ(fork.glow_count, 1U);
  EXPECT_THAT(granary_tables_glow(&tables.view, granary_tables_find_item(&tables.view, 19), 0), HasSubstr(".mse"));
  EXPECT_STREQ(item_numbered(tables, 27001).name, "Crème Bun");
  EXPECT_STREQ(item_numbered(tables, 52001).actor, "ymir work/npc/donkey/donkey.msm");

  std::array<float, 3> scale{};
  granary_tables_scale(&tables.view, granary_tables_find_item(&tables.view, 85001), GRANARY_WARRIOR_M, scale.data());
  EXPECT_THAT(scale, ElementsAre(0.9f, 0.9f, 0.9f));
  granary_tables_scale(&tables.view, 0, GRANARY_WARRIOR_M, scale.data());
  EXPECT_THAT(scale, ElementsAre(1, 1, 1));

  const granary_mob donkey = granary_tables_mob(&tables.view, granary_tables_find_mob(&tables.view, 20101));
  EXPECT_STREQ(donkey.name, "Donkey");
  EXPECT_STREQ(donkey.actor, "ymir work/npc/donkey/donkey.msm");
  for (const uint32_t absent : {0U, 20U, 102U, UINT32_MAX}) {
    EXPECT_EQ(granary_tables_find_item(&tables.view, absent), GRANARY_NONE);
    EXPECT_EQ(granary_tables_find_mob(&tables.view, absent), GRANARY_NONE);
  }
}

void expect_beard_icon(const cooked::File& file) {
  const granary_sub_image sub = granary_file_sub_image(&file.view);
  EXPECT_STREQ(sub.texture, "icon/item/hair.tga");
  EXPECT_EQ(std::tuple(sub.left, sub.top, sub.width, sub.height), std::tuple(32U, 0U, 32U, 32U));
  EXPECT_THAT(sub.uv, ElementsAre(0.5f, 0, 1, 1));
}

class CookedClient : public test::SampleClient {
 protected:
  static constexpr std::string_view kTables = "locale/en/tables";

  CookedClient() { configure(""); }

  // Only what these tests look at is cooked.
  void configure(const std::string& more) const {
    test::write_text(at("granary.toml"),
                     "roots = ['locale', 'icon/item/45001.sub', '*.ogg', 'item_list.txt']\n" + more);
  }

  test::Outcome cook(const std::string& flag = "--json") const {
    return test::run_granary({"cook", to_text(root()), "-o", to_text(outside("out")), "--platform=desktop,gltf", flag});
  }
  json report() const { return json::parse(cook().out)["platforms"]["desktop"]; }

  Path output(std::string_view platform, std::string_view name) const {
    return outside("out") / platform / to_path(name);
  }
  cooked::File opened(std::string_view package) const {
    return must(cooked::open_file(test::read_bytes(output("desktop", std::string(package) + ".cooked"))));
  }
};

TEST_F(CookedClient, TablesAreLookedUpByNumber) {
  ASSERT_EQ(cook().status, 0);
  const cooked::File file = opened(kTables);
  expect_sample_tables(file);

  const json tables = json::parse(test::read_text(output("gltf", "locale/en/tables.json")));
  EXPECT_EQ(tables["items"].size(), granary_file_tables(&file.view).item_count);
  EXPECT_EQ(tables["items"]["45001"]["hair"], 2);
  EXPECT_EQ(tables["items"]["45001"]["shape"], nullptr);
  EXPECT_EQ(tables["items"]["45001"]["wearers"], json::array({"warrior_m"}));
  EXPECT_EQ(tables["mobs"]["101"]["name"], "Runaway Donkey");
}

TEST_F(CookedClient, TablesFollowTheFilesThatTheyName) {
  cook();
  test::write_bytes(at("icon/item/11210.tga"), test::read_bytes(at("icon/item/11200.tga")));
  EXPECT_EQ(report()["cooked"], json::array());

  std::filesystem::remove(at("icon/item/11210.tga"));
  EXPECT_EQ(report()["cooked"], json::array({kTables}));
  EXPECT_STREQ(item_numbered(opened(kTables), 11219).icon, "");
}

TEST_F(CookedClient, EachLanguageHasItsTablesAndAClientWithNoneHasOne) {
  test::write_text(at("locale/de/item_list.txt"), "7\tETC\ticon/item/27001.tga\n");
  ASSERT_EQ(cook().status, 0);
  expect_sample_tables(opened(kTables));
  EXPECT_STREQ(item_numbered(opened("locale/de/tables"), 7).icon, "icon/item/27001.tga");

  std::filesystem::rename(at("locale/de/item_list.txt"), at("item_list.txt"));
  std::filesystem::remove_all(at("locale"));
  ASSERT_EQ(cook().status, 0);
  EXPECT_STREQ(item_numbered(opened("tables"), 7).icon, "icon/item/27001.tga");
  EXPECT_FALSE(exists(output("desktop", "locale")));
}

TEST_F(CookedClient, ALanguageMayHaveNothingButItsListOfMonsters) {
  test::write_bytes(at("locale/de/npclist.txt"), test::read_bytes(at("npclist.txt")));
  ASSERT_EQ(cook().status, 0);
  const cooked::File tables = opened("locale/de/tables");
  EXPECT_NE(granary_tables_find_mob(&tables.view, 20101), GRANARY_NONE);
}

TEST_F(CookedClient, AnEncryptedTableLeavesTheListsUntilItsKeyIsGiven) {
  constexpr metin2::XteaKey kKey{0x41424344, 0x45464748, 0x494A4B4C, 0x4D4E4F50};
  const Bytes plain = test::read_bytes(at("locale/en/item_proto"));
  const ByteView wrapper = metin2::wrapper_of_table(plain);
  const Bytes records = must(metin2::unwrap(to_bytes(wrapper), std::nullopt, "item"));
  const Bytes sealed = metin2::wrap_lzo(metin2::compress_lzo(records), records.size(), kKey, "MCOZ");
  Bytes table(plain.data(), wrapper.data());
  store(&table[table.size() - 4], static_cast<uint32_t>(sealed.size()));
  table.append_range(sealed);
  test::write_bytes(at("locale/en/item_proto"), table);

  const test::Outcome without = cook();
  EXPECT_EQ(without.status, 0);
  EXPECT_THAT(without.err, HasSubstr(metin2::kTableNoKey.id));
  EXPECT_STREQ(item_numbered(opened(kTables), 11219).type, "");

  test::write_text(outside("keys.toml"), "item = [0x41424344, 0x45464748, 0x494A4B4C, 0x4D4E4F50]\n");
  configure("keys = '../keys.toml'\n");
  EXPECT_EQ(report()["cooked"], json::array({kTables}));
  expect_sample_tables(opened(kTables));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(outside("out"))) {
    if (!entry.is_regular_file()) continue;
    EXPECT_FALSE(test::read_text(entry.path()).contains(as_text(memory_of(kKey)))) << entry.path();
  }
}

TEST_F(CookedClient, ASubImageIsARectangleOfItsTextureAndShipsThat) {
  ASSERT_EQ(cook().status, 0);
  expect_beard_icon(opened("icon/item/45001.sub"));
  const json sub = json::parse(test::read_text(output("gltf", "icon/item/45001.sub.json")));
  EXPECT_EQ(sub["uv"], json::array({0.5, 0, 1, 1}));
  EXPECT_TRUE(exists(output("gltf", sub["texture"].get<std::string>() + ".png")));

  const auto exported = [&](const Path& input) {
    EXPECT_EQ(test::run_granary({"export", to_text(input), "-o", to_text(outside("icon.png"))}).status, 0);
    return test::load_image(outside("icon.png"));
  };
  EXPECT_TRUE(exported(at("icon/item/45001.sub")) == exported(output("desktop", "icon/item/45001.sub.cooked")));
}

TEST_F(CookedClient, ASubImageWithNoPictureIsAWarning) {
  std::filesystem::remove(at("icon/item/hair.tga"));
  const test::Outcome outcome = cook();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("45001.sub.*hair.tga"));
  EXPECT_FALSE(exists(output("desktop", "icon/item/45001.sub.cooked")));
}

TEST_F(CookedClient, SoundsShipAsTheyAre) {
  test::write_text(at("BGM/Harvest.OGG"), "OggS, and so on");
  ASSERT_EQ(cook().status, 0);
  EXPECT_EQ(test::read_text(output("desktop", "bgm/harvest.ogg")), "OggS, and so on");
  EXPECT_EQ(test::read_text(output("gltf", "bgm/harvest.ogg")), "OggS, and so on");
}

TEST_F(CookedClient, TheSummaryCountsWhatNoRecipeClaims) {
  for (const char* name : {"a.py", "lib/b.PY", "readme", "draft.psd"}) test::write_text(at(name), "?");
  configure("never_cook = ['*.psd']\n");
  for (int run = 0; run < 2; ++run) {
    const json unclaimed = report()["unclaimed"];
    EXPECT_EQ(unclaimed[".py"], json({{"files", 2}, {"read", 0}}));
    EXPECT_EQ(unclaimed[""]["files"], 1);
    EXPECT_GT(unclaimed[".txt"]["read"], 0);
    EXPECT_FALSE(unclaimed.contains(".psd") || unclaimed.contains(".toml") || unclaimed.contains(".gr2"));
  }
  EXPECT_THAT(cook("--iterate").out, testing::ContainsRegex("left out.* 2 \\.py.* 1 with no extension"));
}

Bytes table_fixture(std::string_view name) {
  return test::read_bytes(test::project_folder() / "tests/formats/cooked/fixtures/tables/v2" / name);
}

TEST(CookedTables, Version2StillOpens) {
  expect_sample_tables(must(cooked::open_file(table_fixture("tables.cooked"), GRANARY_KIND_TABLES)));
  expect_beard_icon(must(cooked::open_file(table_fixture("sub_image.cooked"), GRANARY_KIND_SUB_IMAGE)));
}

TEST(CookedTables, BadRecordsAreRefusedEvenUnderARightChecksum) {
  const auto status_with = [](const char* name, granary_kind kind, size_t offset, uint32_t word) {
    Bytes bytes = table_fixture(name);
    store(&bytes[offset], word);
    cooked::seal(bytes, kind);
    granary_file file;
    return granary_open(bytes.data(), bytes.size(), &file);
  };
  const auto item_with = [&](size_t field, uint32_t word) {
    const size_t items = layout::root<layout::Tables>(table_fixture("tables.cooked").data()).items.offset;
    return status_with("tables.cooked", GRANARY_KIND_TABLES, items + sizeof(layout::Item) + field, word);
  };
  EXPECT_EQ(item_with(offsetof(layout::Item, vnum), 11), GRANARY_OK);
  EXPECT_EQ(item_with(offsetof(layout::Item, vnum), 10), GRANARY_MALFORMED);
  EXPECT_EQ(item_with(offsetof(layout::Item, role), 8), GRANARY_MALFORMED);
  EXPECT_EQ(item_with(offsetof(layout::Item, icon), 1U << 30), GRANARY_MALFORMED);
  EXPECT_EQ(item_with(offsetof(layout::Item, scales) + 4, 1), GRANARY_MALFORMED);

  const size_t width = sizeof(layout::Header) + offsetof(layout::SubImage, width);
  EXPECT_EQ(status_with("sub_image.cooked", GRANARY_KIND_SUB_IMAGE, width, 1), GRANARY_OK);
  EXPECT_EQ(status_with("sub_image.cooked", GRANARY_KIND_SUB_IMAGE, width, 33), GRANARY_MALFORMED);
}

}  // namespace
}  // namespace granary::kinds
