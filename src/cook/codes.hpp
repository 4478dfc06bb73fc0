#pragma once

#include "base/diagnostic.hpp"

namespace granary::cook {

inline constexpr Code kConfigInvalid{"config-invalid", "Correct granary.toml; docs/cooking.md lists its keys."};
inline constexpr Code kConfigTooNew{"config-too-new", "Use a newer release of Granary."};
inline constexpr Code kNoSources{"cook-no-sources", "Check the root. To remove what was cooked, delete the output."};
inline constexpr Code kNoMatch{"cook-no-match", "Patterns match package names, such as 'ymir work/pc/**'."};
inline constexpr Code kUnsafeName{"cook-unsafe-name", "Rename it, with no colon, control character or device name."};
inline constexpr Code kOutputClash{"cook-output-clash", "Rename or remove one of the two."};
inline constexpr Code kInTheWay{"cook-in-the-way", "Move it away or delete it, or cook into another folder."};
inline constexpr Code kCycle{"cook-cycle", "Remove one of the references."};
inline constexpr Code kNoResult{"cook-no-result", "Fix the file that the message names."};
inline constexpr Code kUnfinished{"cook-unfinished", "Fix the cause, and cook again."};
inline constexpr Code kInterrupted{"cook-interrupted", "Cook again; what was finished is kept."};
inline constexpr Code kNotReproducible{"cook-not-reproducible",
                                       "Report it as a bug, and cook with --full until it is fixed."};
inline constexpr Code kNotCooked{"cook-unknown-package", "Cook first, and name the package as `granary diff` does."};
inline constexpr Code kCacheFault{"cache-fault", "Check the cache. The output is correct without it."};
inline constexpr Code kShardLost{"cook-shard-lost", "Check the cache's address and its password or token."};

}  // namespace granary::cook
