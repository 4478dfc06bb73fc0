#include "platforms/game/gltf.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/gltf/codes.hpp"
#include "kinds/gltf/import.hpp"
#include "kinds/library.hpp"
#include "platforms/game/parcel.hpp"
#include "platforms/game/rules.hpp"

namespace granary::game {
namespace {

constexpr cook::SettingSpec kImport{.key = "import", .least = 0, .most = 1, .whole = true};
constexpr cook::SettingSpec kLike{.key = "like", .text = true};
constexpr cook::SettingSpec kClip{.key = "clip", .text = true};
constexpr cook::SettingSpec kClips{.key = "clips", .text = true};
constexpr cook::SettingSpec kTextureFolder{.key = "texture_folder", .text = true};

Result<kinds::ImportOptions> options_of(cook::Context& context) {
  const std::string_view folder = folder_of(context.name());
  kinds::ImportOptions options{.name = std::string(stem_of(context.name())),
                               .clip = context.text_setting(kClip.key).value_or(""),
                               .texture_folder = context.text_setting(kTextureFolder.key).value_or(""),
                               .home_folder = kinds::game_folder_of(folder)};
  if (options.home_folder.empty()) options.home_folder = folder;
  const std::string like = context.text_setting(kLike.key).value_or("");
  if (like.empty()) return options;

  std::string original = package_name(join_name(folder, like));
  if (!context.contains(original)) original = package_name(like);
  if (!context.contains(original)) {
    return fail(kinds::kBadOriginal, "its setting `like` names '{}', which is not there", like);
  }
  GRANARY_TRY(options.like, kinds::read_with(kinds::read_original, context, original, context.diagnostics()));
  return options;
}

Result<> ship_import(cook::Context& context, const gltf::read::Document& document, const kinds::ImportOptions& options,
                     std::string_view stem) {
  const std::string_view folder = folder_of(context.name());
  Diagnostics found;
  Result<kinds::ImportedFiles> files = kinds::import_gltf(document, options, file_name_of(context.name()), found);
  append(context.diagnostics(), std::move(found), context.name());
  if (!files) return Failure(std::move(files.error()));
  GRANARY_CHECK(ship(context, join_name(folder, stem) + ".gr2", std::move(files->gr2)));
  for (kinds::ImportedPicture& picture : files->pictures) {
    std::string name = package_name(picture.path);
    if (!name.contains('/')) name = join_name(folder, name);
    if (!is_safe_name(name)) return fail(kinds::kTexturePath, "no pack can hold the texture '{}'", picture.path);
    GRANARY_CHECK(ship(context, name, std::move(picture.file)));
  }
  return {};
}

Result<> cook_gltf(cook::Context& context) {
  GRANARY_TRY(kinds::ImportOptions options, options_of(context));
  GRANARY_TRY(const gltf::read::Document document, kinds::read_gltf(context, context.name()));
  const std::string clips = context.text_setting(kClips.key).value_or("");
  const bool is_only_clips = !clips.empty() && options.clip.empty() && !kinds::has_meshes(document);
  if (!is_only_clips) GRANARY_CHECK(ship_import(context, document, options, options.name));
  for (const std::string_view clip : split(clips, ',')) {
    options.clip = trim(clip);
    if (options.clip.empty()) continue;
    GRANARY_CHECK(ship_import(context, document, options, file_name_of(package_name(options.clip))));
  }
  return {};
}

}  // namespace

cook::Recipe gltf_recipe(const cook::Recipe& otherwise) {
  const auto cook = [otherwise](cook::Context& context) {
    return context.setting(kImport.key).value_or(0) == 0 ? otherwise.cook(context) : cook_gltf(context);
  };
  std::vector<cook::SettingSpec> settings = shipping_settings();
  settings.append_range(std::array{kImport, kLike, kClip, kClips, kTextureFolder});
  return {.name = "import",
          .version = 1,
          .libraries = fmt::format("{}, {} {}", image::library_versions(), otherwise.name, otherwise.version),
          .claims = [](std::string_view name) { return kinds::is_gltf_name(name) && !is_left_out(name); },
          .cook = cook,
          .settings = std::move(settings)};
}

}  // namespace granary::game
