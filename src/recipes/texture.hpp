#pragma once

// Image files, of any format that is read. Each recipe keeps within the setting `max_texture_size`.

#include "cook/recipe.hpp"

namespace granary::recipes {

// Block-compressed levels pass through; other pixels become BC1, or BC3 if they have alpha. Mips reach 1x1.
cook::Recipe desktop_texture_recipe();

// ETC2, with EAC alpha if there is any, and by default at most 1024 texels a side. Mips reach 1x1.
cook::Recipe mobile_texture_recipe();

// The top level as a PNG file.
cook::Recipe png_texture_recipe();

}  // namespace granary::recipes
