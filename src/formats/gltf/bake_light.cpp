#include "formats/gltf/bake_light.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "asset/lanes.hpp"

namespace granary::gltf {
namespace {

constexpr float kTolerance = 8.0f / 255;  // Of the light, gamma-encoded.
constexpr float kShortestEdge = 2;        // In texels. One this short is not divided for its own triangle's sake.
constexpr float kMaxProbesOnASide = 48;
constexpr int kMaxSplitRounds = 24;
constexpr size_t kEnoughTriangles = 1 << 17;  // No round starts with more.

// The two texels that a coordinate falls between, in an image that repeats.
struct Between {
  size_t first = 0;
  size_t second = 0;
  float share = 0;  // Of the second.
};

Between texels_around(float coordinate, uint32_t size) {
  const bool is_inside = coordinate >= 0 && coordinate < 1;
  if (!is_inside) coordinate = std::isfinite(coordinate) ? glm::fract(coordinate) : 0;
  const float place = coordinate * static_cast<float>(size) + 0.5f;
  const auto next = static_cast<uint32_t>(place);
  return {.first = next == 0 ? size - 1 : next - 1,
          .second = next == size ? 0 : next,
          .share = place - static_cast<float>(next)};
}

// Bilinear. The fourth number means nothing.
lanes::Floats light_at(const Image& lightmap, vec2 uv) {
  const Between across = texels_around(uv.x, lightmap.width);
  const Between down = texels_around(uv.y, lightmap.height);
  const auto in_row = [&](size_t y) {
    const uint8_t* row = &lightmap.data[4 * y * lightmap.width];
    const lanes::Floats left = lanes::load_bytes(row + 4 * across.first);
    return left + (lanes::load_bytes(row + 4 * across.second) - left) * across.share;
  };
  const lanes::Floats upper = in_row(down.first);
  return (upper + (in_row(down.second) - upper) * down.share) / 255;
}

// Whether the light anywhere in a triangle is far from the blend of its corners'. Viewers blend linear colours, for
// which squares are near enough.
[[gnu::flatten]] bool strays(const Image& lightmap, const std::array<vec2, 3>& uv, float longest_edge) {
  constexpr lanes::Floats kColoursOnly{1, 1, 1, 0};
  std::array<lanes::Floats, 3> corners{};
  for (int i = 0; i < 3; ++i) corners[i] = light_at(lightmap, uv[i]) * light_at(lightmap, uv[i]);
  const int steps = static_cast<int>(std::min(longest_edge + 1, kMaxProbesOnASide));
  const float step = 1 / static_cast<float>(steps);
  for (int a = 0; a <= steps; ++a) {
    for (int b = 0; a + b <= steps; ++b) {
      const vec3 shares = vec3(a, b, steps - a - b) * step;
      const lanes::Floats exact = light_at(lightmap, shares.x * uv[0] + shares.y * uv[1] + shares.z * uv[2]);
      const lanes::Floats blend = lanes::sqrt(corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z);
      if (lanes::largest(lanes::abs(blend - exact) * kColoursOnly) > kTolerance) return true;
    }
  }
  return false;
}

uint64_t edge_key(uint32_t a, uint32_t b) { return uint64_t{std::min(a, b)} << 32 | std::max(a, b); }

// Calls `visit` with the same attribute of both meshes, for each that `from` has.
void for_each_attribute(const Mesh& from, Mesh& to, auto visit) {
  visit(from.positions, to.positions);
  visit(from.normals, to.normals);
  visit(from.uv1, to.uv1);
  if (!from.uv0.empty()) visit(from.uv0, to.uv0);
  if (!from.colours.empty()) visit(from.colours, to.colours);
}

// In each round, every triangle that strays marks its longest edge, and every triangle on a marked edge is cut there.
// Edges are known by the places of their ends, so that no crack opens along a seam of the UVs.
class Divider {
 public:
  Divider(const Mesh& source, std::span<const Image* const> lightmaps) : lightmaps_(lightmaps) {
    mesh_.name = source.name;
    mesh_.groups = source.groups;
    std::map<std::array<float, 3>, uint32_t> places;
    for (uint32_t group = 0; group < source.groups.size(); ++group) {
      std::unordered_map<uint32_t, uint32_t> copies;
      const auto copy = [&](uint32_t vertex) {
        const auto [known, is_new] = copies.try_emplace(vertex, mesh_.positions.size());
        if (!is_new) return known->second;
        for_each_attribute(source, mesh_, [&](const auto& from, auto& to) { to.push_back(from[vertex]); });
        const vec3 position = source.positions[vertex];
        const std::array place{position.x, position.y, position.z};
        place_of_.push_back(places.try_emplace(place, places.size()).first->second);
        return known->second;
      };
      for (size_t i = 0; i < source.groups[group].triangle_count; ++i) {
        const uint32_t* corners = &source.indices[3 * (source.groups[group].first_triangle + i)];
        triangles_.push_back({.corners = {copy(corners[0]), copy(corners[1]), copy(corners[2])}, .group = group});
      }
    }
    place_count_ = places.size();
  }

