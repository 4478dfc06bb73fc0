#pragma once

#include "base/diagnostic.hpp"

namespace granary::archive {

inline constexpr Code kArchiveDamaged{"archive-damaged", "Cook again with --archive, or fetch the archive again."};
inline constexpr Code kArchiveTooNew{"archive-too-new", "Use a newer release of Granary."};

}  // namespace granary::archive
