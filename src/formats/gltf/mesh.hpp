#pragma once

#include "asset/motion.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::gltf {

// The mesh with each vertex moved by its blend of `skin`, which has a matrix for each binding or a single one for
// all. Its faces still point outwards after a mirror. Cards that faced the camera become crossed ones.
Mesh transform_mesh(Mesh mesh, std::span<const mat4> skin);

// One glTF mesh with a primitive for each triangle group; nothing if there is none. `model` gives the materials.
// With `joints`, which has the skin's joint for each binding, the vertices get weights. Morph targets are kept only
// if there is a single mesh.
Index add_meshes(Builder& builder, std::string_view name, std::span<const Mesh> meshes, const Model& model,
                 std::span<const uint16_t> joints = {});

// The vertices that over four joints move.
size_t count_over_four_weights(const Mesh& mesh, std::span<const uint16_t> joints);

// All of a model as one mesh with no skin, frozen in `pose` and then moved by `transform`.
Index add_still_model(Builder& builder, const Model& model, const Pose& pose, const mat4& transform);

}  // namespace granary::gltf
