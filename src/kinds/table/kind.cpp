// The tables and lists that give the game's numbers their files.

#include "kinds/kind.hpp"

#include <granary_runtime_table.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/description.hpp"
#include "kinds/table/check.hpp"
#include "kinds/table/recipes.hpp"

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

void describe_cooked_tables(Description& out, const cooked::File& file) {
  const granary_tables tables = granary_file_tables(&file.view);
  out.json.field("items", tables.item_count);
  out.json.field("mobs", tables.mob_count);
  out.lines.push_back(count_of(tables.item_count, "item") + " and " + count_of(tables.mob_count, "monster"));
}

}  // namespace

void add_table_kinds(KindTable& table) {
  table.rows.push_back({.name = "race list",
                        .claims = [](std::string_view package) { return file_name_of(package) == "npclist.txt"; },
                        .check = check_race_list,
                        .cross_check = cross_check_tables});
  table.rows.push_back({.name = "tables",
                        .cooked_as = GRANARY_KIND_TABLES,
                        .describe_cooked = describe_cooked_tables,
                        .recipes = table_recipes});
}

}  // namespace granary::kinds
