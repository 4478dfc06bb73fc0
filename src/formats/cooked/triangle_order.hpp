#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace granary::cooked {

// The same triangles, each with its corners as they were, in an order that lets a GPU shade few vertices twice. It
// takes time in proportion to their number and to the span of their indices, whatever the shape of the mesh.
std::vector<uint32_t> order_for_vertex_cache(std::span<const uint32_t> indices);

// Renumbers the vertices in the order of their first use, so that a GPU reads memory forwards. Those that no triangle
// uses come last. Gives, for each vertex in its new place, where it was.
std::vector<uint32_t> order_for_vertex_fetch(std::span<uint32_t> indices, size_t vertex_count);

}  // namespace granary::cooked
