#pragma once

#include "asset/combat.hpp"
#include "formats/metin2/script.hpp"

namespace granary::metin2 {

// The SphereDataNN of an .msm's attachment or an .msa's event. A negative radius becomes 0.
std::vector<HitSphere> read_spheres(const ScriptBlock& parent, Diagnostics& warnings);

}  // namespace granary::metin2
