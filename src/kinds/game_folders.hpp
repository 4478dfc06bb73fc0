#pragma once

// Where Metin2 keeps things, as package names.

#include <string_view>

namespace granary::kinds {

inline constexpr std::string_view kAssetFolder = "ymir work/";
inline constexpr std::string_view kEnvironmentFolder = "ymir work/environment/";
inline constexpr std::string_view kGlowFolder = "ymir work/pc/common/effect/";
inline constexpr std::string_view kGuildFolder = "ymir work/guild/";
inline constexpr std::string_view kInterfaceFolder = "ymir work/ui/";
inline constexpr std::string_view kItemFolder = "ymir work/item/";
inline constexpr std::string_view kSpecialFolder = "ymir work/special/";
inline constexpr std::string_view kWeaponFolder = "ymir work/item/weapon/";
inline constexpr std::string_view kZoneFolder = "ymir work/zone/";
inline constexpr std::string_view kPropertyFolder = "property/";
inline constexpr std::string_view kTextureSetFolder = "textureset/";

inline constexpr std::string_view kArmourSphereMap = "ymir work/special/spheremap.jpg";
inline constexpr std::string_view kWeaponSphereMap = "ymir work/special/spheremap01.jpg";

// As FileSource::list takes a folder.
constexpr std::string_view without_slash(std::string_view folder) { return folder.substr(0, folder.size() - 1); }

}  // namespace granary::kinds
