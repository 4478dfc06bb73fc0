#pragma once

// The shine of upgraded armour and weapons: a second texture stage that adds a sphere map, by the gloss mask in the
// skin's alpha.

#include <span>
#include <string>

#include "asset/model.hpp"
#include "base/file_source.hpp"

namespace granary::content {

class TextureCache;

inline constexpr std::string_view kArmourSphereMap = "ymir work/special/spheremap.jpg";
inline constexpr std::string_view kWeaponSphereMap = "ymir work/special/spheremap01.jpg";

// The client's own map of that name, or a generated stand-in with no package.
TextureSlot sphere_map(const FileSource& files, std::string_view name, TextureCache* cache, Diagnostics& warnings);
std::shared_ptr<const Texture> stand_in_sphere_map();

// `strength` is from 0 to 1. Only materials whose slot has one of the paths `skins` shine, or all if none are given.
// Blended materials, and those with two stages already, never do.
void add_shine(Model& model, const TextureSlot& sphere, float strength, std::span<const std::string> skins = {});

}  // namespace granary::content
