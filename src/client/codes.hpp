#pragma once

#include "base/diagnostic.hpp"

namespace granary::client {

inline constexpr Code kBadKeys{
    "bad-keys",
    "Write lines such as `index = \"...\"`, with 32 hexadecimal digits. `granary keys find` writes such a file."};
inline constexpr Code kPackUnsupported{
    "pack-unsupported", "Unpack it with the tool that made it, into a folder of the same name in pack/.", true};

}  // namespace granary::client
