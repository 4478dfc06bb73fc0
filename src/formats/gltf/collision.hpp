#pragma once

#include "asset/collision.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::gltf {

// The member `solids`: each one exactly, for a physics engine, in the space of the node that it describes.
Fields describe_solids(std::vector<Solid> solids);

// A node named "collision", with no parent. It has the solids and the floors as a mesh, and describes the solids.
Node collision_node(Builder& builder, const Collision& collision);

// Adds such a node beside the actor, if that has a collision.
void add_collision(Builder& builder, const Actor& actor);

}  // namespace granary::gltf
