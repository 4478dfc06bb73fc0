#pragma once

#include "asset/world.hpp"

namespace granary {

// Paints a sector's layers and its shadow into one Rgba8 picture, `side` pixels square, with north up. `weights` is
// what the runtime's granary_blend_layers gives for the sector.
Image bake_ground(const Map& map, const Sector& sector, ByteView weights, uint32_t side);

}  // namespace granary
