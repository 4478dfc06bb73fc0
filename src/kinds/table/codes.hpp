#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kMissingRace{"missing-race", "Add the folder with its .msm, or remove the row of npclist.txt."};
inline constexpr Code kTableRepeat{"table-repeat", "Keep one row for each number."};
inline constexpr Code kNoTables{"no-tables",
                                "Name the client's folder with --root, or the server's text tables with --tables DIR."};
inline constexpr Code kLocaleChosen{"locale-chosen", "Choose a language with --locale NAME."};

}  // namespace granary::kinds
