#pragma once

// Turns a scene's instances into draws, in order, and the matrices that they index.

#include "render/renderer.hpp"

namespace granary::render {

// In the order of drawing: what costs more for each pixel comes later, when more of it is hidden.
enum class Shading : uint8_t { Stages, Tree, Cards };

// What a draw asks of its program.
struct Variant {
  Shading shading = Shading::Stages;
  MaterialKind material;
  uint8_t influence_count = 0;
  gpu::Cull cull = gpu::Cull::None;

  auto operator<=>(const Variant&) const = default;
};

struct Draw {
  const GpuMesh* mesh = nullptr;
  const GpuGroup* group = nullptr;
  Variant variant;
  // A rigid mesh has one matrix for each instance. A skinned one has one instance, and a matrix for each binding.
  uint32_t first_matrix = 0;
  uint32_t instance_count = 1;
  float depth = 0;  // Of a blended group's centre, or of the nearest of some trees.
};

struct DrawList {
  std::vector<mat4> matrices;  // From the bind pose to display space.
  std::vector<Draw> opaque;    // By variant, and trees from front to back.
  std::vector<Draw> blended;   // Back to front.
};

DrawList list_draws(const Scene& scene, const Frustum& frustum);

void record_draws(DrawContext& context, std::span<const Draw> draws);

}  // namespace granary::render
