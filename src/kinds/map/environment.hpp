#pragma once

// The textures of a map's sky, clouds and water.

#include "asset/world.hpp"
#include "kinds/checking.hpp"

namespace granary::kinds {

// As kNeedTexture, for one that is left out where another would draw white.
inline constexpr Need kNeedEnvironmentTexture{
    .code = {.id = kMissingTexture.id, .remedy = "Add the texture. Until then the map is drawn without it."},
    .noun = "texture",
    .in_check = Severity::Error,
    .is_texture = true};

// Those of the game's frames that the client has, in order.
std::vector<TextureSlot> find_water_frames(const FileSource& files);

// The faces and the clouds that the environment names.
std::vector<TextureSlot*> sky_slots(Environment& environment);

// A client with only some of the frames gets a warning for each of the others.
void cross_check_water_frames(CrossChecking& checking);

}  // namespace granary::kinds
