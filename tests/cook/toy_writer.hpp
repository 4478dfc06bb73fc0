#pragma once

#include "cook/writer.hpp"

namespace granary::test {

// A writer of several containers, as one of the game's packs would be. It writes boxes/NAME.box for each box, and then
// boxes/index, which says what is in each. An output whose first line is "box NAME" goes to that box; any other to
// "top", or to "deep" if it is in a folder.
cook::WriterKind box_writer();

}  // namespace granary::test
