#pragma once

// Plays a glTF animation as the format defines it.

#include "kinds/gltf/rig.hpp"

namespace granary::kinds {

// For each node, from its own space to Metin2's. `time` is in the animation's own seconds.
std::vector<dmat4> play_animation(const gltf::read::Document& document, const gltf::read::Animation& animation,
                                  float time);

}  // namespace granary::kinds
