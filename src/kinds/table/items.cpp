#include "kinds/table/items.hpp"

#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/race_script.hpp"
#include "formats/metin2/rows.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {
namespace {

using metin2::ItemRecord;
using Wearers = std::bitset<kRaces.size()>;

constexpr int kBodySubtype = 0;  // Of armour, and of costumes.
constexpr int kHairSubtype = 1;
constexpr int kRodType = 13;
constexpr int kPickType = 24;
constexpr int kHighestLevel = 9;

// Arrows and quivers have none.
WeaponKind weapon_of(std::optional<int> subtype) {
  using enum WeaponKind;
  constexpr std::array kKinds = {Sword, Dagger, Bow, TwoHanded, Bell, Fan, Unknown, Lance, Claw};
  return subtype && *subtype >= 0 && *subtype < std::ssize(kKinds) ? kKinds[*subtype] : Unknown;
}

Wearers wearers_of(const ItemRecord& record) {
  using namespace metin2;
  constexpr std::array kClasses = {kAntiWarrior, kAntiAssassin, kAntiSura, kAntiShaman};
  constexpr size_t kWolfman = kRaces.size() - 1;
  Wearers wearers;
  for (size_t race = 0; race < kWolfman; ++race) {
    const uint32_t sex = kRaces[race].ends_with("_m") ? kAntiMale : kAntiFemale;
    wearers[race] = (record.anti_flags & (sex | kClasses[race % kClasses.size()])) == 0;
  }
  // Where the table does not show his bit, he has what is for all classes, and what is for none of the others.
  const auto forbids = [&](uint32_t bit) { return (record.anti_flags & bit) != 0; };
  const bool is_for_some = std::ranges::any_of(kClasses, forbids) && !std::ranges::all_of(kClasses, forbids);
  wearers[kWolfman] = !forbids(kAntiMale) && !record.forbids_wolfman.value_or(is_for_some);
  return wearers;
}

// Forks number the later costumes as they like, so these go by the dump's word, or by what the lists say.
ItemRole role_of_costume(const ItemRecord& record, std::string_view listed_kind, const Tables& tables) {
  if (record.subtype == kBodySubtype) return ItemRole::Costume;
  if (record.subtype == kHairSubtype) return ItemRole::Hair;
  const std::string word = to_lower(record.subtype_word);
  if (word.contains("mount")) return ItemRole::Mount;
  if (word.contains("acce") || word.contains("sash")) return ItemRole::Sash;
  if (word.contains("weapon") || (word.empty() && listed_kind == "weapon")) return ItemRole::WeaponSkin;
  const auto is_race = [&](int32_t value) {
    constexpr int32_t kFirstMount = 9000;  // Monsters come before, and small values mean other things.
    constexpr int32_t kPetThousand = 34;   // The game numbers its pets from 34000.
    return value >= kFirstMount && value / 1000 != kPetThousand && tables.mob(value) != nullptr;
  };
  return word.empty() && std::ranges::any_of(record.values, is_race) ? ItemRole::Mount : ItemRole::None;
}

ItemRole role_of(const Item& item, const ItemRecord* record, std::string_view listed_kind, const Tables& tables) {
  const bool is_listed_weapon = listed_kind == "weapon" && !item.model.path.empty();
  if (listed_kind == "wing") return ItemRole::Sash;
  if (record == nullptr) {
    if (is_listed_weapon) return ItemRole::Weapon;
    return listed_kind == "armor" ? ItemRole::Armour : ItemRole::None;
  }
  switch (record->type.value_or(0)) {
    case metin2::kWeaponType:
      return weapon_of(record->subtype) == WeaponKind::Unknown ? ItemRole::None : ItemRole::Weapon;
    case metin2::kArmourType: return record->subtype == kBodySubtype ? ItemRole::Armour : ItemRole::None;
    case metin2::kCostumeType: return role_of_costume(*record, listed_kind, tables);
    case kRodType:
    case kPickType: return item.model.path.empty() ? ItemRole::None : ItemRole::Weapon;
    default: return ItemRole::None;
  }
}

// Mods go past +9, and then only the name tells.
int level_of(const Item& item) {
  const size_t plus = item.name.rfind('+');
  const auto named = plus == std::string::npos ? std::nullopt : metin2::whole_number(trim(item.name.substr(plus + 1)));
  return named && *named >= 0 && *named < 1000 ? static_cast<int>(*named) : static_cast<int>(item.vnum % 10);
}

std::string type_of(const ItemRecord& record) {
  if (!record.type_word.empty() || !record.type) return record.type_word;
  const std::string_view word = metin2::item_type_word(*record.type);
  return word.empty() ? std::to_string(*record.type) : std::string(word);
}

void take_columns(Item& item, const ItemRecord& record) {
  item.type = type_of(record);
  item.specular = std::min<int>(record.specular, 100);
  item.cells = std::clamp<int>(record.cells, 1, 4);
  item.wearers = wearers_of(record);
  item.values = record.values;
  if (record.type == metin2::kWeaponType) item.weapon = weapon_of(record.subtype);
  if (item.role == ItemRole::WeaponSkin) item.weapon = weapon_of(record.values[3]);
  if (place_of(item.role) == ItemRole::Armour) item.shape = record.values[3];
  if (item.role == ItemRole::Hair) item.hair = record.values[3];
}

std::string_view glow_suffix(WeaponKind weapon) {
  switch (weapon) {
    case WeaponKind::Dagger:
    case WeaponKind::Bell:
    case WeaponKind::Claw: return "_s";
    case WeaponKind::Fan: return "_f";
    case WeaponKind::Bow: return "_b";
    default: return "";
  }
}

}  // namespace

