#include <array>

#include "base/text.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/packed_vertices.hpp"
#include "formats/granny/parts.hpp"

namespace granary::granny {
namespace {

constexpr size_t kMaxInfluences = 8;
constexpr size_t kMaxBindings = UINT16_MAX;

// The array as a stream of bytes; empty unless that is all that it is.
ByteView bytes_of(const Array& vertices) {
  if (vertices.size() == 0 || vertices.type()->members.size() != 1) return {};
  const Column column = vertices.column(vertices.type()->members.data());
  return column.stride == 1 ? ByteView(column.first, column.rows) : ByteView();
}

template <class Vector>
std::span<float> floats_of(std::vector<Vector>& values) {
  return {reinterpret_cast<float*>(values.data()), values.size() * Vector::length()};
}

// Components that are not finite take the value in `fill`. Gives their number.
template <class Vector>
size_t repair(std::vector<Vector>& values, Vector fill) {
  const std::span<float> floats = floats_of(values);
  if (is_sound(floats)) return 0;
  size_t faults = 0;
  for (size_t i = 0; i < floats.size(); ++i) {
    if (is_sound(floats[i])) continue;
    floats[i] = fill[static_cast<int>(i % Vector::length())];
    ++faults;
  }
  return faults;
}

bool is_sound_position(const vec3& position) {
  return is_sound(position.x) && is_sound(position.y) && is_sound(position.z);
}

class MeshReader {
 public:
  MeshReader(Tree& tree, Diagnostics& warnings) : tree_(tree), warnings_(warnings) {}

  Mesh read(const Object& source) {
    mesh_.name = source.text("Name");
    source.array("BoneBindings").for_each([&](const Object& bone) { mesh_.bindings.push_back(bone.text("BoneName")); });
    if (mesh_.bindings.size() > kMaxBindings) {
      tree_.report(error(kTooLarge, "mesh '{}' is bound to more than {} bones", mesh_.name, kMaxBindings));
    }

    const Array vertices = source.object("PrimaryVertexData").array("Vertices");
    if (const ByteView stream = bytes_of(vertices); is_packed_vertices(stream)) {
      read_packed_vertices(stream);
    } else {
      read_vertices(vertices);
    }
    read_triangles(source.object("PrimaryTopology"));
    drop_lost_vertices();
    repair_normals();
    source.array("MorphTargets").for_each([&](const Object& target) { read_morph_target(target); });
    return std::move(mesh_);
  }

 private:
  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... arguments) {
    warn(warning(kRepaired, format, std::forward<Args>(arguments)...));
  }

  void warn(Diagnostic problem) {
    if (tree_.spend(sizeof problem + 2 * (problem.message.size() + mesh_.name.size()))) {
      warnings_.push_back(in_mesh(std::move(problem)));
    }
  }

  Diagnostic in_mesh(Diagnostic problem) const {
    problem.message = "mesh '" + mesh_.name + "': " + problem.message;
    return problem;
  }

  void read_vertices(const Array& vertices) {
    mesh_.positions = stored_attribute(vertices.column("Position"), vec3(0));
    if (mesh_.positions.empty()) return;
    mesh_.normals = read_normals(vertices);
    mesh_.uv0 = attribute(vertices, "TextureCoordinates0", vec2(0));
    mesh_.uv1 = attribute(vertices, "TextureCoordinates1", vec2(0));
    mesh_.colours = attribute(vertices, "DiffuseColor0", vec4(1));
    // Exporters fill a channel that was never painted with black, which would hide the texture.
    if (std::ranges::all_of(mesh_.colours, [](vec3 colour) { return colour == vec3(0); })) mesh_.colours.clear();
    read_influences(vertices);
  }

  void read_packed_vertices(ByteView stream) {
    if (!tree_.spend(8 * stream.size())) return;
    Result<std::vector<PackedVertex>> vertices = unpack_vertices(stream);
    if (!vertices) {
      tree_.report(in_mesh(std::move(vertices.error())));
      return;
    }
    std::vector<uint32_t> bones;
    std::vector<float> weights;
    for (const PackedVertex& vertex : *vertices) {
      mesh_.positions.push_back(vertex.position);
      mesh_.normals.push_back(vertex.normal);
      mesh_.uv0.push_back(vertex.uv);
      bones.append_range(vertex.bones);
      weights.append_range(vertex.weights);
    }
    repair_and_warn(mesh_.uv0, "TextureCoordinates0", vec2(0));
    if (!mesh_.bindings.empty()) set_all_influences(bones, weights, 2);
  }

  // Components that the file lacks have the value in `fill`. Floats may not be finite.
  template <class Vector>
  std::vector<Vector> stored_attribute(const Column& column, Vector fill) {
    if (column.empty() || !tree_.spend(column.rows * sizeof(Vector))) return {};
    std::vector<Vector> values(column.rows, fill);
    column.read(floats_of(values).data(), Vector::length());
    return values;
  }

