#pragma once

#include "base/bytes.hpp"

namespace granary {

// The picture of a letter, in pixels.
struct Glyph {
  int left = 0;  // From the pen, which stands at the top of the line.
  int top = 0;
  int width = 0;
  int height = 0;
  int advance = 0;
  Bytes coverage;  // Rows from the top; 255 is all ink.
};

}  // namespace granary
