#include "formats/gltf/mesh.hpp"

#include <algorithm>
#include <cmath>

#include "asset/cards.hpp"
#include "asset/pose.hpp"
#include "formats/gltf/bake_light.hpp"

namespace granary::gltf {
namespace {

using Attributes = std::vector<std::pair<std::string, uint32_t>>;

// As the inverse transpose, but for its length, and defined for a matrix that flattens.
mat3 normal_matrix(const mat3& m) {
  const mat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  return glm::determinant(m) < 0 ? -cofactors : cofactors;
}

template <class Vector>
uint32_t add_floats(Builder& builder, const std::vector<Vector>& values, bool with_bounds = false) {
  return builder.add_accessor(
      {memory_of(values), static_cast<uint32_t>(Vector::length()), Accessor::Float, Use::Vertices, with_bounds});
}

// Four for each vertex.
uint32_t add_fractions(Builder& builder, ByteView data, Accessor::Type type) {
  return builder.add_accessor({.data = data, .components = 4, .type = type, .use = Use::Vertices, .is_fraction = true});
}

// Linear colours need 16 bits, to keep dark shades apart.
uint32_t add_colours(Builder& builder, std::span<const vec4> colours) {
  std::vector<uint16_t> shorts(4 * colours.size());
  for (size_t i = 0; i < colours.size(); ++i) {
    const vec4 linear(to_linear(colours[i]), colours[i].a);
    for (int k = 0; k < 4; ++k) {
      const float within = linear[k] > 0 ? std::min(linear[k], 1.0f) : 0;
      shorts[4 * i + k] = static_cast<uint16_t>(std::lround(within * UINT16_MAX));
    }
  }
  return add_fractions(builder, memory_of(shorts), Accessor::U16);
}

// In 255ths, as most sources store them. Nothing if any vertex has other shares, or if they do not come to 1.
std::optional<Bytes> shares_as_bytes(std::span<const vec4> shares) {
  constexpr float kRoundingOfFloats = 1e-3f;  // Of a 255th.
  Bytes bytes(4 * shares.size());
  for (size_t i = 0; i < shares.size(); ++i) {
    const vec4 scaled = shares[i] * 255.0f;
    const vec4 whole(glm::ivec4(scaled + 0.5f));
    const bool is_exact = glm::distance(scaled, whole) < kRoundingOfFloats && glm::dot(whole, vec4(1)) == 255;
    if (!is_exact) return std::nullopt;
    for (int k = 0; k < 4; ++k) bytes[4 * i + k] = static_cast<uint8_t>(whole[k]);
  }
  return bytes;
}

struct Weight {
  uint16_t joint = 0;
  float share = 0;
};

// Heaviest first, each joint once, and summing to 1 as exactly as floats can.
std::array<Weight, 8> weights_of(const Mesh& mesh, size_t vertex, std::span<const uint16_t> joints) {
  std::array<Weight, 8> weights{};
  size_t used = 0;
  for (const std::vector<Influences>* set : {&mesh.influences, &mesh.more_influences}) {
    for (int i = 0; i < 4 && !set->empty(); ++i) {
      const Weight weight{joints[(*set)[vertex].bindings[i]], (*set)[vertex].weights[i]};
      if (weight.share <= 0) continue;
      const size_t slot =
          std::ranges::find(weights.begin(), weights.begin() + used, weight.joint, &Weight::joint) - weights.begin();
      weights[slot] = {weight.joint, weights[slot].share + weight.share};
      used = std::max(used, slot + 1);
    }
  }
  std::ranges::sort(weights, std::greater(), [](Weight weight) { return std::pair(weight.share, weight.joint); });
  double others = 0;
  for (size_t i = 1; i < used; ++i) others += weights[i].share;
  weights[0].share = static_cast<float>(1 - others);
  return weights;
}

// Four for each vertex.
uint32_t add_joints(Builder& builder, const std::vector<uint16_t>& joints) {
  if (std::ranges::max(joints) > UINT8_MAX)
    return builder.add_accessor({memory_of(joints), 4, Accessor::U16, Use::Vertices});
  const Bytes narrow(joints.begin(), joints.end());
  return builder.add_accessor({narrow, 4, Accessor::U8, Use::Vertices});
}

void add_weights(Builder& builder, const Mesh& mesh, std::span<const uint16_t> joints, Attributes& attributes) {
  const size_t count = mesh.positions.size();
  const size_t sets = mesh.more_influences.empty() ? 1 : 2;
  std::vector indices(sets, std::vector<uint16_t>(4 * count));
  std::vector shares(sets, std::vector<vec4>(count));
  for (size_t vertex = 0; vertex < count; ++vertex) {
    const std::array<Weight, 8> weights = weights_of(mesh, vertex, joints);
    for (size_t i = 0; i < 4 * sets; ++i) {
      indices[i / 4][4 * vertex + i % 4] = weights[i].joint;
      shares[i / 4][vertex][static_cast<int>(i % 4)] = weights[i].share;
    }
  }
  for (size_t set = 0; set < sets; ++set) {
    attributes.emplace_back("JOINTS_" + std::to_string(set), add_joints(builder, indices[set]));
    const std::optional<Bytes> bytes = sets == 1 ? shares_as_bytes(shares[set]) : std::nullopt;
    attributes.emplace_back("WEIGHTS_" + std::to_string(set),
                            bytes ? add_fractions(builder, *bytes, Accessor::U8) : add_floats(builder, shares[set]));
  }
}

// A mesh must have the coordinates that its materials read, if only zeros.
size_t uv_sets_of(const Mesh& mesh, const Model& model) {
  size_t sets = 0;
  if (!mesh.uv0.empty()) sets = 1;
  if (!mesh.uv1.empty()) sets = 2;
  for (const TriangleGroup& group : mesh.groups) {
    for (const TextureStage& stage : model.materials[group.material].stages) {
      if (stage.texture != kNoTexture) sets = std::max<size_t>(sets, stage.uv == UvSource::Uv1 ? 2 : 1);
    }
  }
  return sets;
}

Attributes add_vertices(Builder& builder, const Mesh& mesh, const Model& model, std::span<const uint16_t> joints) {
  Attributes attributes{{"POSITION", add_floats(builder, mesh.positions, true)},
                        {"NORMAL", add_floats(builder, mesh.normals)}};
  for (size_t set = 0; set < uv_sets_of(mesh, model); ++set) {
    std::vector<vec2> uv = set == 0 ? mesh.uv0 : mesh.uv1;
    uv.resize(mesh.positions.size(), vec2(0));
    attributes.emplace_back("TEXCOORD_" + std::to_string(set), add_floats(builder, uv));
  }
  if (!mesh.colours.empty()) attributes.emplace_back("COLOR_0", add_colours(builder, mesh.colours));
  if (!joints.empty()) add_weights(builder, mesh, joints, attributes);
  return attributes;
}

std::vector<Attributes> add_morph_targets(Builder& builder, const Mesh& mesh) {
  const bool with_normals =
      std::ranges::any_of(mesh.morph_targets, [](const MorphTarget& target) { return !target.normals.empty(); });
  std::vector<Attributes> targets;
  for (const MorphTarget& target : mesh.morph_targets) {
    targets.push_back({{"POSITION", add_floats(builder, target.positions, true)}});
    if (!with_normals) continue;
    std::vector<vec3> normals = target.normals;
    normals.resize(target.positions.size(), vec3(0));
    targets.back().emplace_back("NORMAL", add_floats(builder, normals));
  }
  return targets;
}

uint32_t add_indices(Builder& builder, const Mesh& mesh, const TriangleGroup& group) {
  const auto indices =
      std::span(mesh.indices).subspan(size_t{3} * group.first_triangle, size_t{3} * group.triangle_count);
  if (mesh.positions.size() > UINT16_MAX) {
    return builder.add_accessor({memory_of(indices), 1, Accessor::U32, Use::Indices});
  }
  const std::vector<uint16_t> narrow(indices.begin(), indices.end());
  return builder.add_accessor({memory_of(narrow), 1, Accessor::U16, Use::Indices});
}

void write_attributes(JsonWriter& json, const Attributes& attributes) {
  json.object([&] {
    for (const auto& [name, accessor] : attributes) json.field(name, accessor);
  });
}

bool has_triangles(const Mesh& mesh) {
  return std::ranges::any_of(mesh.groups, std::identity(), &TriangleGroup::triangle_count);
}

// Nothing if it has no light to bake. A mesh that deforms keeps its vertices.
std::optional<Mesh> with_light(Builder& builder, const Mesh& mesh, const Model& model, bool deforms) {
  if (mesh.uv1.empty()) return std::nullopt;
  std::vector<const Image*> lightmaps;
  for (const TriangleGroup& group : mesh.groups) {
    const Material& material = model.materials[group.material];
    lightmaps.push_back(group.triangle_count == 0 ? nullptr : builder.light_to_bake(material, model.textures));
  }
  if (std::ranges::none_of(lightmaps, std::identity())) return std::nullopt;
  Mesh lit = deforms ? mesh : divide_for_light(mesh, lightmaps);
  paint_light(lit, lightmaps);
  return lit;
}

void write_primitives(JsonWriter& json, Builder& builder, const Mesh& source, const Model& model,
                      std::span<const uint16_t> joints, bool with_targets) {
  if (!has_triangles(source)) return;
  const std::optional<Mesh> lit = with_light(builder, source, model, !joints.empty() || with_targets);
  const Mesh& mesh = lit ? *lit : source;
  const Attributes attributes = add_vertices(builder, mesh, model, joints);
  const std::vector<Attributes> targets = with_targets ? add_morph_targets(builder, mesh) : std::vector<Attributes>();
  for (const TriangleGroup& group : mesh.groups) {
    if (group.triangle_count == 0) continue;
    json.object([&] {
      write_attributes(json.key("attributes"), attributes);
      json.field("indices", add_indices(builder, mesh, group));
      json.field("material", builder.add_material(model.materials[group.material], model.textures));
      if (targets.empty()) return;
      json.key("targets").array([&] {
        for (const Attributes& target : targets) write_attributes(json, target);
      });
    });
  }
}

}  // namespace

Mesh transform_mesh(Mesh mesh, std::span<const mat4> skin) {
  if (mesh.faces_camera) mesh = cross_cards(mesh);
  ptrdiff_t mirrored = 0;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const mat4 matrix = skin.size() == 1 ? skin[0] : vertex_matrix(mesh, skin, i);
    const glm::dmat3 for_normals = normal_matrix(mat3(matrix));
    const auto turned = [&](vec3 normal) {
      const vec3 unit = glm::normalize(for_normals * glm::dvec3(normal));
      return std::isfinite(unit.x + unit.y + unit.z) ? unit : vec3(0, 1, 0);
    };
    for (MorphTarget& target : mesh.morph_targets) {
      target.positions[i] = mat3(matrix) * target.positions[i];
      if (!target.normals.empty()) {
        target.normals[i] = turned(mesh.normals[i] + target.normals[i]) - turned(mesh.normals[i]);
      }
    }
    mesh.positions[i] = transform_point(matrix, mesh.positions[i]);
    mesh.normals[i] = turned(mesh.normals[i]);
    mirrored += glm::determinant(mat3(matrix)) < 0 ? 1 : -1;
  }
  for (size_t i = 0; mirrored > 0 && i < mesh.indices.size(); i += 3) {
    std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
  }
  return mesh;
}

