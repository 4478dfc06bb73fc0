#pragma once

// The triangles of a tree.

#include "asset/model.hpp"
#include "kinds/tree/grow.hpp"

namespace granary::kinds {

// Fronds and leaves are cutouts (cutout.hpp).
struct TreePictures {
  TextureSlot bark;
  std::optional<TextureSlot> frond;  // With none, fronds are not drawn.
  std::vector<TextureSlot> leaves;   // For each map that the leaves were grown with.
};

// Its meshes are "branches", "fronds" and "leaves", less those with no triangles.
Model tree_model(const metin2::TreeValues& tree, const Growth& growth, const TreePictures& pictures);

// Whether it came from tree_model, and is no billboard or stand-in.
bool is_grown(const Model& tree);

// The cutout on two upright cards that cross, so that what it shows is that many centimetres tall. The cell that it was
// cut from is `aspect` times as wide as it is tall.
Model billboard_model(const TextureSlot& cutout, float aspect, float height);

}  // namespace granary::kinds