void interpret(Item& item, const ItemRecord* record, std::string_view listed_kind, const Tables& tables) {
  constexpr std::array kUsualSpecular = {0, 0, 0, 0, 30, 40, 50, 65, 80, 100};
  item.role = role_of(item, record, listed_kind, tables);
  const bool is_tool = record != nullptr && (record->type == kRodType || record->type == kPickType);
  if ((item.role == ItemRole::Weapon && !is_tool) || item.role == ItemRole::Armour) item.level = level_of(item);
  if (record != nullptr) {
    take_columns(item, *record);
    return;
  }
  item.wearers.set();
  item.specular = kUsualSpecular[std::min(item.level.value_or(0), kHighestLevel)];
}

bool names_real_shapes(const metin2::ItemTable& table, const FileSource& files) {
  std::array<std::set<int32_t>, kRaces.size()> shapes;
  for (size_t race = 0; race < kRaces.size(); ++race) {
    const std::string package = script_of_race(files, kRaces[race]);
    if (package.empty()) continue;
    Diagnostics ignored;
    const auto script = read_with(metin2::read_race_script, files, package, ignored).value_or(metin2::RaceScript());
    for (const metin2::Variant& shape : script.shapes) shapes[race].insert(shape.index);
  }
  size_t tried = 0;
  size_t found = 0;
  for (const ItemRecord& record : table.records) {
    if (record.type != metin2::kArmourType || record.subtype != kBodySubtype) continue;
    const Wearers wearers = wearers_of(record);
    for (size_t race = 0; race < kRaces.size(); ++race) {
      if (!wearers[race] || shapes[race].empty()) continue;
      ++tried;
      // Every script has shape 0, and most wrong columns hold zeros.
      if (record.values[3] != 0 && shapes[race].contains(record.values[3])) ++found;
    }
  }
  return 2 * found > tried;
}

std::string_view to_string(ItemRole role) {
  constexpr std::array kNames = {"other", "weapon", "weapon skin", "armour", "costume", "hair", "sash", "mount"};
  return kNames[static_cast<size_t>(role)];
}

std::string_view to_string(WeaponKind kind) {
  constexpr std::array kNames = {"weapon", "sword", "dagger", "bow", "two-handed", "bell", "fan", "lance", "claw"};
  return kNames[static_cast<size_t>(kind)];
}

std::vector<std::string> glows_of(const Item& item) {
  constexpr int kFirstGlowing = 7;
  std::vector<std::string> effects;
  if (const int level = std::min(item.level.value_or(0), kHighestLevel); level >= kFirstGlowing) {
    effects.push_back(item.role == ItemRole::Armour
                          ? fmt::format("{}armor/armor_{}.mse", kGlowFolder, level)
                          : fmt::format("{}sword/sword_{}{}.mse", kGlowFolder, level, glow_suffix(item.weapon)));
  }
  for (const metin2::Reference& glow : item.glows) {
    if (std::string package = package_name(glow.path); is_safe_name(package)) effects.push_back(std::move(package));
  }
  return effects;
}

}  // namespace granary::kinds
