#pragma once

// item_proto and mob_proto: what each number is. A client has them as encrypted arrays of records, and a server as
// text or XML. Names come out as UTF-8; a `code_page` of 0 means that it is not known. Safe on any bytes.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/metin2/pack.hpp"

namespace granary::metin2 {

inline constexpr size_t kMaxTableRows = 500'000;

// The user's own keys. Granary holds none.
struct TableKeys {
  std::optional<XteaKey> item;
  std::optional<XteaKey> mob;
};

// The numbers of the types that decide what is drawn. They are the same in every fork.
inline constexpr int kWeaponType = 1;
inline constexpr int kArmourType = 2;
inline constexpr int kCostumeType = 28;

// The bits of ItemRecord::anti_flags that forbid a wearer.
inline constexpr uint32_t kAntiFemale = 1;
inline constexpr uint32_t kAntiMale = 2;
inline constexpr uint32_t kAntiWarrior = 4;
inline constexpr uint32_t kAntiAssassin = 8;
inline constexpr uint32_t kAntiSura = 16;
inline constexpr uint32_t kAntiShaman = 32;

struct ItemRecord {
  uint32_t vnum = 0;
  uint32_t range = 0;  // It stands for this many further numbers too.
  uint32_t line = 0;   // In a text file; else 0.
  std::string name;
  std::optional<int> type;  // Nothing for a word that only one fork knows.
  std::optional<int> subtype;
  std::string type_word;  // As a text dump spells them, such as "ITEM_COSTUME"; else empty.
  std::string subtype_word;
  uint8_t cells = 1;  // Its height in the inventory.
  uint32_t anti_flags = 0;
  std::optional<bool> forbids_wolfman;  // Forks differ in its bit. Nothing if the table does not show which it is.
  std::array<int32_t, 6> values{};
  uint8_t specular = 0;

  bool operator==(const ItemRecord&) const = default;
};

struct ItemTable {
  std::vector<ItemRecord> records;  // In the file's order.
  bool has_only_names = false;      // The other columns could not be found.
  // The table lacks the rows that show where values and specular are, so they come from their usual places.
  bool is_assumed = false;
};

// Its folder is not read: it is often empty or wrong, and npclist.txt chooses the model.
struct MobRecord {
  uint32_t vnum = 0;
  uint32_t line = 0;
  std::string name;
  std::optional<int> type;  // 0 monster, 1 NPC, 2 Metin stone, 3 warp, 4 door, 5 building, 9 jump point.
  std::optional<int> rank;  // From 0 to 5; 4 is a boss.
  std::optional<int> level;

  bool operator==(const MobRecord&) const = default;
};

// The binary tables. Servers change the records' layout, so each column is found from rows that they leave alone.
Result<ItemTable> read_item_proto(ByteView bytes, const TableKeys& keys, int code_page, Diagnostics& warnings);
Result<std::vector<MobRecord>> read_mob_proto(ByteView bytes, const TableKeys& keys, int code_page,
                                              Diagnostics& warnings);

// The wrapper of a binary table, which is what its key opens. Empty if the bytes are no such table.
ByteView wrapper_of_table(ByteView bytes);

// Tab-separated text, or XML of either dialect, whole or a fragment. A row that cannot be read is skipped with a
// warning. Text has only the original, Korean names: item_names.txt and mob_names.txt have the local ones.
Result<ItemTable> read_item_dump(ByteView bytes, int code_page, Diagnostics& warnings);
Result<std::vector<MobRecord>> read_mob_dump(ByteView bytes, int code_page, Diagnostics& warnings);

// "ITEM_WEAPON" for 1, and "MONSTER" for 0. Empty for a number that forks do not agree on.
std::string_view item_type_word(int type);
std::string_view mob_type_word(int type);

}  // namespace granary::metin2
