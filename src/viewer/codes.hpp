#pragma once

#include "base/diagnostic.hpp"

namespace granary::viewer {

inline constexpr Code kNoDisplay{"no-display", "`granary render INPUT -o picture.png` draws without one."};

}  // namespace granary::viewer
