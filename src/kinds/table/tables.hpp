#pragma once

// Items and monsters by number: all that a client's tables and lists say, joined. This is the only code that knows
// which files those are, and what their columns mean.

#include <bitset>
#include <memory>

#include "base/file_source.hpp"
#include "formats/metin2/lists.hpp"
#include "formats/metin2/proto.hpp"

namespace granary::kinds {

// The kinds of player, in the game's order. Each has a script of that name.
inline constexpr std::array<std::string_view, 9> kRaces = {
    "warrior_m", "assassin_w", "sura_m", "shaman_w", "warrior_w", "assassin_m", "sura_w", "shaman_m", "wolfman_m"};

// How an item shows on its wearer.
enum class ItemRole : uint8_t {
  None,        // It does not. On the ground it is its model, if it has one.
  Weapon,      // Its model is held.
  WeaponSkin,  // The same, in place of the weapon's.
  Armour,      // It chooses the shape. Listed with no record, it has none.
  Costume,     // The same, in place of the armour's.
  Hair,
  Sash,   // Its model hangs on the back.
  Mount,  // One of its values is a race with a saddle.
};

// A costume takes the armour's place, and a skin the weapon's.
constexpr ItemRole place_of(ItemRole role) {
  if (role == ItemRole::Costume) return ItemRole::Armour;
  return role == ItemRole::WeaponSkin ? ItemRole::Weapon : role;
}

enum class WeaponKind : uint8_t { Unknown, Sword, Dagger, Bow, TwoHanded, Bell, Fan, Lance, Claw };

// "weapon skin", "two-handed"
std::string_view to_string(ItemRole role);
std::string_view to_string(WeaponKind kind);

struct Item {
  uint32_t vnum = 0;
  uint32_t last_vnum = 0;  // It stands for all the numbers up to this.
  std::string name;        // May be empty.
  std::string description;

  // ---- From item_proto. Without a record, the list's kind and the number tell what they can.
  bool has_record = false;
  uint32_t record_line = 0;  // In TableFiles::items; 0 if that is binary.
  std::string type;          // "ITEM_WEAPON", or a fork's own word or number. Empty with no record.
  ItemRole role = ItemRole::None;
  WeaponKind weapon = WeaponKind::Unknown;
  std::optional<int> shape;  // A ShapeIndex, for armour and costumes.
  std::optional<int> hair;   // A HairIndex.
  std::optional<int> level;  // Of the upgrade, for weapons and armour.
  int specular = 0;          // From 0 to 100.
  int cells = 1;             // Its icon is 32 pixels wide, and 32 tall for each.
  std::bitset<kRaces.size()> wearers;
  std::array<int32_t, 6> values{};

  // ---- From the lists. Paths are virtual ones, never relative to the list.
  metin2::Reference icon;  // These three have their lines in TableFiles::item_list.
  metin2::Reference model;
  metin2::Reference sphere_map;
  std::vector<metin2::Reference> glows;  // In TableFiles::glows.
};

// A monster, an NPC or a mount.
struct Mob {
  uint32_t vnum = 0;
  std::string name;  // May be empty.

  bool has_record = false;  // In mob_proto.
  uint32_t record_line = 0;
  std::string type;  // "MONSTER", "NPC", "STONE"; or empty.
  std::optional<int> rank;
  std::optional<int> level;

  uint32_t list_line = 0;            // In npclist.txt; 0 if it has no row there.
  std::string race;                  // That row's name.
  std::vector<std::string> scripts;  // The packages that its .msm may be, in the order to try them.
};

// The files that were read, as messages name them. One that was not is empty.
struct TableFiles {
  std::string items;  // item_proto, or a dump of it.
  std::string mobs;
  std::string item_names;
  std::string mob_names;
  std::string descriptions;
  std::string item_list;
  std::string race_list;
  std::string scales;
  std::string glows;
};

// Something wrong within a table, such as a number that is listed twice with different values. Only `check` tells it.
struct TableFault {
  Diagnostic finding;
  std::optional<uint32_t> item;  // The number that it is about, if any.
  std::optional<uint32_t> mob;
};

struct Tables {
  std::vector<Item> items;  // Every number that a table or a list has, rising. Of repeated rows the first counts.
  std::vector<Mob> mobs;
  std::vector<metin2::ScaleRow> scales;
  std::string locale;  // "hu"; may be empty.
  TableFiles files;
  std::vector<TableFault> faults;

  // Null if there is none.
  const Item* item(uint32_t vnum) const;
  const Mob* mob(uint32_t vnum) const;
};

struct TableOptions {
  metin2::TableKeys keys;
  std::string locale;                       // A folder of locale/. By default locale.cfg's, or else the only one.
  std::shared_ptr<const FileSource> dumps;  // A server's text tables, which stand in for the client's. May be null.
};

// What is absent is left out. A table that is there but cannot be used, as for want of its key, is in `problems`: a
// warning if it is unsupported, else an error. Fails only if the options name a locale or dumps that are not there.
Result<Tables> load_tables(const FileSource& files, const TableOptions& options, Diagnostics& problems);

// ---- From a number to its files. Each package is empty if there is no such file.

// The list's icon; for an item with none, the one that is named after its number or its series.
std::string icon_of(const FileSource& files, const Item& item);
std::string numbered_icon(uint32_t vnum);
std::string script_of(const FileSource& files, const Mob& mob);
// The same for many monsters. A script that is missing is looked for in a listing, which is taken only once.
class ScriptSearch {
 public:
  explicit ScriptSearch(const FileSource& files) : files_(&files) {}

  std::string script_of(const Mob& mob);

 private:
  const FileSource* files_;
  std::optional<std::vector<std::string>> all_scripts_;
};
// `race` is one of kRaces.
std::string script_of_race(const FileSource& files, std::string_view race);

// The packages of the effects on a worn item, which need not exist: the game's own from +7 on, and a mod's.
std::vector<std::string> glows_of(const Item& item);

// 1 on each axis if the list has no row for it.
vec3 sash_scale(const Tables& tables, uint32_t vnum, std::string_view race);

// ---- Searching.

struct Matches {
  std::vector<const Item*> items;
  std::vector<const Mob*> mobs;
};

// Finds by number, or by words of the name in any order, whatever their case and accents.
class TableSearch {
 public:
  // The tables must outlive it.
  explicit TableSearch(const Tables& tables);

  // The one with that number comes first, and the rest by number. An empty text finds all.
  Matches find(std::string_view text) const;

 private:
  const Tables* tables_;
  std::vector<std::string> item_names_;  // Folded.
  std::vector<std::string> mob_names_;
};

// "item 11209, Monk Plate+9" and "monster 101, Wild Dog"; with no name, the first part alone.
std::string label_of(const Item& item);
std::string label_of(const Mob& mob);

}  // namespace granary::kinds
