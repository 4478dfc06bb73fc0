// A mesh's primitives, of any mode, as one list of triangles.

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "formats/gltf/read/codes.hpp"
#include "formats/gltf/read/parts.hpp"

namespace granary::gltf::read {
namespace {

constexpr uint64_t kTriangles = 4;  // The modes below it are points and lines.
constexpr uint64_t kStrip = 5;
constexpr uint64_t kFan = 6;
constexpr size_t kNumbersInVertex = 8;

struct Morph {
  float weight = 0;
  Elements positions;
  Elements normals;
};

struct WeightSet {
  Elements joints;
  Elements weights;
};

// Each is empty, or as long as `positions`.
struct Attributes {
  Elements positions;
  Elements normals;
  Elements uv;
  std::vector<WeightSet> weights;
  std::vector<Morph> morphs;  // Those with a default weight.
};

Attributes read_attributes(const Json& primitive, const Json& morph_weights, uint64_t uv_set, Storage& storage) {
  const Json names = primitive["attributes"].required();
  Attributes attributes{.positions = storage.elements(names["POSITION"], 3)};
  const auto read = [&](const Json& reference, size_t width) {
    const Elements elements = storage.elements(reference, width);
    if (reference && elements.size() != attributes.positions.size()) reference.reject("is not as long as POSITION");
    return elements;
  };
  if (attributes.positions.empty()) return attributes;
  attributes.normals = read(names["NORMAL"], 3);
  attributes.uv = read(names[fmt::format("TEXCOORD_{}", uv_set)], 2);
  for (size_t set = 0; const Json joints = names[fmt::format("JOINTS_{}", set)]; ++set) {
    attributes.weights.push_back({read(joints, 4), read(names[fmt::format("WEIGHTS_{}", set)].required(), 4)});
  }
  for (size_t i = 0; const Json& target : primitive["targets"].items()) {
    const float weight = morph_weights.at(i++).number(0);
    if (weight != 0) attributes.morphs.push_back({weight, read(target["POSITION"], 3), read(target["NORMAL"], 3)});
  }
  return attributes;
}

std::vector<uint32_t> read_corners(const Json& primitive, uint64_t mode, size_t vertices, Storage& storage) {
  const Json reference = primitive["indices"];
  const Elements indices = storage.elements(reference, 1);
  const size_t count = reference ? indices.size() : vertices;
  if (!storage.spend(3 * count)) return {};
  const auto is_vertex = [&](float index) { return index >= 0 && double{index} < static_cast<double>(vertices); };
  if (!std::ranges::all_of(indices.numbers, is_vertex)) {
    reference.reject("names a vertex that is not there");
    return {};
  }
  const auto at = [&](size_t i) { return reference ? static_cast<uint32_t>(indices.numbers[i]) : uint32_t(i); };

  std::vector<uint32_t> corners;
  for (size_t i = 0; i + 2 < count; i += mode == kTriangles ? 3 : 1) {
    std::array triangle{at(i), at(i + 1), at(i + 2)};
    if (mode == kStrip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
    if (mode == kFan) triangle[0] = at(0);
    // Strips are joined by triangles that name a vertex twice.
    const bool is_joint = triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[0] == triangle[2];
    if (!is_joint) corners.append_range(triangle);
  }
  return corners;
}

vec3 unit_or_up(glm::dvec3 direction) {
  const double length = glm::length(direction);
  return length > 0 && std::isfinite(length) ? vec3(direction / length) : vec3(0, 1, 0);
}

void add_weights(Mesh& mesh, std::span<const WeightSet> sets, uint32_t vertex) {
  std::vector<std::pair<float, uint16_t>> weights;
  for (const WeightSet& set : sets) {
    const vec4 joints = glm::clamp(set.joints[vertex], 0.0f, float{UINT16_MAX});
    const vec4 shares = set.weights[vertex];
    for (int i = 0; i < 4; ++i) {
      if (shares[i] > 0) weights.emplace_back(shares[i], static_cast<uint16_t>(joints[i]));
    }
  }
  std::ranges::sort(weights, std::greater());
  weights.resize(std::min<size_t>(weights.size(), 8));
  double sum = 0;
  for (const auto& [share, joint] : weights) sum += share;
  std::array<Influences, 2> influences;
  for (int i = 0; i < std::ssize(weights); ++i) {
    influences[i / 4].bindings[i % 4] = weights[i].second;
    influences[i / 4].weights[i % 4] = static_cast<float>(weights[i].first / sum);
  }
  mesh.influences.push_back(influences[0]);
  mesh.more_influences.push_back(influences[1]);
}

void add_vertex(Mesh& mesh, const Attributes& attributes, const UvChoice& uv, uint32_t vertex) {
  vec3 position = attributes.positions[vertex];
  vec3 normal = attributes.normals.empty() ? vec3(0) : vec3(attributes.normals[vertex]);
  for (const Morph& morph : attributes.morphs) {
    if (!morph.positions.empty()) position += morph.weight * vec3(morph.positions[vertex]);
    if (!morph.normals.empty()) normal += morph.weight * vec3(morph.normals[vertex]);
  }
  mesh.positions.push_back(position);
  mesh.normals.push_back(unit_or_up(normal));
  mesh.uv0.push_back(attributes.uv.empty() ? vec2(0) : uv.transform * vec3(vec2(attributes.uv[vertex]), 1));
  add_weights(mesh, attributes.weights, vertex);
}

// Primitives may share their vertices, so each takes only those that it uses.
void add_smooth(Mesh& mesh, const Attributes& attributes, const UvChoice& uv, const std::vector<uint32_t>& corners) {
  std::vector<uint32_t> used = corners;
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (const uint32_t corner : corners) {
    mesh.indices.push_back(mesh.positions.size() + (std::ranges::lower_bound(used, corner) - used.begin()));
  }
  for (const uint32_t vertex : used) add_vertex(mesh, attributes, uv, vertex);
}

// glTF shades a primitive with no normals flat.
void add_flat(Mesh& mesh, const Attributes& attributes, const UvChoice& uv, const std::vector<uint32_t>& corners) {
  const size_t first = mesh.positions.size();
  for (const uint32_t vertex : corners) {
    mesh.indices.push_back(mesh.positions.size());
    add_vertex(mesh, attributes, uv, vertex);
  }
  for (size_t i = first; i < mesh.positions.size(); i += 3) {
    const glm::dvec3 corner = mesh.positions[i];
    const glm::dvec3 across =
        glm::cross(glm::dvec3(mesh.positions[i + 1]) - corner, glm::dvec3(mesh.positions[i + 2]) - corner);
    std::ranges::fill(std::span(mesh.normals).subspan(i, 3), unit_or_up(across));
  }
}

void add_primitive(Shape& shape, const Json& primitive, const Json& morph_weights, std::span<const UvChoice> materials,
                   Storage& storage) {
  const uint64_t mode = primitive["mode"].whole(kTriangles);
  if (mode > kFan) primitive["mode"].reject("is not one of glTF's");
  if (mode < kTriangles) {
    shape.has_lines = true;
    return;
  }
  const uint32_t material = primitive["material"].index(materials.size() - 1).value_or(materials.size() - 1);
  const Attributes attributes = read_attributes(primitive, morph_weights, materials[material].set, storage);
  if (attributes.positions.empty()) return;
  const std::vector<uint32_t> corners = read_corners(primitive, mode, attributes.positions.size(), storage);
  Mesh& mesh = shape.mesh;
  if (mesh.indices.size() + corners.size() > kMaxCorners) {
    primitive.reject(error(kOverLimit, "mesh '{}' has over {} triangles", mesh.name, kMaxCorners / 3));
  }
  const size_t work = kNumbersInVertex + attributes.weights.size() + attributes.morphs.size();
  const size_t vertices = attributes.normals.empty() ? corners.size() : attributes.positions.size();
  if (corners.empty() || !storage.spend(std::min(vertices, corners.size()) * work)) return;

  mesh.groups.push_back({.material = material,
                         .first_triangle = static_cast<uint32_t>(mesh.indices.size() / 3),
                         .triangle_count = static_cast<uint32_t>(corners.size() / 3)});
  if (attributes.normals.empty()) {
    add_flat(mesh, attributes, materials[material], corners);
  } else {
    add_smooth(mesh, attributes, materials[material], corners);
  }
  shape.lacks_uv |= attributes.uv.empty();
  shape.has_colours |= static_cast<bool>(primitive["attributes"]["COLOR_0"]);
  shape.has_morphs |= primitive["targets"].size() > 0;
}

}  // namespace

Shape read_shape(const Json& mesh, std::span<const UvChoice> materials, Storage& storage) {
  Shape shape{.mesh = {.name = name_of(mesh["name"].text())}};
  for (const Json& primitive : mesh["primitives"].required().items()) {
    add_primitive(shape, primitive, mesh["weights"], materials, storage);
  }
  for (std::vector<Influences>* set : {&shape.mesh.influences, &shape.mesh.more_influences}) {
    if (std::ranges::all_of(*set, [](const Influences& each) { return each.weights[0] == 0; })) *set = {};
  }
  const auto is_finite = [](auto vector) { return std::isfinite(glm::dot(vector, vector)); };
  if (!std::ranges::all_of(shape.mesh.positions, is_finite) || !std::ranges::all_of(shape.mesh.uv0, is_finite)) {
    mesh.reject("has a vertex that is too far out");
  }
  return shape;
}

}  // namespace granary::gltf::read
