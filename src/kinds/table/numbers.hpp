#pragma once

// An INPUT that is a number, and the errors for numbers and races that a client does not have.

#include "kinds/table/tables.hpp"

namespace granary::kinds {

struct Number {
  enum class Of : uint8_t { Item, Mob };
  Of of = Of::Item;
  uint32_t vnum = 0;
};

// Whether it starts with "item:" or "mob:", in any case.
bool looks_like_number(std::string_view input);
// For such an input.
Result<Number> parse_number(std::string_view input);
// "item:19"
std::string to_string(Number number);

// Never null. The error says which files were searched.
Result<const Item*> find_item(const Tables& tables, uint32_t vnum);
Result<const Mob*> find_mob(const Tables& tables, uint32_t vnum);
Result<std::string> find_script(const FileSource& files, const Tables& tables, const Mob& mob);
Result<std::string> find_script(ScriptSearch& search, const Tables& tables, const Mob& mob);
// Of those of its values that are races with a script.
std::vector<std::string> scripts_called_by(ScriptSearch& search, const Tables& tables, const Item& item);

// The one of kRaces that `name` means, in any case.
Result<std::string_view> find_race(std::string_view name);
// Those of kRaces that the client has a script for.
std::vector<std::string> races_in(const FileSource& files);
// Anybody may, who is none of kRaces.
bool may_wear(std::string_view race, const Item& item);
std::vector<std::string> wearers_of(const Item& item);

}  // namespace granary::kinds
