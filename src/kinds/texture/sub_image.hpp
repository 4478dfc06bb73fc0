#pragma once

#include "asset/texture.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

bool is_sub_image_name(std::string_view package);

// The rectangle that a .sub file takes from its picture, as RGBA8 with one level.
Result<Texture> load_sub_image(const Library& library, std::string_view package, Diagnostics& warnings);

}  // namespace granary::kinds
