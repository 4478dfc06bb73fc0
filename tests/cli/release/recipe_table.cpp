#include "cli/release/recipe_table.hpp"

#include "platforms/platforms.hpp"

namespace granary::test {

nlohmann::json recipe_table() {
  nlohmann::json table;
  for (const auto& platform : platforms::all()) {
    for (const auto& recipe : platform.recipes) {
      table[platform.name][recipe.name] = {{"version", recipe.version}, {"libraries", recipe.libraries}};
    }
  }
  return table;
}

}  // namespace granary::test
