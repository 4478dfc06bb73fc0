#pragma once

// What is known of a weapon by its name.

#include "kinds/opened.hpp"

namespace granary::kinds {

// The package that "00010" or "00010.gr2" means in the client's folder of weapons; or empty.
std::string find_weapon(const Library& library, std::string_view name);

// The packages in that folder, levels of detail aside.
std::vector<std::string> list_weapons(const Library& library);

// Never ByWeapon.
Hands hands_for(std::string_view weapon);

}  // namespace granary::kinds
