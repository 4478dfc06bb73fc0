#pragma once

// "item:VNUM" and "mob:VNUM" as inputs.

#include "kinds/actor/cast.hpp"
#include "tasks/open.hpp"

namespace granary::tasks {

// Nothing for a file or a folder.
std::optional<kinds::Number> number_of(const client::Input& input);

// Whether the user means a number by that path. A file that is called so wins.
bool names_number(const Path& path);

// An input with the client's files, "item:19" as its package and "item_19" as its name. The client is that of the
// roots that were given; else the one at `root`, or if that is empty, the one around the working folder.
Result<client::Input> locate_number(Opener& opener, const Path& path, const Path& root, Diagnostics& problems);

// For an input that is a number: its name, if it has one, and then "item:19".
std::string label_of_number(Opener& opener, const client::Input& input);

// What any input and outfit come to. The tables are read only if a number asks for them.
Result<kinds::Cast> cast_input(Opener& opener, const client::Input& input, const kinds::Outfit& outfit,
                               const kinds::OpenOptions& options, Diagnostics& warnings);

// For --weapon: gives an opened actor a file to hold. If the tables have an item with that model, its kind chooses the
// hands; and the clips too, where numbers are in use.
Result<> hold_named_weapon(Opener& opener, const client::Input& input, kinds::Opened& opened,
                           const kinds::LibraryFile& weapon, const kinds::Outfit& outfit,
                           const kinds::OpenOptions& options, Diagnostics& warnings);

}  // namespace granary::tasks
