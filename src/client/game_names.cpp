#include "client/game_names.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/image/image.hpp"

namespace granary::client {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

// Later clients add pc2, monster2 and season2.
std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

}  // namespace

bool is_asset_folder_name(std::string_view name) {
  return is_among(without_number(name), {"pc", "npc", "monster"}) ||
         is_among(name, {"effect", "environment", "guild", "item", "npc_mount", "npc_pet", "special", "terrainmaps",
                         "tree", "ui", "zone"});
}

bool is_client_folder_name(std::string_view name) {
  return without_number(name) == "season" ||
         is_among(name, {"bgm", "icon", "locale", "property", "sound", "textureset", "uiscript"});
}

bool is_pack_name(std::string_view name) {
  return name == "root" || name.contains("patch") || name.starts_with("outdoor") || name.starts_with("indoor");
}

bool is_system_folder_name(std::string_view name) {
  return name.starts_with('.') ||
         is_among(name, {"lost+found", "system volume information", "$recycle.bin", "__macosx"});
}

bool is_left_by_a_system(std::string_view path) {
  return is_among(file_name_of(path), {"thumbs.db", "desktop.ini"}) ||
         std::ranges::any_of(split(path, '/'), is_system_folder_name);
}

bool is_art_name(std::string_view package) {
  return image::has_image_extension(package) || is_among(extension_of(package), {".gr2", ".mde", ".mse", ".spt"});
}

bool is_game_file_name(std::string_view package) {
  const std::string_view extension = extension_of(package);
  if (extension == ".txt") {
    return package.starts_with("locale/") || package.starts_with("textureset/") ||
           is_among(stem_of(package), {"areaambiencedata", "areadata", "areaproperty", "atlasinfo", "item_list",
                                       "mapproperty", "motlist", "npclist", "setting"});
  }
  return is_art_name(package) || package.ends_with("_proto") ||
         is_among(extension, {".atr", ".ifl", ".mdatr", ".mp3", ".msa", ".msenv", ".msf", ".msm", ".mss", ".pra",
                              ".prb", ".prd", ".pre", ".prt", ".py", ".raw", ".sub", ".wav", ".wtr"});
}

}  // namespace granary::client
