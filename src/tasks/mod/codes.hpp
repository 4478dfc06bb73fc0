#pragma once

#include "base/diagnostic.hpp"

namespace granary::tasks {

inline constexpr Code kModFragment{"mod-fragment", "Do not copy it: add its lines to the client's file."};
inline constexpr Code kModDrops{"mod-drops-entries",
                                "Copy only what is new into the client's file, unless you want those gone."};
inline constexpr Code kModUnplaced{"mod-unplaced", "Look in the mod's instructions for where it goes."};
inline constexpr Code kModAlternatives{"mod-alternatives", "Choose one, and name its folder as the MOD."};
inline constexpr Code kEmptyMod{"empty-mod", "Name the folder that the download was unpacked into."};
inline constexpr Code kModArchive{"mod-archive", "Unpack it into a folder.", true};

}  // namespace granary::tasks
