#pragma once

#include "base/diagnostic.hpp"

namespace granary::sample {

inline constexpr Code kFileDiffers{"sample-file-differs", "Choose another folder, or add --force to replace the file."};

}  // namespace granary::sample
