#pragma once

#include "base/diagnostic.hpp"

namespace granary::client {

inline constexpr Code kBadKeys{"bad-keys", "Write `index = \"...\"` and `data = \"...\"`, each 32 hexadecimal digits."};
inline constexpr Code kPackUnsupported{
    "pack-unsupported", "Unpack it with the tool that made it, into a folder of the same name in pack/.", true};

}  // namespace granary::client
