#pragma once

#include "base/diagnostic.hpp"

namespace granary::tasks {

inline constexpr Code kOutputIsSource{"output-is-source", "Give -o another name: sources are never replaced."};
inline constexpr Code kEmptyClient{"empty-client", "Name the folder that holds `ymir work/` or `pack/`."};
inline constexpr Code kUnknownCode{"unknown-code", "Correct the code in `[check] silence`."};
inline constexpr Code kPackNotRead{"pack-not-read", "Move it into pack/, or check the folder that holds it."};
inline constexpr Code kShadowedFile{"shadowed-file", "Remove the hidden copies, unless a patch is meant to hide them."};
inline constexpr Code kUnusedFile{"unused-file", "Remove the file, unless the game's own code loads it."};
inline constexpr Code kIdenticalFile{"identical-file", "Keep one copy, and name that one everywhere."};
inline constexpr Code kKeyNotFound{"key-not-found",
                                   "Try the game's .exe, the packer or table converter, and their settings. A "
                                   "compressed or protected program hides its keys: ask the client's maker for them."};
inline constexpr Code kPatchUnfinished{"patch-unfinished", "Fix the errors above, and run it again before you upload."};
inline constexpr Code kPatchHalfPack{"patch-half-pack", "Add the pack's other file, or remove this one."};
inline constexpr Code kPatchForeignFile{"patch-foreign-file", "Move that file away, or give -o an empty folder."};

}  // namespace granary::tasks
