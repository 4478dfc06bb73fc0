#pragma once

// Meshes as GPU buffers, and back. For scene.cpp.

#include "formats/cooked/builder.hpp"
#include "formats/cooked/scene.hpp"

namespace granary::cooked {

layout::Mesh write_mesh(Builder& builder, const Mesh& mesh, const Model& model, VertexPrecision precision);

Mesh read_mesh(const granary_mesh& view, const Skeleton& skeleton);

}  // namespace granary::cooked
