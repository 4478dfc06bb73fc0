#include "formats/metin2/effect_mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/byte_reader.hpp"
#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

using namespace std::string_view_literals;

struct Counts {
  uint32_t positions = 0;
  uint32_t indices = 0;
  uint32_t uvs = 0;
};

// A frame as it lies in the file. A corner has one index for its position, and another for its UV.
struct StoredFrame {
  ByteView positions;
  ByteView position_indices;
  ByteView uvs;
  ByteView uv_indices;

  bool has_triangles_of(const StoredFrame& other) const {
    return positions.size() == other.positions.size() && uvs.size() == other.uvs.size() &&
           as_text(position_indices) == as_text(other.position_indices) &&
           as_text(uv_indices) == as_text(other.uv_indices);
  }
};

using Corner = std::pair<uint32_t, uint32_t>;

template <class T>
T element_of(ByteView array, size_t index) {
  return load<T>(&array[index * sizeof(T)]);
}

float finite_or_zero(float value) { return std::isfinite(value) ? value : 0; }

// Gives each pair of a position and a UV a vertex of its own, frame by frame.
class MeshJoiner {
 public:
  explicit MeshJoiner(EffectMesh& mesh) : mesh_(mesh) {}

  void add(const StoredFrame& frame, float visibility) {
    if (mesh_.frames.empty() || !frame.has_triangles_of(last_)) add_triangles(frame);
    last_ = frame;
    mesh_.frames.push_back({.visibility = finite_or_zero(visibility),
                            .first_vertex = static_cast<uint32_t>(mesh_.vertices.size()),
                            .triangles = static_cast<uint32_t>(mesh_.triangles.size() - 1)});
    for (const auto& [position_index, uv_index] : corners_) {
      const auto position = element_of<vec3>(frame.positions, position_index);
      const auto uv = element_of<vec2>(frame.uvs, uv_index);
      // In the file, v rises towards the picture's top.
      mesh_.vertices.push_back(
          {.position = {finite_or_zero(position.x), finite_or_zero(position.y), finite_or_zero(position.z)},
           .uv = {finite_or_zero(uv.x), -finite_or_zero(uv.y)}});
    }
  }

  bool lost_triangles() const { return lost_triangles_; }

 private:
  void add_triangles(const StoredFrame& frame) {
    const auto is_in_range = [&](Corner corner) {
      return corner.first < frame.positions.size() / sizeof(vec3) && corner.second < frame.uvs.size() / sizeof(vec2);
    };
    const auto corner_at = [&](size_t i) {
      return Corner(element_of<uint32_t>(frame.position_indices, i), element_of<uint32_t>(frame.uv_indices, i));
    };
    corners_.clear();
    std::map<Corner, uint32_t> numbers;
    std::vector<uint32_t> indices;
    for (size_t i = 0; i + 3 <= frame.position_indices.size() / sizeof(uint32_t); i += 3) {
      const std::array triangle{corner_at(i), corner_at(i + 1), corner_at(i + 2)};
      if (!std::ranges::all_of(triangle, is_in_range)) {
        lost_triangles_ = true;
        continue;
      }
      for (const Corner& corner : triangle) {
        const auto [entry, is_first] = numbers.try_emplace(corner, static_cast<uint32_t>(corners_.size()));
        if (is_first) corners_.push_back(corner);
        indices.push_back(entry->second);
      }
    }
    mesh_.triangles.push_back({.vertex_count = static_cast<uint32_t>(corners_.size()), .indices = std::move(indices)});
  }

  EffectMesh& mesh_;
  StoredFrame last_;
  std::vector<Corner> corners_;
  bool lost_triangles_ = false;
};

EffectMesh read_mesh(ByteReader& reader, uint32_t frame_count, bool counts_in_frames, Diagnostics& warnings) {
  EffectMesh mesh;
  mesh.name = to_utf8(reader.padded_text(32));
  mesh.texture.path = to_utf8(trim(reader.padded_text(128)));
  Counts counts;
  if (!counts_in_frames) counts = reader.read<Counts>();

  MeshJoiner joiner(mesh);
  for (uint32_t i = 0; i < frame_count; ++i) {
    if (counts_in_frames) reader.skip(1);  // A flag, which is 1 in every known file.
    const auto visibility = reader.read<float>();
    if (counts_in_frames) counts = reader.read<Counts>();
    const StoredFrame frame{.positions = reader.bytes(uint64_t{counts.positions} * sizeof(vec3)),
                            .position_indices = reader.bytes(uint64_t{counts.indices} * sizeof(uint32_t)),
                            .uvs = reader.bytes(uint64_t{counts.uvs} * sizeof(vec2)),
                            .uv_indices = reader.bytes(uint64_t{counts.indices} * sizeof(uint32_t))};
    if (!reader.ok()) return {};
    joiner.add(frame, visibility);
  }
  if (joiner.lost_triangles()) {
    warnings.push_back(
        warning(kBadEffectMesh, "the mesh '{}' has triangles with indices out of range; they are left out", mesh.name));
  }
  return mesh;
}

}  // namespace

Result<std::vector<EffectMesh>> read_effect_meshes(ByteView bytes, Diagnostics& warnings) {
  if (bytes.size() > kMaxEffectMeshSize) {
    return fail(kEffectCapped, "it has {} bytes; the limit is {}", bytes.size(), kMaxEffectMeshSize);
  }
  ByteReader reader(bytes);
  const std::string_view magic = reader.text(11);
  const bool counts_in_frames = magic == "MDEData002\0"sv;
  if (!counts_in_frames && magic != "EffectData\0"sv) return fail(kBadEffectMesh, "it does not start like an .mde");
  const auto [mesh_count, frame_count] = reader.read<std::array<uint32_t, 2>>();

  std::vector<EffectMesh> meshes;
  while (meshes.size() < mesh_count && reader.ok()) {
    if (meshes.size() == layout::kMaxEffectMeshes) {
      return fail(kEffectCapped, "it has {} meshes; the limit is {}", mesh_count, layout::kMaxEffectMeshes);
    }
    meshes.push_back(read_mesh(reader, frame_count, counts_in_frames, warnings));
  }
  if (!reader.ok()) {
    return fail(kBadEffectMesh, "its {} of {} need more than its {} bytes, from byte {}",
                count_of(mesh_count, "mesh", "meshes"), count_of(frame_count, "frame"), bytes.size(), reader.offset());
  }
  return meshes;
}

}  // namespace granary::metin2
