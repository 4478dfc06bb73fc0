#pragma once

// Models, with their meshes as GPU buffers, and back. For the files that hold one.

#include "formats/cooked/builder.hpp"
#include "formats/cooked/scene.hpp"

namespace granary::cooked {

layout::Mesh write_mesh(Builder& builder, const Mesh& mesh, const Model& model, VertexPrecision precision);

Mesh read_mesh(const granary_mesh& view, const Skeleton& skeleton);

// Fails for more bones or tracks than a cooked file can hold.
Result<> check_bone_count(size_t count);

layout::Model write_model(Builder& builder, const Model& model, VertexPrecision precision);

Model read_model(const granary_model& view);

}  // namespace granary::cooked
