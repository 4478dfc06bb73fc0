#pragma once

// Assets on the device.

#include <map>

#include "asset/motion.hpp"
#include "gpu/device.hpp"

namespace granary::render {

struct GpuTexture {
  std::shared_ptr<const Texture> source;
  gpu::Texture texture;  // With every mip level.
};

// Uploads each texture once, for as long as anyone holds the result.
class GpuTextures {
 public:
  explicit GpuTextures(gpu::Device& device);

  // Null gives white. What the adapter cannot sample is decoded, and what is too large for it is reduced.
  std::shared_ptr<const GpuTexture> upload(const std::shared_ptr<const Texture>& source);

 private:
  gpu::Device& device_;
  std::shared_ptr<const GpuTexture> white_;
  std::map<const Texture*, std::weak_ptr<const GpuTexture>> uploaded_;
};

// What of a material takes a program of its own. The rest of it is data.
struct MaterialKind {
  AlphaMode alpha = AlphaMode::Opaque;
  uint8_t stage_count = 1;

  auto operator<=>(const MaterialKind&) const = default;
};

struct GpuGroup {
  TriangleGroup range;
  uint32_t number = 0;  // Among all of the model's groups, empty ones included.
  vec3 centre{0};       // In the bind pose.
  MaterialKind kind;
  bool two_sided = false;
  std::array<gpu::Bindings, 2> bindings;  // For each gpu::Encoding.
};

struct GpuMesh {
  const Mesh* source = nullptr;
  uint8_t influence_count = 0;  // 0, 4 or 8.
  std::vector<gpu::Buffer> streams;
  gpu::Buffer triangles;
  gpu::Buffer edges;  // Six indices for each triangle. Made when first drawn.
  std::vector<GpuGroup> groups;
  std::vector<mat4> rest_skin;
};

// The vertex streams of a mesh with that many influences.
std::vector<gpu::VertexStream> vertex_streams(uint32_t influence_count);

// The slots of GpuGroup::bindings. A tree's have a sampler after these.
std::vector<gpu::Slot> material_slots();

// A model ready to draw, any number of times.
class GpuModel {
 public:
  GpuModel(gpu::Device& device, GpuTextures& textures, std::shared_ptr<const Model> model);

  const Model& source() const { return *source_; }
  // In file space.
  const Bounds& rest_bounds() const { return rest_bounds_; }
  // Only those with triangles.
  const std::vector<GpuMesh>& meshes() const { return meshes_; }

  void prepare_edges(gpu::Device& device);

 private:
  std::shared_ptr<const Model> source_;
  std::vector<std::shared_ptr<const GpuTexture>> textures_;
  std::vector<GpuMesh> meshes_;
  Bounds rest_bounds_;
};

// The gamma-encoded colour of a group, by its number, in Mode::Groups.
vec3 group_colour(uint32_t number);

}  // namespace granary::render