size_t count_over_four_weights(const Mesh& mesh, std::span<const uint16_t> joints) {
  size_t count = 0;
  for (size_t vertex = 0; vertex < mesh.more_influences.size(); ++vertex) {
    if (weights_of(mesh, vertex, joints)[4].share > 0) ++count;
  }
  return count;
}

Index add_meshes(Builder& builder, std::string_view name, std::span<const Mesh> meshes, const Model& model,
                 std::span<const uint16_t> joints) {
  if (std::ranges::none_of(meshes, has_triangles)) return std::nullopt;
  const bool with_targets = meshes.size() == 1 && !meshes[0].morph_targets.empty();
  return builder.add(List::Meshes, [&](JsonWriter& json) {
    json.field("name", name);
    json.key("primitives").array([&] {
      for (const Mesh& mesh : meshes) write_primitives(json, builder, mesh, model, joints, with_targets);
    });
    if (!with_targets) return;
    json.key("extras").object([&] {
      json.key("targetNames").array([&] {
        for (const MorphTarget& target : meshes[0].morph_targets) json.value(target.name);
      });
    });
  });
}

Index add_still_model(Builder& builder, const Model& model, const Pose& pose, const mat4& transform) {
  std::vector<Mesh> meshes;
  for (const Mesh& mesh : model.meshes) {
    std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, pose);
    for (mat4& matrix : skin) matrix = transform * matrix;
    meshes.push_back(transform_mesh(mesh, skin));
  }
  return add_meshes(builder, model.name, meshes, model);
}

}  // namespace granary::gltf
