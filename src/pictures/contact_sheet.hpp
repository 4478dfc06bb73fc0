#pragma once

// Many pictures on one page, each with a label below it.

#include <span>
#include <string>

#include "asset/math.hpp"
#include "asset/texture.hpp"
#include "gpu/resources.hpp"

namespace granary::pictures {

struct SheetCell {
  std::string label;  // UTF-8. One that is too long loses its start; letters beyond Latin-1 show as `?`.
  Image picture;      // Rgba8, of the sheet's cell size; or empty, for an input that failed.
};

// How many cells of that size one page takes: up to 100, and at least one.
size_t cells_per_sheet(gpu::Size cell_size);

// Fills rows from the top left, as near to a square as may be. `cells` is not empty. `background` is as in Style.
Image contact_sheet(std::span<const SheetCell> cells, gpu::Size cell_size, vec4 background);

}  // namespace granary::pictures
