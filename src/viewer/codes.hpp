#pragma once

#include <array>

#include "base/diagnostic.hpp"

namespace granary::viewer {

inline constexpr Code kNoDisplay{"no-display", "`granary render INPUT -o picture.png` draws without one."};

inline constexpr std::array kViewerCodes{kNoDisplay};

}  // namespace granary::viewer
