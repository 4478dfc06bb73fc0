#pragma once

// Age of Empires III keeps many meshes' vertices in a stream of its own, which Granny sees as an array of bytes.

#include <array>
#include <vector>

#include "asset/math.hpp"
#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::granny {

// As it is stored: floats may not be finite, and bones may not be among the mesh's bindings.
struct PackedVertex {
  vec3 position{0};
  vec3 normal{0};
  vec2 uv{0};
  std::array<uint32_t, 2> bones{};
  std::array<float, 2> weights{1, 0};
};

// Whether the bytes start with the stream's magic number.
bool is_packed_vertices(ByteView stream);

// Safe on any bytes.
Result<std::vector<PackedVertex>> unpack_vertices(ByteView stream);

}  // namespace granary::granny
