#pragma once

#include <span>

#include "asset/world.hpp"

namespace granary {

// The runtime's granary_blend_layers, which this layer may not include.
using BlendLayers = void(const uint8_t* tiles, const uint8_t* layers, uint32_t layer_count, uint8_t* weights);

// An Rgba8 picture for each four of the sector's layers, with one layer's weight in each channel.
std::vector<Image> ground_weights(const Sector& sector, BlendLayers& blend);

// Paints a sector's layers and its shadow into one Rgba8 picture, `side` pixels square, with north up.
Image bake_ground(const Map& map, const Sector& sector, std::span<const Image> weights, uint32_t side);

}  // namespace granary
