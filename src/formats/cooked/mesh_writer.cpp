#include <algorithm>
#include <array>
#include <cmath>

#include "asset/pose.hpp"
#include "formats/cooked/mesh.hpp"
#include "formats/cooked/triangle_order.hpp"

namespace granary::cooked {
namespace {

// Quantising moves a position by at most half of the first, and a UV by at most half of the second.
constexpr float kCoarsestStepInMetres = 0.001f;
constexpr float kCoarsestUvStep = 1.0f / 4096;

struct Triangles {
  std::vector<uint32_t> indices;
  std::vector<granary_group> groups;
  std::vector<uint32_t> source_vertices;  // For each vertex in its new place, where it was.
};

// The order of blended triangles shows in the picture, so theirs is kept.
Triangles order_triangles(const Mesh& mesh, const Model& model) {
  Triangles ordered;
  for (const TriangleGroup& group : mesh.groups) {
    const uint32_t first = ordered.indices.size();
    const uint32_t count = group.triangle_count * 3;
    if (count == 0) continue;
    const auto source = std::span(mesh.indices).subspan(size_t{group.first_triangle} * 3, count);
    if (model.materials[group.material].alpha == AlphaMode::Blend) {
      ordered.indices.append_range(source);
    } else {
      ordered.indices.append_range(order_for_vertex_cache(source));
    }
    ordered.groups.push_back({group.material, first, count});
  }

  // Vertices that no triangle uses stay: they count in a model's bounds.
  ordered.source_vertices = order_for_vertex_fetch(ordered.indices, mesh.positions.size());
  return ordered;
}

// As std::lround, which is a call into the C library. A double holds the sum exactly.
template <class T>
T to_integer(float value) {
  const double within = std::clamp<float>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  return static_cast<T>(within + std::copysign(0.5, within));
}

// Bytes that sum to 255: rounding errors go to the heaviest.
std::array<uint8_t, 8> weight_bytes(const Mesh& mesh, size_t vertex) {
  std::array<uint8_t, 8> bytes{};
  int sum = 0;
  for (int i = 0; i < (mesh.more_influences.empty() ? 4 : 8); ++i) {
    const Influences& four = i < 4 ? mesh.influences[vertex] : mesh.more_influences[vertex];
    bytes[i] = to_integer<uint8_t>(four.weights[i % 4] * 255);
    sum += bytes[i];
  }
  *std::ranges::max_element(bytes) += 255 - sum;
  return bytes;
}

// Gathers one attribute at a time, then interleaves them.
class VertexPacker {
 public:
  VertexPacker(layout::Mesh& record, std::span<const uint32_t> order) : record_(record), order_(order) {
    std::ranges::fill(record.attributes, granary_vertex_attribute{GRANARY_ABSENT, 0, {1, 1, 1}, {}});
  }

  // `value_of(vertex)` gives the bytes of `format` for a vertex of the source.
  template <class ValueOf>
  void add(granary_attribute attribute, granary_vertex_format format, ValueOf value_of) {
    using Value = decltype(value_of(size_t{}));
    assert(sizeof(Value) == layout::vertex_format_size(format));
    record_.attributes[attribute].format = format;
    record_.attributes[attribute].offset = record_.vertex_stride;
    record_.vertex_stride += sizeof(Value);
    columns_[attribute].resize(order_.size() * sizeof(Value));
    uint8_t* next = columns_[attribute].data();
    for (const uint32_t vertex : order_) {
      store(next, value_of(vertex));
      next += sizeof(Value);
    }
  }

  // 16 bits for each component if their steps would be no coarser than `coarsest_step`; else floats.
  template <int N>
  void add_vectors(granary_attribute attribute, const std::vector<glm::vec<N, float>>& values, float coarsest_step) {
    if (values.empty()) return;
    glm::vec<N, float> least = values[0], most = values[0];
    for (size_t i = 1; coarsest_step > 0 && i < values.size(); ++i) {
      least = glm::min(least, values[i]);
      most = glm::max(most, values[i]);
    }
    const glm::vec<N, float> extent = most - least;
    if (!glm::all(glm::lessThan(extent, glm::vec<N, float>(coarsest_step * 65535)))) {
      add(attribute, N == 2 ? GRANARY_FLOAT32X2 : GRANARY_FLOAT32X3, [&](size_t vertex) { return values[vertex]; });
      return;
    }
    add(attribute, N == 2 ? GRANARY_UNORM16X2 : GRANARY_UNORM16X4, [&](size_t vertex) {
      std::array<uint16_t, N == 2 ? 2 : 4> steps{};
      for (int i = 0; i < N; ++i) {
        if (extent[i] > 0) steps[i] = to_integer<uint16_t>((values[vertex][i] - least[i]) / extent[i] * 65535);
      }
      return steps;
    });
    std::copy_n(&extent.x, N, record_.attributes[attribute].scale);
    std::copy_n(&least.x, N, record_.attributes[attribute].bias);
  }

