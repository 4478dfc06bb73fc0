#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace granary::render {

// For a wireframe: six indices for each triangle, which are the ends of its three edges.
inline std::vector<uint32_t> edge_indices(std::span<const uint32_t> corners) {
  std::vector<uint32_t> edges;
  edges.reserve(corners.size() * 2);
  for (size_t i = 0; i < corners.size(); i += 3) {
    edges.insert(edges.end(), {corners[i], corners[i + 1], corners[i + 1], corners[i + 2], corners[i + 2], corners[i]});
  }
  return edges;
}

}  // namespace granary::render
