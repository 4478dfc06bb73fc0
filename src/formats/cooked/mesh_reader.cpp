#include <algorithm>

#include "asset/pose.hpp"
#include "base/encoding.hpp"
#include "formats/cooked/mesh.hpp"

namespace granary::cooked {
namespace {

// Calls `take(vertex, value)` with what the GPU would read, scaled and biased. An absent attribute has no values.
template <class Take>
void read_attribute(const granary_mesh& view, granary_attribute which, Take take) {
  const granary_vertex_attribute& attribute = view.attributes[which];
  const vec4 scale(attribute.scale[0], attribute.scale[1], attribute.scale[2], 1);
  const vec4 bias(attribute.bias[0], attribute.bias[1], attribute.bias[2], 0);
  const auto each = [&]<int N, class T>(glm::vec<N, T> /*stored*/, float unit) {
    const uint8_t* source = static_cast<const uint8_t*>(view.vertices) + attribute.offset;
    for (uint32_t vertex = 0; vertex < view.vertex_count; ++vertex, source += view.vertex_stride) {
      vec4 value(0);
      for (int i = 0; i < N; ++i) value[i] = static_cast<float>(load<T>(source + i * sizeof(T))) * unit;
      take(vertex,
           glm::clamp(value * scale + bias, -std::numeric_limits<float>::max(), std::numeric_limits<float>::max()));
    }
  };
  switch (attribute.format) {
    case GRANARY_FLOAT32X2: each(vec2(), 1); break;
    case GRANARY_FLOAT32X3: each(vec3(), 1); break;
    case GRANARY_UNORM16X2: each(glm::u16vec2(), 1.0f / 65535); break;
    case GRANARY_UNORM16X4: each(glm::u16vec4(), 1.0f / 65535); break;
    case GRANARY_SNORM8X4: each(glm::i8vec4(), 1.0f / 127); break;
    case GRANARY_UNORM8X4: each(glm::u8vec4(), 1.0f / 255); break;
    default: break;
  }
}

// Whether it is stored as a Vector already, as on the desktop platform.
template <class Vector>
bool is_plain(const granary_vertex_attribute& attribute) {
  int floats = 0;
  if (attribute.format == GRANARY_FLOAT32X2) floats = 2;
  if (attribute.format == GRANARY_FLOAT32X3) floats = 3;
  return floats == Vector::length() && std::ranges::count(attribute.scale, 1) == 3 &&
         std::ranges::count(attribute.bias, 0) == 3;
}

template <class Vector>
std::vector<Vector> read_vectors(const granary_mesh& view, granary_attribute which) {
  const granary_vertex_attribute& attribute = view.attributes[which];
  std::vector<Vector> values(attribute.format == GRANARY_ABSENT ? 0 : view.vertex_count);
  if (!is_plain<Vector>(attribute)) {
    read_attribute(view, which, [&](uint32_t vertex, vec4 value) { values[vertex] = Vector(value); });
    return values;
  }
  const uint8_t* source = static_cast<const uint8_t*>(view.vertices) + attribute.offset;
  for (size_t i = 0; i < values.size(); ++i) values[i] = load<Vector>(source + i * view.vertex_stride);
  return values;
}

std::vector<Influences> read_influences(const granary_mesh& view, granary_attribute joints, granary_attribute weights) {
  const granary_vertex_attribute& attribute = view.attributes[joints];
  std::vector<Influences> influences(attribute.format == GRANARY_ABSENT ? 0 : view.vertex_count);
  read_attribute(view, weights, [&](uint32_t vertex, vec4 value) {
    const uint8_t* source =
        static_cast<const uint8_t*>(view.vertices) + size_t{vertex} * view.vertex_stride + attribute.offset;
    Influences& made = influences[vertex];
    made.weights = value;
    for (size_t i = 0; i < 4; ++i) {
      made.bindings[i] = attribute.format == GRANARY_UINT8X4 ? source[i] : load<uint16_t>(source + 2 * i);
    }
  });
  return influences;
}

std::vector<vec3> read_offsets(const float* floats, size_t count) {
  std::vector<vec3> offsets(floats == nullptr ? 0 : count);
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = {floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]};
  return offsets;
}

template <class Index>
std::vector<uint32_t> read_indices(const granary_mesh& view) {
  const auto* first = static_cast<const Index*>(view.indices);
  return {first, first + view.index_count};
}

std::string unknown_bone_name(const Skeleton& skeleton) {
  std::string name = "?";
  while (find_bone(skeleton, name) != kNoBone) name += '?';
  return name;
}

}  // namespace

Mesh read_mesh(const granary_mesh& view, const Skeleton& skeleton) {
  Mesh mesh{.name = to_utf8(view.name),
            .positions = read_vectors<vec3>(view, GRANARY_POSITION),
            .normals = read_vectors<vec3>(view, GRANARY_NORMAL),
            .uv0 = read_vectors<vec2>(view, GRANARY_UV0),
            .uv1 = read_vectors<vec2>(view, GRANARY_UV1),
            .colours = read_vectors<vec4>(view, GRANARY_COLOUR),
            .influences = read_influences(view, GRANARY_JOINTS0, GRANARY_WEIGHTS0),
            .more_influences = read_influences(view, GRANARY_JOINTS1, GRANARY_WEIGHTS1),
            .indices = view.index_size == 2 ? read_indices<uint16_t>(view) : read_indices<uint32_t>(view)};
  if (view.attributes[GRANARY_NORMAL].format == GRANARY_SNORM8X4) {
    for (vec3& normal : mesh.normals) normal /= std::max(glm::length(normal), 0.5f);
  }
  for (const granary_group& group : std::span(view.groups, view.group_count)) {
    mesh.groups.push_back({group.material, group.first_index / 3, group.index_count / 3});
  }
  for (const int32_t bone : std::span(view.joint_bones, view.joint_count)) {
    mesh.bindings.push_back(bone == GRANARY_NONE ? unknown_bone_name(skeleton) : skeleton.bones[bone].name);
  }
  for (uint32_t i = 0; i < view.morph_count; ++i) {
    const granary_morph morph = granary_mesh_morph(&view, i);
    mesh.morph_targets.push_back({to_utf8(morph.name), read_offsets(morph.positions, view.vertex_count),
                                  read_offsets(morph.normals, view.vertex_count)});
  }
  return mesh;
}

}  // namespace granary::cooked