  template <class Vector>
  void repair_and_warn(std::vector<Vector>& values, std::string_view name, Vector fill) {
    if (const size_t faults = repair(values, fill); faults != 0) warn("{} values of {} are not finite", faults, name);
  }

  template <class Vector>
  std::vector<Vector> attribute(const Array& vertices, std::string_view name, Vector fill) {
    std::vector<Vector> values = stored_attribute(vertices.column(name), fill);
    repair_and_warn(values, name, fill);
    return values;
  }

  // Bad normals are common and harmless once repaired, so they bring no warning.
  std::vector<vec3> read_normals(const Array& vertices) {
    std::vector<vec3> normals = stored_attribute(vertices.column("Normal"), vec3(0));
    repair(normals, vec3(0));
    if (!normals.empty()) return normals;
    std::vector<vec4> frames = stored_attribute(vertices.column("QTangent"), vec4(0));
    repair(frames, vec4(0));
    for (const vec4& frame : frames) {
      const vec3 normal = glm::mat3_cast(glm::normalize(quat(frame.w, frame.x, frame.y, frame.z)))[2];
      normals.push_back(frame.w < 0 ? -normal : normal);
    }
    return normals;
  }

  // A normal that is missing or has no length is rebuilt from the faces around its vertex.
  void repair_normals() {
    if (!tree_.spend(2 * mesh_.positions.size() * sizeof(vec3))) return;
    mesh_.normals.resize(mesh_.positions.size(), vec3(0));
    bool any_bad = false;
    for (vec3& normal : mesh_.normals) {
      const float length = glm::length(normal);
      normal = length > 1e-6f ? normal / length : vec3(0);
      any_bad |= length <= 1e-6f;
    }
    if (!any_bad) return;

    std::vector<glm::dvec3> sums(mesh_.positions.size(), glm::dvec3(0));
    for (size_t i = 0; i < mesh_.indices.size(); i += 3) {
      const auto corner = [&](size_t k) { return glm::dvec3(mesh_.positions[mesh_.indices[i + k]]); };
      const glm::dvec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
      for (size_t k = 0; k < 3; ++k) sums[mesh_.indices[i + k]] += face;
    }
    for (size_t i = 0; i < sums.size(); ++i) {
      if (mesh_.normals[i] != vec3(0)) continue;
      mesh_.normals[i] = glm::length(sums[i]) > 0 ? vec3(glm::normalize(sums[i])) : vec3(0, 0, 1);
    }
  }

  void read_influences(const Array& vertices) {
    const Column index_column = vertices.column("BoneIndices");
    const Column weight_column = vertices.column("BoneWeights");
    if (index_column.empty() || mesh_.bindings.empty()) return;
    const size_t count = index_column.rows;
    const size_t width =
        weight_column.empty() ? 1 : std::min({weight_column.width, index_column.width, kMaxInfluences});
    if (!tree_.spend(count * (8 * width + 2 * sizeof(Influences)))) return;
    std::vector<uint32_t> indices(count * width);
    std::vector<float> weights(count * width, 1);
    index_column.read(indices.data(), width);
    weight_column.read(weights.data(), width);
    set_all_influences(indices, weights, width);
  }

  // Both have `width` values for each vertex.
  void set_all_influences(std::span<const uint32_t> indices, std::span<const float> weights, size_t width) {
    const size_t count = indices.size() / width;
    mesh_.influences.resize(count);
    size_t strays = 0;
    for (size_t vertex = 0; vertex < count; ++vertex) {
      strays += set_influences(vertex, indices.subspan(vertex * width, width), &weights[vertex * width]);
    }
    if (strays != 0) warn("{} weights name bones that the mesh is not bound to", strays);
  }

  // Packs the weights that count to the front and makes them sum to 1. Gives the number with a bad index.
  size_t set_influences(size_t vertex, std::span<const uint32_t> indices, const float* weights) {
    std::array<Influences, 2> sets{};
    size_t used = 0;
    size_t strays = 0;
    float sum = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      if (!is_sound(weights[i]) || weights[i] < 1e-9f) continue;
      if (indices[i] >= mesh_.bindings.size()) {
        ++strays;
        continue;
      }
      sets[used / 4].bindings[used % 4] = indices[i];
      sets[used / 4].weights[static_cast<int>(used % 4)] = weights[i];
      sum += weights[i];
      ++used;
    }
    if (used == 0) sets[0].weights[0] = sum = 1;
    mesh_.influences[vertex] = {sets[0].bindings, sets[0].weights / sum};
    if (used > 4) {
      mesh_.more_influences.resize(mesh_.influences.size());
      mesh_.more_influences[vertex] = {sets[1].bindings, sets[1].weights / sum};
    }
    return strays;
  }

