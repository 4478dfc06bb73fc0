// item_proto and mob_proto as text and as XML. Text goes by position, since its heading has many spellings.

#include <algorithm>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/proto.hpp"
#include "formats/metin2/rows.hpp"
#include "formats/metin2/xml_rows.hpp"

namespace granary::metin2 {
namespace {

using Words = std::span<const std::string_view>;

// By their numbers. Each list stops where forks begin to differ.
constexpr std::string_view kItemTypes[] = {
    "ITEM_NONE",         "ITEM_WEAPON",       "ITEM_ARMOR",          "ITEM_USE",     "ITEM_AUTOUSE",
    "ITEM_MATERIAL",     "ITEM_SPECIAL",      "ITEM_TOOL",           "ITEM_LOTTERY", "ITEM_ELK",
    "ITEM_METIN",        "ITEM_CONTAINER",    "ITEM_FISH",           "ITEM_ROD",     "ITEM_RESOURCE",
    "ITEM_CAMPFIRE",     "ITEM_UNIQUE",       "ITEM_SKILLBOOK",      "ITEM_QUEST",   "ITEM_POLYMORPH",
    "ITEM_TREASURE_BOX", "ITEM_TREASURE_KEY", "ITEM_SKILLFORGET",    "ITEM_GIFTBOX", "ITEM_PICK",
    "ITEM_HAIR",         "ITEM_TOTEM",        "ITEM_BLEND",          "ITEM_COSTUME", "ITEM_DS",
    "ITEM_SPECIAL_DS",   "ITEM_EXTRACT",      "ITEM_SECONDARY_COIN", "ITEM_RING",    "ITEM_BELT"};
constexpr std::string_view kWeaponSubtypes[] = {"WEAPON_SWORD", "WEAPON_DAGGER", "WEAPON_BOW",   "WEAPON_TWO_HANDED",
                                                "WEAPON_BELL",  "WEAPON_FAN",    "WEAPON_ARROW", "WEAPON_MOUNT_SPEAR",
                                                "WEAPON_CLAW",  "WEAPON_QUIVER"};
constexpr std::string_view kArmourSubtypes[] = {"ARMOR_BODY",  "ARMOR_HEAD", "ARMOR_SHIELD", "ARMOR_WRIST",
                                                "ARMOR_FOOTS", "ARMOR_NECK", "ARMOR_EAR"};
constexpr std::string_view kCostumeSubtypes[] = {"COSTUME_BODY", "COSTUME_HAIR"};
constexpr std::string_view kAntiFlags[] = {"ANTI_FEMALE",   "ANTI_MALE", "ANTI_MUSA",
                                           "ANTI_ASSASSIN", "ANTI_SURA", "ANTI_MUDANG"};
constexpr std::string_view kMobTypes[] = {"MONSTER",  "NPC", "STONE",        "WARP",  "DOOR",
                                          "BUILDING", "PC",  "POLYMORPH_PC", "HORSE", "GOTO"};
constexpr std::string_view kRanks[] = {"PAWN", "S_PAWN", "KNIGHT", "S_KNIGHT", "BOSS", "KING"};

// The fields that are read, as a dump spells them.
struct ItemFields {
  std::string_view vnum;  // May be "first~last".
  std::string_view type;
  std::string_view subtype;
  std::string_view cells;
  std::string_view anti_flags;
  std::array<std::string_view, 6> values;
  std::string_view specular;
};

struct MobFields {
  std::string_view vnum;
  std::string_view rank;
  std::string_view type;
  std::string_view level;
};

// A field may hold the number itself.
std::optional<int> number_of(std::string_view field, Words words) {
  if (const auto number = whole_number(field); number && *number >= 0 && *number <= UINT16_MAX) {
    return static_cast<int>(*number);
  }
  const auto word = std::ranges::find_if(words, [&](std::string_view w) { return equal_ignoring_case(w, field); });
  if (word == words.end()) return std::nullopt;
  return static_cast<int>(word - words.begin());
}

std::string word_of(std::string_view field) { return whole_number(field) ? std::string() : to_utf8(field); }

Words subtypes_of(std::optional<int> type) {
  if (type == kWeaponType) return kWeaponSubtypes;
  if (type == kArmourType) return kArmourSubtypes;
  if (type == kCostumeType) return kCostumeSubtypes;
  return {};
}

// A number, or words between bars or commas.
void read_anti_flags(std::string_view field, ItemRecord& item) {
  if (const std::optional<int64_t> number = whole_number(field)) {
    item.anti_flags = static_cast<uint32_t>(*number);
    return;
  }
  while (!field.empty()) {
    const size_t length = std::min(field.find_first_of("|,"), field.size());
    const std::string_view word = strip(field.substr(0, length));
    field.remove_prefix(std::min(length + 1, field.size()));
    if (const auto bit = number_of(word, kAntiFlags); bit && !whole_number(word)) item.anti_flags |= 1U << *bit;
    if (equal_ignoring_case(word, "ANTI_WOLFMAN")) item.forbids_wolfman = true;
  }
}

// Gives why it could not, or nothing.
std::string add_item(const ItemFields& fields, ItemRecord item, std::vector<ItemRecord>& items) {
  const size_t tilde = fields.vnum.find('~');
  const std::optional<uint32_t> first = vnum_from(strip(fields.vnum.substr(0, tilde)));
  const std::optional<uint32_t> last = vnum_from(strip(fields.vnum.substr(tilde + 1)));
  if (!first || !last || *last < *first) return std::string(kNoVnum);
  item.vnum = *first;
  item.range = std::max(item.range, *last - *first);
  for (size_t i = 0; i < item.values.size(); ++i) {
    const std::optional<int64_t> value = whole_number(fields.values[i]);
    if (!value) return fmt::format("value {} of item {} is not a number", i, item.vnum);
    item.values[i] = static_cast<int32_t>(*value);
  }
  const std::optional<int64_t> specular = whole_number(fields.specular);
  if (!specular) return fmt::format("the specular of item {} is not a number", item.vnum);
  item.specular = static_cast<uint8_t>(*specular);
  item.type = number_of(fields.type, kItemTypes);
  item.type_word = word_of(fields.type);
  item.subtype = number_of(fields.subtype, subtypes_of(item.type));
  item.subtype_word = word_of(fields.subtype);
  item.cells = static_cast<uint8_t>(whole_number(fields.cells).value_or(1));
  read_anti_flags(fields.anti_flags, item);
  items.push_back(std::move(item));
  return {};
}

std::string add_mob(const MobFields& fields, MobRecord mob, std::vector<MobRecord>& mobs) {
  const std::optional<uint32_t> vnum = vnum_from(fields.vnum);
  if (!vnum) return std::string(kNoVnum);
  mob.vnum = *vnum;
  mob.level = number_of(fields.level, {});
  if (!mob.level) return fmt::format("the level of monster {} is not a number", mob.vnum);
  mob.type = number_of(fields.type, kMobTypes);
  mob.rank = number_of(fields.rank, kRanks);
  mobs.push_back(std::move(mob));
  return {};
}

// One dialect has the local name in `name`, and the other the original one.
std::string name_in(const XmlRow& row) {
  const std::string_view local = row("localizedname", "locale_name");
  return std::string(local.empty() ? row("name") : local);
}

std::string add_item(const XmlRow& row, std::vector<ItemRecord>& items) {
  const auto number = [&](std::string_view name) { return row(name).empty() ? "0" : row(name); };
  const ItemFields fields{.vnum = row("vnum"),
                          .type = row("type"),
                          .subtype = number("subtype"),
                          .cells = row("size"),
                          .anti_flags = row("antiflags", "antiflag"),
                          .values = {number("value0"), number("value1"), number("value2"), number("value3"),
                                     number("value4"), number("value5")},
                          .specular = number("specular")};
  const uint32_t range = vnum_from(row("vnumrange", "vnum_range")).value_or(0);
  return add_item(fields, {.range = range, .line = row.line, .name = name_in(row)}, items);
}

std::string add_item(const Row& row, std::vector<ItemRecord>& items) {
  const ItemFields fields{.vnum = row[0],
                          .type = row[2],
                          .subtype = row[3],
                          .cells = row[4],
                          .anti_flags = row[5],
                          .values = {row[24], row[25], row[26], row[27], row[28], row[29]},
                          .specular = row[30]};
  return add_item(fields, {.line = row.line, .name = std::string(row[1])}, items);
}

// Text has the original names, which are mostly Korean whatever the locale is.
template <class Record>
Result<> finish(std::vector<Record>& records, ByteView bytes, int code_page) {
  if (records.empty()) return fail(kTableCorrupt, "it has no rows");
  const bool has_entities = is_xml(bytes);
  decode_names(records, &Record::name, has_entities ? code_page : 0);
  if (!has_entities) return {};
  for (Record& record : records) record.name = unescaped(record.name);
  return {};
}

std::string_view word_at(Words words, int number) {
  return number >= 0 && number < std::ssize(words) ? words[number] : "";
}

}  // namespace

Result<ItemTable> read_item_dump(ByteView bytes, int code_page, Diagnostics& warnings) {
  ItemTable table;
  std::vector<ItemRecord>& items = table.records;
  if (is_xml(bytes)) {
    GRANARY_CHECK(for_each_element(bytes, warnings, [&](const XmlRow& row) { return add_item(row, items); }));
  } else {
    GRANARY_CHECK(for_each_row(bytes, warnings, [&](const Row& row) { return add_item(row, items); }));
  }
  GRANARY_CHECK(finish(items, bytes, code_page));
  // A dump that forbids the wolfman anything allows him the rest.
  if (std::ranges::any_of(items, [](const ItemRecord& item) { return item.forbids_wolfman.has_value(); })) {
    for (ItemRecord& item : items) item.forbids_wolfman = item.forbids_wolfman.has_value();
  }
  return table;
}

Result<std::vector<MobRecord>> read_mob_dump(ByteView bytes, int code_page, Diagnostics& warnings) {
  std::vector<MobRecord> mobs;
  const auto add_element = [&](const XmlRow& row) {
    const MobFields fields{.vnum = row("vnum"), .rank = row("rank"), .type = row("type"), .level = row("level")};
    return add_mob(fields, {.line = row.line, .name = name_in(row)}, mobs);
  };
  const auto add_row = [&](const Row& row) {
    const MobFields fields{.vnum = row[0], .rank = row[2], .type = row[3], .level = row[5]};
    return add_mob(fields, {.line = row.line, .name = std::string(row[1])}, mobs);
  };
  GRANARY_CHECK(is_xml(bytes) ? for_each_element(bytes, warnings, add_element)
                              : for_each_row(bytes, warnings, add_row));
  GRANARY_CHECK(finish(mobs, bytes, code_page));
  return mobs;
}

std::string_view item_type_word(int type) { return word_at(kItemTypes, type); }
std::string_view mob_type_word(int type) { return word_at(kMobTypes, type); }

}  // namespace granary::metin2
