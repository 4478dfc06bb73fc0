#pragma once

#include "base/diagnostic.hpp"

namespace granary::game {

inline constexpr Code kBadPackName{"pack-bad-name", "Name the pack with up to 64 ASCII letters, digits, _ and -."};
inline constexpr Code kPackNotWritten{"pack-not-written", "Fix what the message names, and run the command again."};
inline constexpr Code kPackSealed{
    "pack-sealed",
    "Give the client's keys with --keys FILE, to add files to that pack. `granary keys find` finds them."};
inline constexpr Code kBadTextureFormat{"pack-texture-format", "Set texture_format to `dds` or `png`."};
inline constexpr Code kEmptyEntry{"pack-empty-file", "No stock pack has an empty file. Remove it, or fill it."};
inline constexpr Code kSameChecksum{"pack-same-crc", "Rename one of the two, since the game may mix them up."};

}  // namespace granary::game
