#include "asset/cards.hpp"

#include <array>
#include <cassert>
#include <span>

namespace granary {
namespace {

// A card's right and its up.
constexpr std::array<std::array<vec3, 2>, 3> kPlanes{
    {{vec3(1, 0, 0), vec3(0, 0, 1)}, {vec3(0, 1, 0), vec3(0, 0, 1)}, {vec3(1, 0, 0), vec3(0, 1, 0)}}};

}  // namespace

void face_along_normals(Mesh& mesh) {
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    uint32_t* corners = &mesh.indices[i];
    const vec3 first = mesh.positions[corners[0]];
    const vec3 front = glm::cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
    if (glm::dot(front, mesh.normals[corners[0]]) < 0) std::swap(corners[1], corners[2]);
  }
}

Mesh cross_cards(const Mesh& cards) {
  assert(cards.faces_camera && cards.uv1.size() == cards.positions.size());
  const auto count = static_cast<uint32_t>(cards.positions.size());
  Mesh mesh{.name = cards.name, .bindings = cards.bindings};
  for (const auto& [right, up] : kPlanes) {
    const vec3 normal = glm::cross(right, up);
    for (uint32_t i = 0; i < count; ++i) {
      mesh.normals.push_back(glm::dot(normal, cards.normals[i]) < 0 ? -normal : normal);
      mesh.positions.push_back(cards.positions[i] + right * cards.uv1[i].x + up * cards.uv1[i].y);
    }
    mesh.uv0.append_range(cards.uv0);
    mesh.colours.append_range(cards.colours);
  }
  for (const TriangleGroup& group : cards.groups) {
    mesh.groups.push_back({.material = group.material,
                           .first_triangle = static_cast<uint32_t>(mesh.indices.size() / 3),
                           .triangle_count = group.triangle_count * uint32_t{kPlanes.size()}});
    const auto corners =
        std::span(cards.indices).subspan(size_t{3} * group.first_triangle, size_t{3} * group.triangle_count);
    for (uint32_t plane = 0; plane < kPlanes.size(); ++plane) {
      for (const uint32_t corner : corners) mesh.indices.push_back(corner + plane * count);
    }
  }
  face_along_normals(mesh);
  return mesh;
}

}  // namespace granary
