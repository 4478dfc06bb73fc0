#pragma once

#include "base/diagnostic.hpp"

namespace granary::tasks {

inline constexpr Code kBadBaseline{"bad-baseline", "Write it with `granary check ROOT --json > FILE`."};

}  // namespace granary::tasks
