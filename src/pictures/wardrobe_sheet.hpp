#pragma once

// Every shape or every hair of a script, as the cells of a contact sheet.

#include "pictures/contact_sheet.hpp"
#include "pictures/drawables.hpp"

namespace granary::pictures {

enum class Every : uint8_t { None, Shape, Hair };

// The frames of one input in one appearance. It is called from many threads at once.
using DrawFrames = std::function<Result<std::vector<Image>>(const Appearance&, Diagnostics&)>;

using TakeCells = std::function<Result<>(std::vector<SheetCell>)>;

// Gives `take` a few cells at a time, so that memory does not grow with their number. They come by index, each labelled
// with that and its model. One whose model is missing is left out, and one that fails gets an empty cell; both with a
// warning.
Result<> draw_wardrobe_cells(tasks::Opener& opener, const client::Input& input, Appearance appearance, Every every,
                             const DrawFrames& draw, const TakeCells& take, Diagnostics& warnings);

}  // namespace granary::pictures
