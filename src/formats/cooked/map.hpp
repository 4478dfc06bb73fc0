#pragma once

// Cooked maps and sectors.

#include <granary_runtime_map.h>

#include "asset/world.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

// `sector_packages` has a name for each of the map's sectors.
Bytes write_map(const Map& map, std::span<const std::string> sector_packages);
// The shadow's image is stored in the file only if it has no package.
Bytes write_sector(const Sector& sector);

// Textures have their packages, and images only where those are embedded.
Map read_map(const granary_map& view);
Sector read_sector(const granary_sector& view);

}  // namespace granary::cooked
