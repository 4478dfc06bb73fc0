// The sample's items and monsters, as stock binary tables with no encryption, and their lists.

#include <fmt/format.h>

#include "base/byte_writer.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "formats/metin2/proto.hpp"
#include "sample/numbered.hpp"

namespace granary::sample {
namespace {

constexpr size_t kNameWidth = 25;
constexpr uint32_t kDonkey = 20101;
constexpr uint32_t kWarriorsOnly = metin2::kAntiAssassin | metin2::kAntiSura | metin2::kAntiShaman;

struct ItemRow {
  uint32_t vnum = 0;
  std::string name;
  uint8_t type = 0;
  uint8_t subtype = 0;
  uint8_t cells = 1;
  uint32_t anti_flags = 0;
  std::array<int32_t, 6> values{};
  uint8_t specular = 0;
  std::string_view kind = "ETC";
  std::string_view icon;
  std::string_view model;
};

struct MobRow {
  uint32_t vnum = 0;
  std::string_view name;
  uint8_t type = 0;
  uint8_t level = 1;
};

constexpr std::array<MobRow, 2> kMobs{
    {{.vnum = 101, .name = "Runaway Donkey", .level = 3}, {.vnum = kDonkey, .name = "Donkey", .type = 1}}};

// Adds it from +0 to +9.
void add_series(std::vector<ItemRow>& items, const ItemRow& first) {
  constexpr std::array<uint8_t, 10> kSpecular = {0, 0, 0, 0, 30, 40, 50, 65, 80, 100};
  for (uint32_t level = 0; level < kSpecular.size(); ++level) {
    ItemRow& item = items.emplace_back(first);
    item.vnum += level;
    item.name += fmt::format("+{}", level);
    item.specular = kSpecular[level];
  }
}

ItemRow smock(uint32_t vnum, std::string name, int32_t shape, std::string_view icon) {
  return {.vnum = vnum,
          .name = std::move(name),
          .type = metin2::kArmourType,
          .cells = 2,
          .anti_flags = kWarriorsOnly,
          .values = {0, 12, 0, shape},
          .kind = "ARMOR",
          .icon = icon};
}

std::vector<ItemRow> all_items() {
  std::vector<ItemRow> items;
  add_series(items, {.vnum = 10,
                     .name = "Pitchfork",
                     .type = metin2::kWeaponType,
                     .cells = 3,
                     .anti_flags = metin2::kAntiShaman,
                     .values = {0, 5, 7, 13, 15},
                     .kind = "WEAPON",
                     .icon = "icon/item/00010.tga",
                     .model = kKeeperWeapon});
  add_series(items, smock(11200, "Miller's Smock", 3, "icon/item/11200.tga"));
  add_series(items, smock(11210, "Hunter's Smock", 4, "icon/item/11210.tga"));
  items.push_back({.vnum = 27001, .name = "Cr\xE8me Bun", .type = 3, .icon = "icon/item/27001.tga"});
  items.push_back({.vnum = 45001,
                   .name = "Full Beard",
                   .type = metin2::kCostumeType,
                   .subtype = 1,
                   .anti_flags = kWarriorsOnly | metin2::kAntiFemale,
                   .values = {0, 0, 0, 2},
                   .icon = "icon/item/45001.sub"});
  items.push_back({.vnum = 52001,
                   .name = "Donkey's Shoe",
                   .type = metin2::kCostumeType,
                   .subtype = 2,
                   .values = {0, kDonkey},
                   .icon = "icon/item/52001.tga"});
  items.push_back({.vnum = 85001,
                   .name = "Goose Wings",
                   .type = metin2::kCostumeType,
                   .subtype = 3,
                   .kind = "WING",
                   .icon = "icon/item/85001.tga",
                   .model = kSashModel});
  return items;
}

// The original name, and the local one.
void write_names(ByteWriter& out, std::string_view name) {
  for (int i = 0; i < 2; ++i) {
    out.text(name);
    out.zeros(kNameWidth - name.size());
  }
}

// `header` is what comes between the magic and the wrapper's size.
Bytes table_file(std::string_view magic, std::initializer_list<uint32_t> header, ByteView records) {
  const Bytes wrapper = metin2::wrap_lzo(metin2::compress_lzo(records), records.size(), std::nullopt, "MCOZ");
  ByteWriter out;
  out.text(magic);
  out.bytes(memory_of(header));
  out.write(static_cast<uint32_t>(wrapper.size()));
  out.bytes(wrapper);
  return out.take();
}

Bytes item_proto(const std::vector<ItemRow>& items) {
  constexpr uint32_t kRecordSize = 156;
  ByteWriter out;
  for (const ItemRow& item : items) {
    out.write(std::array<uint32_t, 2>{item.vnum, 0});
    write_names(out, item.name);
    out.write(std::array<uint8_t, 4>{item.type, item.subtype, 0, item.cells});
    out.write(item.anti_flags);
    out.zeros(45);  // Other flags, prices, limits and bonuses.
    out.write(item.values);
    out.zeros(19);  // Sockets and upgrades.
    out.write(std::array<uint8_t, 2>{item.specular, 0});
  }
  return table_file("MIPX", {1, kRecordSize, static_cast<uint32_t>(items.size())}, out.view());
}

Bytes mob_proto() {
  constexpr size_t kRecordSize = 255;
  ByteWriter out;
  for (const MobRow& mob : kMobs) {
    out.write(mob.vnum);
    write_names(out, mob.name);
    out.write(std::array<uint8_t, 4>{mob.type, 0, 0, mob.level});
    out.align(kRecordSize);
  }
  return table_file("MMPT", {kMobs.size()}, out.view());
}

Bytes item_list(const std::vector<ItemRow>& items) {
  std::string text;
  for (const ItemRow& item : items) {
    text += fmt::format("{}\t{}\t{}", item.vnum, item.kind, item.icon);
    text += item.model.empty() ? "\r\n" : fmt::format("\td:/{}\r\n", item.model);
  }
  return to_bytes(text);
}

}  // namespace

void add_tables(std::vector<File>& all) {
  const std::vector<ItemRow> items = all_items();
  all.push_back({"locale/en/item_proto", item_proto(items)});
  all.push_back({"locale/en/mob_proto", mob_proto()});
  all.push_back({"locale/en/item_list.txt", item_list(items)});
  all.push_back({"locale/en/item_scale.txt", to_bytes("85001\tJOB_WARRIOR\tM\t90\t90\t90\r\n")});
  all.push_back({"locale/en/itemdesc.txt", to_bytes("27001\tCr\xE8me Bun\tBaked from the farm's own wheat.\r\n")});
  all.push_back({"npclist.txt", to_bytes(fmt::format("101\tdonkey\r\n{}\tdonkey\r\n", kDonkey))});
}

}  // namespace granary::sample