  void read_triangles(const Object& topology) {
    std::vector<uint32_t>& indices = mesh_.indices;
    indices = topology.unsigneds("Indices");
    if (indices.empty()) indices = topology.unsigneds("Indices16");
    if (mesh_.positions.empty() && indices.size() >= 3) {
      warn(warning(kVertexLayout, "its vertices have no positions in a form that is read, so it is left out"));
    }
    indices.resize(mesh_.positions.empty() ? 0 : indices.size() / 3 * 3);

    // A bad triangle collapses to a point, so that the groups keep their places.
    size_t strays = 0;
    for (size_t i = 0; i < indices.size(); i += 3) {
      if (std::max({indices[i], indices[i + 1], indices[i + 2]}) < mesh_.positions.size()) continue;
      std::fill_n(&indices[i], 3, 0);
      ++strays;
    }
    if (strays != 0) warn("{} triangles name vertices that do not exist", strays);

    const uint32_t triangles = indices.size() / 3;
    bool clipped = false;
    topology.array("Groups").for_each([&](const Object& source) {
      const auto field = [&](std::string_view name) { return static_cast<uint32_t>(source.integer(name)); };
      TriangleGroup group{field("MaterialIndex"), std::min(field("TriFirst"), triangles), field("TriCount")};
      clipped |= triangles != 0 && group.triangle_count > triangles - group.first_triangle;
      group.triangle_count = std::min(group.triangle_count, triangles - group.first_triangle);
      // Groups may overlap, and whoever draws or converts them pays for each.
      if (tree_.spend(uint64_t{12} * group.triangle_count)) mesh_.groups.push_back(group);
    });
    if (clipped) warn("a group reaches past the last of its {} triangles", triangles);
  }

  // A vertex whose position is not finite is nowhere, so its triangles collapse. It then hides in a sound vertex, where
  // it widens no bounds in any pose.
  void drop_lost_vertices() {
    std::vector<vec3>& positions = mesh_.positions;
    if (is_sound(floats_of(positions))) return;
    const auto is_lost = [&](size_t vertex) { return !is_sound_position(positions[vertex]); };
    size_t dropped = 0;
    for (size_t i = 0; i < mesh_.indices.size(); i += 3) {
      const std::span corners(&mesh_.indices[i], 3);
      if (std::ranges::none_of(corners, is_lost)) continue;
      std::ranges::fill(corners, 0);
      ++dropped;
    }

    const auto sound = std::ranges::find_if(positions, is_sound_position);
    const size_t host = sound == positions.end() ? 0 : sound - positions.begin();
    const vec3 place = sound == positions.end() ? vec3(0) : *sound;
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
      if (!is_lost(vertex)) continue;
      lost_.push_back(vertex);
      positions[vertex] = place;
      if (!mesh_.influences.empty()) mesh_.influences[vertex] = mesh_.influences[host];
      if (!mesh_.more_influences.empty()) mesh_.more_influences[vertex] = mesh_.more_influences[host];
    }
    warn("{} no finite position, so {} left out", count_of(lost_.size(), "vertex has", "vertices have"),
         count_of(dropped, "triangle is", "triangles are"));
  }

  void read_morph_target(const Object& source) {
    const Array vertices = source.object("VertexData").array("Vertices");
    MorphTarget target{.name = source.text("ScalarName"),
                       .positions = stored_attribute(vertices.column("Position"), vec3(0)),
                       .normals = read_normals(vertices)};
    if (!tree_.ok()) return;
    if (target.positions.size() != mesh_.positions.size()) {
      warn("morph target '{}' has {} vertices, not {}", target.name, target.positions.size(), mesh_.positions.size());
      return;
    }
    if (target.normals.size() != target.positions.size()) target.normals.clear();
    if (source.integer("DataIsDeltas") == 0) {
      for (size_t i = 0; i < target.positions.size(); ++i) target.positions[i] -= mesh_.positions[i];
      for (size_t i = 0; i < target.normals.size(); ++i) target.normals[i] -= mesh_.normals[i];
    }
    for (const size_t vertex : lost_) target.positions[vertex] = vec3(0);
    repair_and_warn(target.positions, "Position", vec3(0));
    mesh_.morph_targets.push_back(std::move(target));
  }

  Tree& tree_;
  Diagnostics& warnings_;
  Mesh mesh_;
  std::vector<size_t> lost_;  // The vertices whose position was not finite.
};

}  // namespace

Mesh read_mesh(Tree& tree, const Object& source, Diagnostics& warnings) {
  return MeshReader(tree, warnings).read(source);
}

}  // namespace granary::granny
