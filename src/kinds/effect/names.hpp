#pragma once

// Which packages are effects and projectiles.

#include <string_view>

namespace granary::kinds {

inline bool is_effect_script_name(std::string_view package) { return package.ends_with(".mse"); }
inline bool is_effect_mesh_name(std::string_view package) { return package.ends_with(".mde"); }
inline bool is_image_list_name(std::string_view package) { return package.ends_with(".ifl"); }
inline bool is_projectile_name(std::string_view package) { return package.ends_with(".msf"); }

// Whatever can be played as an effect.
inline bool is_effect_name(std::string_view package) {
  return is_effect_script_name(package) || is_effect_mesh_name(package) || is_image_list_name(package);
}

}  // namespace granary::kinds
