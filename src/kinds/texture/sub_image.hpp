#pragma once

// A .sub file: a rectangle of another picture.

#include "asset/texture.hpp"
#include "kinds/library.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {

bool is_sub_image_name(std::string_view package);

// The rectangle's pixels, as RGBA8 with one level.
Result<Texture> load_sub_image(const Library& library, std::string_view package, Diagnostics& warnings);

// "sub-image": the rectangle, and the package of its texture. For glTF it is JSON.
std::vector<cook::Recipe> sub_image_recipes(const Target& target);

}  // namespace granary::kinds
