#pragma once

// A frame's effects, as triangles in display space. They are drawn in the order in which they were added.

#include <granary_runtime_effect.h>

#include "render/renderer.hpp"

namespace granary::render {

// Mirrors the inputs of shaders/effect.wgsl.
struct EffectVertex {
  vec3 position{0};
  vec2 uv{0};
  vec4 colour{1};
};

struct EffectBatch {
  std::shared_ptr<const GpuTexture> texture;  // Null for white.
  granary_effect_blend blend{};
  bool fogged = false;
  uint32_t first_index = 0;  // It runs up to the next batch's.
};

struct EffectLayer {
  std::vector<EffectVertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<EffectBatch> batches;
};

// The context's encoding is Raw, since effects blend gamma-encoded values in every look.
void draw_effects(DrawContext& context, const EffectLayer& layer, GpuTextures& textures);

}  // namespace granary::render
