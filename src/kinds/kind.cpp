#include "kinds/kind.hpp"

#include <algorithm>

#include "kind_list.hpp"
#include "kinds/codes.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {

#define DECLARE(name) void add_##name##_kinds(KindTable& table);
GRANARY_KINDS(DECLARE)

namespace {

template <class Predicate>
const Kind* first_row(const KindTable& table, Predicate matches) {
  const auto row = std::ranges::find_if(table.rows, matches);
  return row == table.rows.end() ? nullptr : &*row;
}

KindTable gather_kinds() {
  KindTable table;
#define ADD(name) add_##name##_kinds(table);
  GRANARY_KINDS(ADD)
  return table;
}

}  // namespace

const KindTable& built_in_kinds() {
  static const KindTable table = gather_kinds();
  return table;
}

const Kind* KindTable::claiming(std::string_view package) const {
  return first_row(*this, [&](const Kind& kind) { return kind.claims != nullptr && kind.claims(package); });
}

const Kind* KindTable::sniffing(ByteView bytes) const {
  return first_row(*this, [&](const Kind& kind) { return kind.sniffs != nullptr && kind.sniffs(bytes); });
}

const Kind* KindTable::cooked_as(granary_kind kind) const {
  return first_row(*this, [&](const Kind& row) { return row.cooked_as == kind; });
}

bool KindTable::can_open(std::string_view name) const {
  if (is_cooked_name(name)) return true;
  const Kind* kind = claiming(name);
  return kind != nullptr && kind->open != nullptr;
}

Failure unknown_input() { return fail(kUnknownInput, "it is not a model, script, clip or texture"); }

std::vector<cook::Recipe> recipes_for(const Target& target) {
  std::vector<cook::Recipe> recipes;
  for (const Kind& kind : target.kinds->rows) {
    if (kind.recipes != nullptr) recipes.append_range(kind.recipes(target));
  }
  return recipes;
}

}  // namespace granary::kinds
