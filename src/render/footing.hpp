#pragma once

#include "asset/world.hpp"

namespace granary::render {

// The height at which a figure or a camera stands: that of `floor_height`, or of the highest floor over it that is not
// above `from`, such as a bridge's. The runtime finds those, among World::collisions. Nothing outside the sectors.
std::optional<float> standing_height(const World& world, vec2 point, float wading = 0,
                                     float from = std::numeric_limits<float>::max());

}  // namespace granary::render
