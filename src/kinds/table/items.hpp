#pragma once

// What an item's columns mean.

#include "kinds/table/tables.hpp"

namespace granary::kinds {

// Fills in all that follows from its record and from the kind that item_list.txt gives it. Either may be absent. Its
// number, name and model are set already, and so are the tables' monsters.
void interpret(Item& item, const metin2::ItemRecord* record, std::string_view listed_kind, const Tables& tables);

// Whether most of its armours name a shape that a script of their wearers has: proof that value 3 was read correctly.
bool names_real_shapes(const metin2::ItemTable& table, const FileSource& files);

}  // namespace granary::kinds
