#include "platforms/game/texture_recipe.hpp"

#include "base/virtual_path.hpp"
#include "formats/image/game_texture.hpp"
#include "formats/image/image.hpp"
#include "formats/image/libraries.hpp"
#include "platforms/game/codes.hpp"
#include "platforms/game/parcel.hpp"
#include "platforms/game/rules.hpp"

namespace granary::game {
namespace {

constexpr cook::SettingSpec kFormatSetting{.key = "texture_format", .text = true};

Result<> cook_texture(cook::Context& context) {
  const std::string format = context.text_setting(kFormatSetting.key).value_or("png");
  GRANARY_TRY(Bytes bytes, context.read(context.name()));
  if (is_left_out(context.name(), bytes)) return {};
  if (format == "png") return ship(context, context.name(), std::move(bytes));
  if (format != "dds") return fail(kBadTextureFormat, "granary.toml asks for the format '{}'", format);

  GRANARY_TRY(const Texture texture, image::read_image(bytes, context.diagnostics()));
  const std::string name = std::string(without_extension(context.name())) + ".dds";
  return ship(context, name, image::write_game_dds(texture, true, context.diagnostics()));
}

}  // namespace

cook::Recipe texture_recipe() {
  std::vector<cook::SettingSpec> settings = shipping_settings();
  settings.push_back(kFormatSetting);
  return {.name = "game-texture",
          .version = 1,
          .libraries = image::library_versions(),
          .claims = [](std::string_view name) { return name.ends_with(".png") && !is_left_out(name); },
          .cook = cook_texture,
          .settings = std::move(settings)};
}

}  // namespace granary::game
