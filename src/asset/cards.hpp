#pragma once

// Foliage for other renderers than ours, and for whatever has no camera.

#include "asset/mesh.hpp"

namespace granary {

// A plain mesh that has each card of Mesh::faces_camera three times: two upright ones that cross, and a level one. Each
// has its own flat normal, since it is seen from both sides.
Mesh cross_cards(const Mesh& cards);

// Winds each triangle so that its front is the side that its normals are on. Renderers turn the normal of a back face
// round, which would light foliage from below.
void face_along_normals(Mesh& mesh);

}  // namespace granary
