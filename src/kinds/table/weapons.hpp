#pragma once

// What is known of a weapon by its name, or by its row of the tables.

#include "kinds/opened.hpp"

namespace granary::kinds {

struct Item;
struct Tables;
enum class WeaponKind : uint8_t;

// The package that "00010" or "00010.gr2" means in the client's folder of weapons; or empty.
std::string find_weapon(const Library& library, std::string_view name);

// The packages in that folder, levels of detail aside.
std::vector<std::string> list_weapons(const Library& library);

// Never ByWeapon.
Hands hands_for(std::string_view weapon);
// ByWeapon if the kind is unknown.
Hands hands_for(WeaponKind kind);
// Never ByWeapon. Nothing for an item that is not held.
std::optional<Hands> hands_holding(const Item& item);

// That of the first item with a record whose model is that package.
WeaponKind kind_of_weapon(const Tables& tables, std::string_view package);

// The folder of a player's clips for it, such as "onehand_sword"; empty if the kind is unknown.
std::string_view clip_folder_for(WeaponKind kind);

}  // namespace granary::kinds
