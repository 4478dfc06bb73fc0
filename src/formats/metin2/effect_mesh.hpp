#pragma once

// The meshes of effects (.mde), which store every vertex of every frame.

#include "formats/metin2/script.hpp"
#include "runtime/effect_layout.hpp"

namespace granary::metin2 {

inline constexpr size_t kMaxEffectMeshSize = size_t{64} << 20;  // In bytes.

struct EffectTriangles {
  uint32_t vertex_count = 0;
  std::vector<uint32_t> indices;
};

// Every float is finite, and every index in range.
struct EffectMesh {
  std::string name;
  Reference texture;                            // An image, or an .ifl.
  std::vector<granary_effect_vertex> vertices;  // Frame by frame. (0, 0) is the picture's top left.
  std::vector<EffectTriangles> triangles;
  std::vector<layout::ShapeFrame> frames;
};

// Safe on any bytes. Triangles whose indices are out of range are left out, with a warning.
Result<std::vector<EffectMesh>> read_effect_meshes(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
