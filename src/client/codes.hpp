#pragma once

#include "base/diagnostic.hpp"

namespace granary::client {

inline constexpr Code kBadKeys{"bad-keys", "Write `index = \"...\"` and `data = \"...\"`, each 32 hexadecimal digits."};

}  // namespace granary::client
