#pragma once

// The textures of a map's sky, clouds and water.

#include "asset/world.hpp"
#include "kinds/checking.hpp"

namespace granary::kinds {

// Those of the game's frames that the client has, in order.
std::vector<TextureSlot> find_water_frames(const FileSource& files);

// The faces and the clouds that the environment names.
std::vector<TextureSlot*> sky_slots(Environment& environment);

// A client with only some of the frames gets a warning for each of the others.
void cross_check_water_frames(CrossChecking& checking);

}  // namespace granary::kinds
