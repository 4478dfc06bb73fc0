#pragma once

#include "base/bytes.hpp"
#include "formats/metin2/projectile_script.hpp"

namespace granary::cooked {

// The script's references must hold packages, in place of the paths as it spells them.
Bytes write_projectile(const metin2::ProjectileScript& script);

}  // namespace granary::cooked
