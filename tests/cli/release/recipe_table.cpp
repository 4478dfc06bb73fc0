#include "cli/release/recipe_table.hpp"

#include "recipes/platforms.hpp"

namespace granary::test {

nlohmann::json recipe_table() {
  nlohmann::json table;
  for (const auto& platform : recipes::platforms()) {
    for (const auto& recipe : platform.recipes) {
      table[platform.name][recipe.name] = {{"version", recipe.version}, {"libraries", recipe.libraries}};
    }
  }
  return table;
}

}  // namespace granary::test
