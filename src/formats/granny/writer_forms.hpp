#pragma once

// The habits of stock files that cost nothing to follow: the result draws and moves exactly as the source does.

#include "asset/clip.hpp"
#include "asset/model.hpp"

namespace granary::granny::writing {

// Puts the triangles of a mesh that has no groups into one, with a new and empty material.
void give_group(Mesh& mesh, std::vector<Material>& materials);

// Every mesh has normals, UVs and a material. A rigid one follows exactly one bone, and a skinned one two or more, all
// of which the skeleton has. Groups lie end to end, by rising material. The model has passed check_stock.
Model in_stock_form(Model model);

// Tracks are sorted by the bytes of their names, and a curve with one key is a constant.
TrackGroup in_stock_form(TrackGroup group);

}  // namespace granary::granny::writing
