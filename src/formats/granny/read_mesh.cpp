#include <array>

#include "formats/granny/codes.hpp"
#include "formats/granny/parts.hpp"

namespace granary::granny {
namespace {

constexpr size_t kMaxInfluences = 8;
constexpr size_t kMaxBindings = UINT16_MAX;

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
    mesh_.positions = attribute(vertices, "Position", vec3(0));
    if (!mesh_.positions.empty()) {
      mesh_.normals = read_normals(vertices);
      mesh_.uv0 = attribute(vertices, "TextureCoordinates0", vec2(0));
      mesh_.uv1 = attribute(vertices, "TextureCoordinates1", vec2(0));
      mesh_.colours = attribute(vertices, "DiffuseColor0", vec4(1));
      // Exporters fill a channel that was never painted with black, which would hide the texture.
      if (std::ranges::all_of(mesh_.colours, [](vec3 colour) { return colour == vec3(0); })) mesh_.colours.clear();
      read_influences(vertices);
    }
    read_triangles(source.object("PrimaryTopology"));
    repair_normals();
    source.array("MorphTargets").for_each([&](const Object& target) { read_morph_target(target); });
    return std::move(mesh_);
  }

 private:
  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... arguments) {
    Diagnostic problem = warning(kRepaired, format, std::forward<Args>(arguments)...);
    problem.message = "mesh '" + mesh_.name + "': " + problem.message;
    if (tree_.spend(sizeof problem + 2 * problem.message.size())) warnings_.push_back(std::move(problem));
  }

  // Components that the file lacks, or that are not finite, keep the value in `fill`.
  template <class Vector>
  std::vector<Vector> raw_attribute(const Column& column, Vector fill, size_t& faults) {
    if (column.empty() || !tree_.spend(column.rows * sizeof(Vector))) return {};
    std::vector<Vector> values(column.rows, fill);
    const std::span floats(reinterpret_cast<float*>(values.data()), values.size() * Vector::length());
    column.read(floats.data(), Vector::length());
    if (is_sound(floats)) return values;
    for (size_t i = 0; i < floats.size(); ++i) {
      if (is_sound(floats[i])) continue;
      floats[i] = fill[static_cast<int>(i % Vector::length())];
      ++faults;
    }
    return values;
  }

  template <class Vector>
  std::vector<Vector> attribute(const Array& vertices, std::string_view name, Vector fill) {
    size_t faults = 0;
    std::vector<Vector> values = raw_attribute(vertices.column(name), fill, faults);
    if (faults != 0) warn("{} values of {} are not finite", faults, name);
    return values;
  }

  // Bad normals are common and harmless once repaired, so they bring no warning.
  std::vector<vec3> read_normals(const Array& vertices) {
    size_t faults = 0;
    std::vector<vec3> normals = raw_attribute(vertices.column("Normal"), vec3(0), faults);
    if (!normals.empty()) return normals;
    for (const vec4& frame : raw_attribute(vertices.column("QTangent"), vec4(0), faults)) {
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

    mesh_.influences.resize(count);
    size_t strays = 0;
    for (size_t vertex = 0; vertex < count; ++vertex) {
      strays += set_influences(vertex, std::span(indices).subspan(vertex * width, width), &weights[vertex * width]);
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

  void read_morph_target(const Object& source) {
    const Array vertices = source.object("VertexData").array("Vertices");
    MorphTarget target{source.text("ScalarName"), attribute(vertices, "Position", vec3(0)), read_normals(vertices)};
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
    mesh_.morph_targets.push_back(std::move(target));
  }

  Tree& tree_;
  Diagnostics& warnings_;
  Mesh mesh_;
};

}  // namespace

Mesh read_mesh(Tree& tree, const Object& source, Diagnostics& warnings) {
  return MeshReader(tree, warnings).read(source);
}

}  // namespace granary::granny
