#include "kinds/library.hpp"
#include "platforms/game/gltf.hpp"
#include "platforms/game/parcel.hpp"
#include "platforms/game/rules.hpp"
#include "platforms/game/texture_recipe.hpp"

namespace granary::platforms {
namespace {

Result<> cook_file(cook::Context& context) {
  GRANARY_TRY(Bytes bytes, context.read(context.name()));
  if (game::is_left_out(context.name(), bytes)) return {};
  return game::ship(context, context.name(), std::move(bytes));
}

}  // namespace

// The game's own packs, with every file as it is. Its writer needs the client's packs and keys, so whoever opens the
// client adds game::pack_writer.
cook::Platform game_platform(const kinds::KindTable& /*kinds*/) {
  const cook::Recipe file{.name = "file",
                          .version = 1,
                          .claims = [](std::string_view name) { return !game::is_left_out(name); },
                          .cook = cook_file,
                          .settings = game::shipping_settings()};
  return {.name = "game", .recipes = {game::gltf_recipe(file), game::texture_recipe(), file}};
}

}  // namespace granary::platforms
