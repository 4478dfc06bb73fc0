#pragma once

#include "asset/mesh.hpp"

namespace granary::granny {

// The mesh's triangles, in order, as meshes with no more vertices and bones than that; the limits are at least 3 and
// 12. Vertices and bones that no triangle uses are left out. The mesh has no colours, morph targets or second weights.
std::vector<Mesh> split_mesh(const Mesh& mesh, size_t max_vertices, size_t max_bones);

}  // namespace granary::granny
