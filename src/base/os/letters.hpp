#pragma once

#include "base/glyph.hpp"

namespace granary::os {

// From the system's fonts, for a line of that height. It is blank if the system cannot draw. Only Windows has this.
Glyph draw_letter(char16_t letter, int line_height);

}  // namespace granary::os
