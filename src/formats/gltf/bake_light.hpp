#pragma once

// glTF multiplies a texture by vertex colours, but never by a second texture. So a lightmap becomes vertex colours.

#include <span>

#include "asset/mesh.hpp"
#include "asset/texture.hpp"

namespace granary::gltf {

// `lightmaps` has an Rgba8 picture, or null, for each of the mesh's groups. The mesh has a second UV set.

// The same surface with triangles small enough for their corners to follow the lightmaps, within a limit on their
// number. No two groups share a vertex. Weights and morph targets are dropped.
Mesh divide_for_light(const Mesh& mesh, std::span<const Image* const> lightmaps);

// Gives the vertices of each lightmapped group the colour of their light.
void paint_light(Mesh& mesh, std::span<const Image* const> lightmaps);

}  // namespace granary::gltf
