// The tables and lists that give the game's numbers their files.

#include "kinds/kind.hpp"

#include "base/virtual_path.hpp"
#include "kinds/table/check.hpp"

namespace granary::kinds {
namespace {

void cross_check_tables(CrossChecking& checking) {
  const Tables& tables = checking.tables;
  const std::vector<UseGraph::Node> items = check_items(checking);
  const std::vector<UseGraph::Node> mobs = check_mobs(checking);
  check_wearers(checking, items);
  for (const TableFault& fault : tables.faults) {
    const Item* item = fault.item ? tables.item(*fault.item) : nullptr;
    const Mob* mob = fault.mob ? tables.mob(*fault.mob) : nullptr;
    Finding finding{.diagnostic = fault.finding};
    if (item != nullptr) finding.subjects.push_back(items[item - tables.items.data()]);
    if (mob != nullptr) finding.subjects.push_back(mobs[mob - tables.mobs.data()]);
    checking.report(std::move(finding));
  }
}

}  // namespace

void add_table_kinds(KindTable& table) {
  table.rows.push_back({.name = "race list",
                        .claims = [](std::string_view package) { return file_name_of(package) == "npclist.txt"; },
                        .check = check_race_list,
                        .cross_check = cross_check_tables});
}

}  // namespace granary::kinds
