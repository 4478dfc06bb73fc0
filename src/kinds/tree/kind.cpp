// SpeedTree files. Granary does not read them: maps show a stand-in, and `check --unused` knows them by name.

#include "kinds/kind.hpp"

namespace granary::kinds {

void add_tree_kinds(KindTable& table) {
  table.rows.push_back({.name = "tree",
                        .claims = [](std::string_view package) { return package.ends_with(".spt"); },
                        .needs_referrer = true});
}

}  // namespace granary::kinds
