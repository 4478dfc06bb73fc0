#include "kinds/table/weapons.hpp"

#include "base/virtual_path.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"
#include "kinds/table/tables.hpp"

namespace granary::kinds {

std::string find_weapon(const Library& library, std::string_view name) {
  const std::string item = std::string(kWeaponFolder) + package_name(name);
  if (!is_safe_name(item)) return {};
  for (const std::string& package : {item, item + ".gr2"}) {
    if (library.files->contains(package)) return package;
  }
  return {};
}

std::vector<std::string> list_weapons(const Library& library) {
  Diagnostics ignored;
  std::vector<std::string> weapons;
  for (FileEntry& file :
       library.files->list(without_slash(kWeaponFolder), ignored).value_or(std::vector<FileEntry>())) {
    if (is_granny_name(file.name) && !is_lod_name(file.name)) weapons.push_back(std::move(file.name));
  }
  return weapons;
}

// Items are numbered by kind: 1000 and 4000 on are daggers, and 2000 on are bows.
Hands hands_for(std::string_view weapon) {
  const std::string_view file = file_name_of(weapon);
  const std::string_view stem = file.substr(0, file.find('.'));
  const bool is_number = stem.size() == 5 && stem.find_first_not_of("0123456789") == std::string_view::npos;
  if (is_number) {
    if (stem.starts_with("01") || stem.starts_with("04")) return Hands::Both;
    return stem.starts_with("02") ? Hands::Left : Hands::Right;
  }
  if (stem.contains("dagger")) return Hands::Both;
  return stem.contains("bow") && !stem.contains("rainbow") ? Hands::Left : Hands::Right;
}

Hands hands_for(WeaponKind kind) {
  if (kind == WeaponKind::Unknown) return Hands::ByWeapon;
  if (kind == WeaponKind::Dagger || kind == WeaponKind::Claw) return Hands::Both;
  return kind == WeaponKind::Bow ? Hands::Left : Hands::Right;
}

std::optional<Hands> hands_holding(const Item& item) {
  if (place_of(item.role) != ItemRole::Weapon) return std::nullopt;
  const Hands by_kind = hands_for(item.weapon);
  return by_kind == Hands::ByWeapon ? hands_for(package_name(item.model.path)) : by_kind;
}

WeaponKind kind_of_weapon(const Tables& tables, std::string_view package) {
  for (const Item& item : tables.items) {
    const bool has_kind = item.has_record && item.weapon != WeaponKind::Unknown;
    if (has_kind && package_name(item.model.path) == package) return item.weapon;
  }
  return WeaponKind::Unknown;
}

std::string_view clip_folder_for(WeaponKind kind) {
  switch (kind) {
    case WeaponKind::Sword: return "onehand_sword";
    case WeaponKind::Dagger: return "dualhand_sword";
    case WeaponKind::Bow: return "bow";
    case WeaponKind::TwoHanded:
    case WeaponKind::Lance: return "twohand_sword";
    case WeaponKind::Bell: return "bell";
    case WeaponKind::Fan: return "fan";
    case WeaponKind::Claw: return "claw";
    case WeaponKind::Unknown: break;
  }
  return {};
}

}  // namespace granary::kinds
