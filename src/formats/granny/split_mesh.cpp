#include "formats/granny/split_mesh.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include <fmt/format.h>

namespace granary::granny {
namespace {

// One of the meshes that a large one becomes.
class Piece {
 public:
  explicit Piece(const Mesh& whole) : whole_(whole) {
    if (whole.influences.empty()) mesh_.bindings = whole.bindings;
  }

  bool has_room(std::span<const uint32_t, 3> corners, size_t max_vertices, size_t max_bones) const {
    size_t vertices = mesh_.positions.size();
    std::vector<uint16_t> new_bones;
    for (const uint32_t corner : corners) {
      if (vertices_.contains(corner)) continue;
      ++vertices;
      if (whole_.influences.empty()) continue;
      const Influences& four = whole_.influences[corner];
      for (int i = 0; i < 4; ++i) {
        const uint16_t bone = four.bindings[i];
        const bool is_known = bones_.contains(bone) || std::ranges::contains(new_bones, bone);
        if (four.weights[i] > 0 && !is_known) new_bones.push_back(bone);
      }
    }
    return vertices <= max_vertices && bones_.size() + new_bones.size() <= max_bones;
  }

  void add(std::span<const uint32_t, 3> corners, uint32_t material) {
    if (mesh_.groups.empty() || mesh_.groups.back().material != material) {
      mesh_.groups.push_back({.material = material, .first_triangle = static_cast<uint32_t>(mesh_.indices.size() / 3)});
    }
    ++mesh_.groups.back().triangle_count;
    for (const uint32_t corner : corners) mesh_.indices.push_back(vertex_for(corner));
  }

  Mesh take() {
    vertices_.clear();
    bones_.clear();
    return std::exchange(mesh_, Piece(whole_).mesh_);
  }

 private:
  uint32_t vertex_for(uint32_t corner) {
    const auto [place, is_new] = vertices_.try_emplace(corner, mesh_.positions.size());
    if (!is_new) return place->second;
    mesh_.positions.push_back(whole_.positions[corner]);
    if (!whole_.normals.empty()) mesh_.normals.push_back(whole_.normals[corner]);
    if (!whole_.uv0.empty()) mesh_.uv0.push_back(whole_.uv0[corner]);
    if (!whole_.uv1.empty()) mesh_.uv1.push_back(whole_.uv1[corner]);
    if (!whole_.influences.empty()) {
      Influences& four = mesh_.influences.emplace_back(whole_.influences[corner]);
      for (int i = 0; i < 4; ++i) four.bindings[i] = four.weights[i] > 0 ? binding_for(four.bindings[i]) : 0;
    }
    return place->second;
  }

  uint16_t binding_for(uint16_t bone) {
    const auto [place, is_new] = bones_.try_emplace(bone, mesh_.bindings.size());
    if (is_new) mesh_.bindings.push_back(whole_.bindings[bone]);
    return place->second;
  }

  const Mesh& whole_;
  Mesh mesh_;
  std::unordered_map<uint32_t, uint32_t> vertices_;  // From the whole's numbers to the piece's.
  std::unordered_map<uint16_t, uint16_t> bones_;
};

}  // namespace

std::vector<Mesh> split_mesh(const Mesh& mesh, size_t max_vertices, size_t max_bones) {
  std::vector<Mesh> pieces;
  Piece piece(mesh);
  for (const TriangleGroup& group : mesh.groups) {
    for (size_t i = 0; i < group.triangle_count; ++i) {
      const auto corners = std::span(mesh.indices).subspan(3 * (group.first_triangle + i)).first<3>();
      if (!piece.has_room(corners, max_vertices, max_bones)) pieces.push_back(piece.take());
      piece.add(corners, group.material);
    }
  }
  pieces.push_back(piece.take());
  for (size_t i = 0; i < pieces.size(); ++i)
    pieces[i].name = i == 0 ? mesh.name : fmt::format("{} {}", mesh.name, i + 1);
  return pieces;
}

}  // namespace granary::granny