  Mesh divide() {
    for (int round = 0; round < kMaxSplitRounds && triangles_.size() < kEnoughTriangles; ++round) {
      const size_t marked_before = marked_.size();
      ends_marked_edge_.assign(place_count_, false);
      for (Triangle& triangle : triangles_) judge(triangle);
      if (marked_.size() == marked_before) break;
      ends_marked_edge_.resize(place_count_);
      const std::vector<Triangle> uncut = std::exchange(triangles_, {});
      triangles_.reserve(uncut.size() + 2 * (marked_.size() - marked_before));
      for (const Triangle& triangle : uncut) cut(triangle);
    }

    for (TriangleGroup& group : mesh_.groups) group = {.material = group.material};
    for (const Triangle& triangle : triangles_) {
      TriangleGroup& group = mesh_.groups[triangle.group];
      if (group.triangle_count++ == 0) group.first_triangle = mesh_.indices.size() / 3;
      mesh_.indices.append_range(triangle.corners);
    }
    return std::move(mesh_);
  }

 private:
  struct Triangle {
    std::array<uint32_t, 3> corners;
    uint32_t group = 0;
    bool is_judged = false;

    // Edge `i` runs from corner `i` to the next.
    std::pair<uint32_t, uint32_t> edge(int i) const { return {corners[i], corners[(i + 1) % 3]}; }
  };

  uint64_t key_in_space(std::pair<uint32_t, uint32_t> edge) const {
    return edge_key(place_of_[edge.first], place_of_[edge.second]);
  }

  void judge(Triangle& triangle) {
    const Image* lightmap = lightmaps_[triangle.group];
    if (std::exchange(triangle.is_judged, true) || lightmap == nullptr) return;
    std::array<vec2, 3> uv{};
    for (int i = 0; i < 3; ++i) uv[i] = mesh_.uv1[triangle.corners[i]];
    std::array<float, 3> lengths{};
    for (int i = 0; i < 3; ++i) {
      lengths[i] = glm::length((uv[(i + 1) % 3] - uv[i]) * vec2(lightmap->width, lightmap->height));
    }
    const auto longest = static_cast<int>(std::ranges::max_element(lengths) - lengths.begin());
    if (lengths[longest] > kShortestEdge && strays(*lightmap, uv, lengths[longest])) {
      const auto edge = triangle.edge(longest);
      if (marked_.try_emplace(key_in_space(edge), place_count_).second) ++place_count_;
      for (const uint32_t end : {edge.first, edge.second}) ends_marked_edge_[place_of_[end]] = true;
    }
  }

  uint32_t middle_of(std::pair<uint32_t, uint32_t> edge) {
    const auto [known, is_new] = middles_.try_emplace(edge_key(edge.first, edge.second), mesh_.positions.size());
    if (!is_new) return known->second;
    for_each_attribute(mesh_, mesh_, [&](const auto& from, auto& to) {
      to.push_back(0.5f * from[edge.first] + 0.5f * from[edge.second]);
    });
    vec3& normal = mesh_.normals.back();
    normal = glm::length(normal) > 1e-3f ? glm::normalize(normal) : mesh_.normals[edge.first];
    place_of_.push_back(marked_.at(key_in_space(edge)));
    return known->second;
  }

  // The longest marked edge goes first, which makes the fewest slivers.
  void cut(const Triangle& triangle) {
    int chosen = -1;
    float longest = -1;
    for (int i = 0; i < 3; ++i) {
      const auto edge = triangle.edge(i);
      if (!ends_marked_edge_[place_of_[edge.first]] || !ends_marked_edge_[place_of_[edge.second]]) continue;
      const float length = glm::distance(mesh_.positions[edge.first], mesh_.positions[edge.second]);
      if (length > longest && marked_.contains(key_in_space(edge))) {
        chosen = i;
        longest = length;
      }
    }
    if (chosen < 0) {
      triangles_.push_back(triangle);
      return;
    }
    const auto edge = triangle.edge(chosen);
    const uint32_t middle = middle_of(edge);
    const uint32_t opposite = triangle.corners[(chosen + 2) % 3];
    cut({.corners = {edge.first, middle, opposite}, .group = triangle.group});
    cut({.corners = {middle, edge.second, opposite}, .group = triangle.group});
  }

  std::span<const Image* const> lightmaps_;
  Mesh mesh_;
  std::vector<Triangle> triangles_;  // In the order of their groups.
  std::vector<uint32_t> place_of_;   // For each vertex. Those at one position have one number.
  uint32_t place_count_ = 0;
  std::vector<bool> ends_marked_edge_;  // For each place, in this round. It spares most look-ups in `marked_`.
  std::unordered_map<uint64_t, uint32_t> marked_;   // From two places to the one between them.
  std::unordered_map<uint64_t, uint32_t> middles_;  // From two vertices to the one between them.
};

}  // namespace

Mesh divide_for_light(const Mesh& mesh, std::span<const Image* const> lightmaps) {
  return Divider(mesh, lightmaps).divide();
}

void paint_light(Mesh& mesh, std::span<const Image* const> lightmaps) {
  mesh.colours.resize(mesh.positions.size(), vec4(1));
  for (size_t i = 0; i < mesh.groups.size(); ++i) {
    if (lightmaps[i] == nullptr) continue;
    const TriangleGroup& group = mesh.groups[i];
    for (const uint32_t vertex :
         std::span(mesh.indices).subspan(size_t{3} * group.first_triangle, size_t{3} * group.triangle_count)) {
      mesh.colours[vertex] = vec4(lanes::to_vec3(light_at(*lightmaps[i], mesh.uv1[vertex])), mesh.colours[vertex].a);
    }
  }
}

}  // namespace granary::gltf
