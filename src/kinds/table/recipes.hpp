#pragma once

#include "cook/config.hpp"
#include "formats/metin2/proto.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {

// "tables": for each language of the client, one generated package that joins all its tables and lists.
std::vector<cook::Recipe> table_recipes(const Target& target);

// Hands that recipe its keys, as a setting that granary.toml cannot spell. So other keys cook the tables again, and
// the cook stores nothing of them but a hash.
cook::SettingRule setting_for(const metin2::TableKeys& keys);

}  // namespace granary::kinds
