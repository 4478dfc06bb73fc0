#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "asset/math.hpp"

namespace granary {

// Four of the bones that move a vertex, as indices into Mesh::bindings. An unused slot has weight 0 and index 0.
struct Influences {
  std::array<uint16_t, 4> bindings{};
  vec4 weights{0};
};

// A run of triangles with one material.
struct TriangleGroup {
  uint32_t material = 0;  // Into Model::materials; always valid.
  uint32_t first_triangle = 0;
  uint32_t triangle_count = 0;
};

// Offsets from the mesh's own values, one for each vertex.
struct MorphTarget {
  std::string name;
  std::vector<vec3> positions;
  std::vector<vec3> normals;  // May be empty.
};

// Every index is in range and every float finite. Front faces are counter-clockwise in the file's own space.
struct Mesh {
  std::string name;

  std::vector<vec3> positions;  // The bind pose, in file units.
  std::vector<vec3> normals;    // Unit length, one for each position.
  // Each of these is empty, or has one entry for each position.
  std::vector<vec2> uv0;  // (0, 0) is the image's top left.
  std::vector<vec2> uv1;
  std::vector<vec4> colours;
  std::vector<Influences> influences;       // Empty in a rigid mesh, which follows bindings[0] if it has one.
  std::vector<Influences> more_influences;  // The fifth to eighth bones. A vertex's weights sum to 1 over both.

  std::vector<uint32_t> indices;  // Three for each triangle.
  std::vector<TriangleGroup> groups;
  std::vector<std::string> bindings;  // Bone names. One that the skeleton lacks leaves its vertices unmoved.
  std::vector<MorphTarget> morph_targets;

  // A tree's leaves are cards that face the camera. All corners of a card have its pivot as their position, and `uv1`
  // says how far each lies to the right of that and above it, in file units. Such a mesh is rigid.
  bool faces_camera = false;
};

}  // namespace granary
