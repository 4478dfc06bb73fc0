#pragma once

#include "asset/world.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::gltf {

// From a turn and a move in the map's space to the same in display space.
Trs to_display(const mat4& transform);

// A node for each sector, with its ground, its water and a node for each placement below it. Placements of one model
// share its mesh. glTF has no material that blends layers, so the ground gets a baked picture. A placement
// whose collision is loaded has that below it.
void add_world(Builder& builder, const World& world);

// Puts the map's size and its environment into the scene's extras.
void describe_map(Builder& builder, const Map& map);

}  // namespace granary::gltf
