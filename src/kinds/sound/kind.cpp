// Sounds and music. Every engine reads their formats, so they ship as they are.

#include "kinds/kind.hpp"

#include "kinds/resolver.hpp"

namespace granary::kinds {
namespace {

Result<> cook_sound(cook::Context& context) {
  GRANARY_TRY(Bytes bytes, context.read(context.name()));
  context.write("", std::move(bytes));
  return {};
}

std::vector<cook::Recipe> sound_recipes(const Target& /*target*/) {
  return {{.name = "sound", .version = 1, .claims = is_sound_name, .cook = cook_sound}};
}

}  // namespace

void add_sound_kinds(KindTable& table) { table.rows.push_back({.name = "sound", .recipes = sound_recipes}); }

}  // namespace granary::kinds
