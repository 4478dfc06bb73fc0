#include "asset/cards.hpp"

#include <array>
#include <cassert>

namespace granary {
namespace {

// A card's right and its up.
constexpr std::array<std::array<vec3, 2>, 3> kPlanes{
    {{vec3(1, 0, 0), vec3(0, 0, 1)}, {vec3(0, 1, 0), vec3(0, 0, 1)}, {vec3(1, 0, 0), vec3(0, 1, 0)}}};

// Renderers turn the normal of a back face round, so the front must be the side that the normal is on.
void add_triangle(Mesh& mesh, glm::uvec3 corners) {
  const vec3 first = mesh.positions[corners.x];
  const vec3 front = glm::cross(mesh.positions[corners.y] - first, mesh.positions[corners.z] - first);
  if (glm::dot(front, mesh.normals[corners.x]) < 0) std::swap(corners.y, corners.z);
  mesh.indices.insert(mesh.indices.end(), {corners.x, corners.y, corners.z});
}

}  // namespace

Mesh cross_cards(const Mesh& cards) {
  assert(cards.faces_camera && cards.uv1.size() == cards.positions.size());
  const auto count = static_cast<uint32_t>(cards.positions.size());
  Mesh mesh{.name = cards.name, .bindings = cards.bindings};
  for (const auto& [right, up] : kPlanes) {
    for (uint32_t i = 0; i < count; ++i) {
      mesh.positions.push_back(cards.positions[i] + right * cards.uv1[i].x + up * cards.uv1[i].y);
    }
    mesh.normals.append_range(cards.normals);
    mesh.uv0.append_range(cards.uv0);
    mesh.colours.append_range(cards.colours);
  }
  for (const TriangleGroup& group : cards.groups) {
    const auto first = static_cast<uint32_t>(mesh.indices.size() / 3);
    for (uint32_t plane = 0; plane < kPlanes.size(); ++plane) {
      for (size_t i = group.first_triangle; i < size_t{group.first_triangle} + group.triangle_count; ++i) {
        const uint32_t* corners = &cards.indices[3 * i];
        add_triangle(mesh, glm::uvec3(corners[0], corners[1], corners[2]) + plane * count);
      }
    }
    mesh.groups.push_back({.material = group.material,
                           .first_triangle = first,
                           .triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3 - first)});
  }
  return mesh;
}

}  // namespace granary
