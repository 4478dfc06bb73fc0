#pragma once

#include "base/diagnostic.hpp"

namespace granary::catalogue {

inline constexpr Code kNoRenderer{"catalogue-no-renderer",
                                  "See what `granary render` needs, or give --no-pictures to do without."};
inline constexpr Code kNoEntries{"catalogue-no-entries",
                                 "Patterns match names such as 'ymir work/monster/**', 'item:19' or 'mob:1*'."};
inline constexpr Code kOutsideClient{"catalogue-outside-client",
                                     "Copy the files into the client, or name their folder with --root."};
inline constexpr Code kPortTaken{"catalogue-port-taken", "Give --port another number, or 0 for any free one."};

}  // namespace granary::catalogue
