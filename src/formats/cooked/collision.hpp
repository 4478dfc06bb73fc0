#pragma once

// What an .mdatr file is cooked to.

#include "asset/collision.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

Bytes write_collision(const Collision& collision);
Collision read_collision(const File& file);

}  // namespace granary::cooked