  Bytes interleave() const {
    Bytes vertices(order_.size() * record_.vertex_stride);
    for (size_t attribute = 0; attribute < columns_.size(); ++attribute) {
      // Every format is a whole number of words.
      const size_t size = layout::vertex_format_size(record_.attributes[attribute].format);
      const size_t stride = record_.vertex_stride, count = order_.size();
      for (size_t word = 0; word < size; word += sizeof(uint32_t)) {
        const uint8_t* from = columns_[attribute].data() + word;
        uint8_t* to = vertices.data() + record_.attributes[attribute].offset + word;
        for (size_t i = 0; i < count; ++i) store(to + i * stride, load<uint32_t>(from + i * size));
      }
    }
    return vertices;
  }

 private:
  layout::Mesh& record_;
  std::span<const uint32_t> order_;
  std::array<Bytes, GRANARY_ATTRIBUTE_COUNT> columns_;
};

void add_influences(VertexPacker& packer, const Mesh& mesh, bool second_four) {
  const std::vector<Influences>& influences = second_four ? mesh.more_influences : mesh.influences;
  if (influences.empty()) return;
  const granary_attribute joints = second_four ? GRANARY_JOINTS1 : GRANARY_JOINTS0;
  if (mesh.bindings.size() > 256) {
    packer.add(joints, GRANARY_UINT16X4, [&](size_t vertex) { return influences[vertex].bindings; });
  } else {
    packer.add(joints, GRANARY_UINT8X4, [&](size_t vertex) {
      const auto& [a, b, c, d] = influences[vertex].bindings;
      return glm::u8vec4(a, b, c, d);
    });
  }
  packer.add(second_four ? GRANARY_WEIGHTS1 : GRANARY_WEIGHTS0, GRANARY_UNORM8X4,
             [&](size_t vertex) { return load<uint32_t>(&weight_bytes(mesh, vertex)[second_four ? 4 : 0]); });
}

Bytes pack_vertices(layout::Mesh& record, const Mesh& mesh, std::span<const uint32_t> order, float metres_per_unit,
                    VertexPrecision precision) {
  const bool quantised = precision == VertexPrecision::Quantised;
  VertexPacker packer(record, order);
  packer.add_vectors(GRANARY_POSITION, mesh.positions, quantised ? kCoarsestStepInMetres / metres_per_unit : 0);
  if (quantised) {
    packer.add(GRANARY_NORMAL, GRANARY_SNORM8X4, [&](size_t vertex) {
      const vec3 normal = mesh.normals[vertex] * 127.0f;
      return std::array<int8_t, 4>{to_integer<int8_t>(normal.x), to_integer<int8_t>(normal.y),
                                   to_integer<int8_t>(normal.z)};
    });
  } else {
    packer.add_vectors(GRANARY_NORMAL, mesh.normals, 0);
  }
  packer.add_vectors(GRANARY_UV0, mesh.uv0, quantised ? kCoarsestUvStep : 0);
  packer.add_vectors(GRANARY_UV1, mesh.uv1, quantised ? kCoarsestUvStep : 0);
  if (!mesh.colours.empty()) {
    packer.add(GRANARY_COLOUR, GRANARY_UNORM8X4, [&](size_t vertex) {
      return glm::u8vec4(glm::round(glm::clamp(mesh.colours[vertex], 0.0f, 1.0f) * 255.0f));
    });
  }
  add_influences(packer, mesh, false);
  add_influences(packer, mesh, true);
  return packer.interleave();
}

layout::Array<float> write_offsets(Builder& builder, const std::vector<vec3>& offsets,
                                   std::span<const uint32_t> order) {
  if (offsets.empty()) return {};
  std::vector<float> floats;
  for (const uint32_t vertex : order) {
    floats.insert(floats.end(), {offsets[vertex].x, offsets[vertex].y, offsets[vertex].z});
  }
  return builder.array(floats);
}

}  // namespace

layout::Mesh write_mesh(Builder& builder, const Mesh& mesh, const Model& model, VertexPrecision precision) {
  assert(!mesh.positions.empty());
  const Triangles triangles = order_triangles(mesh, model);
  const std::span<const uint32_t> order = triangles.source_vertices;

  layout::Mesh record{.name = builder.text(mesh.name), .vertex_count = static_cast<uint32_t>(order.size())};
  record.vertices = builder.buffer(pack_vertices(record, mesh, order, metres_per_unit(model), precision));
  // 0xFFFF restarts a strip on some APIs, so it is never an index.
  record.index_size = order.size() <= 0xFFFF ? 2 : 4;
  record.indices =
      record.index_size == 4
          ? builder.buffer(memory_of(triangles.indices))
          : builder.buffer(memory_of(std::vector<uint16_t>(triangles.indices.begin(), triangles.indices.end())));
  record.groups = builder.array(triangles.groups);

  std::vector<int32_t> joint_bones(std::max<size_t>(mesh.bindings.size(), 1), GRANARY_NONE);
  std::ranges::transform(mesh.bindings, joint_bones.begin(),
                         [&](const auto& name) { return find_bone(model.skeleton, name); });
  record.joint_bones = builder.array(joint_bones);
  record.morphs = builder.records(mesh.morph_targets, [&](const MorphTarget& target) {
    return layout::Morph{builder.text(target.name), write_offsets(builder, target.positions, order),
                         write_offsets(builder, target.normals, order)};
  });
  return record;
}

}  // namespace granary::cooked
