#pragma once

#include "formats/metin2/effect_script.hpp"

namespace granary::metin2 {

// Sets each emitter's max_alive and max_life to what it can reach. Where the effect as a whole is then beyond the
// limits of runtime/effect_layout.hpp, the emitters that ask for most give way, with a warning.
void keep_within_limits(EffectScript& effect, Diagnostics& warnings);

}  // namespace granary::metin2
