#pragma once

// What a name says about a file's or a folder's place in the game. All names here are in lower case.

#include <string_view>

namespace granary::client {

// The folder that holds all the art. Files name it as d:/ymir work/.
inline constexpr std::string_view kAssetRoot = "ymir work";

// One of the game's folders directly in kAssetRoot, such as "pc" or "npc_pet".
bool is_asset_folder_name(std::string_view name);
// One of its folders beside kAssetRoot, such as "icon" or "property".
bool is_client_folder_name(std::string_view name);
// A name that only packs have, such as "root" or "metin2_patch_easter".
bool is_pack_name(std::string_view name);
// A folder that a system keeps for itself at the top of a disk, or that an archiver adds.
bool is_system_folder_name(std::string_view name);
// Whether a path lies in such a folder, or is a file of that sort, such as macOS's ._NAME.
bool is_left_by_a_system(std::string_view path);

// Whether a package is a model, a picture or an effect.
bool is_art_name(std::string_view package);
// Whether the game could read a package at all. A read-me or a thumbs.db is no such file.
bool is_game_file_name(std::string_view package);

}  // namespace granary::client
