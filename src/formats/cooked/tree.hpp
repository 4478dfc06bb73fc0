#pragma once

// What an .spt file is cooked to: the grown tree, and what it blocks.

#include "formats/cooked/scene.hpp"
#include "formats/metin2/collision.hpp"

namespace granary::cooked {

// The model is a tree's. At most one of its meshes faces the camera.
Bytes write_tree(const Model& model, std::span<const metin2::CollisionShape> collision, VertexPrecision precision);

// Texture slots have their packages, and images only where those are embedded.
Model read_tree_model(const File& tree);
std::vector<metin2::CollisionShape> read_tree_collision(const File& tree);

}  // namespace granary::cooked
