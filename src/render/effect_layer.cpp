#include "render/effect_layer.hpp"

#include <cassert>

#include "render/shaders/effect.hpp"

namespace granary::render {
namespace {

using gpu::Factor;

static_assert(std::to_underlying(Factor::OneMinusTarget) == GRANARY_FACTOR_ONE_MINUS_TARGET_COLOUR);

// Where it can, the shader applies the source's factor itself. That frees its alpha to say how much of the target it
// hides, which is what a transparent background needs to know.
gpu::Factors factors_for(granary_effect_blend blend) {
  const auto source = static_cast<Factor>(blend.source);
  const auto target = static_cast<Factor>(blend.target);
  const bool reads_target = std::max(source, target) >= Factor::Target;
  const bool filters = target == Factor::Source || target == Factor::OneMinusSource;
  if (!reads_target && !filters) return {.source = Factor::One, .target = Factor::OneMinusSourceAlpha, .covers = true};
  const bool needs_alpha = source == Factor::SourceAlpha || source == Factor::OneMinusSourceAlpha;
  return {.source = source, .target = target, .covers = !reads_target && !needs_alpha};
}

gpu::ProgramDesc program_for(const EffectBatch& batch, const Style& style) {
  using enum gpu::Attribute;
  const gpu::Factors factors = factors_for(batch.blend);
  const bool premultiplies = factors.covers && factors.target == Factor::OneMinusSourceAlpha;
  return {.sources = {kEffectShader},
          .constants = {{.name = "operation", .value = static_cast<double>(batch.blend.operation)},
                        {.name = "source_factor", .value = static_cast<double>(batch.blend.source)},
                        {.name = "target_factor", .value = static_cast<double>(batch.blend.target)},
                        {.name = "premultiplies", .value = premultiplies ? 1.0 : 0.0},
                        {.name = "covers", .value = factors.covers ? 1.0 : 0.0},
                        {.name = "in_fog", .value = batch.fogged ? 1.0 : 0.0},
                        {.name = "fog_is_linear", .value = batch.fogged && style.look == Look::Studio ? 1.0 : 0.0}},
          .streams = {{.attributes = {Float3, Float2, Float4}}},
          .groups = {{gpu::Slot::Texture}},
          .factors = factors,
          .depth = gpu::Depth::Test};
}

}  // namespace

void draw_effects(DrawContext& context, const EffectLayer& layer, GpuTextures& textures) {
  assert(context.encoding == gpu::Encoding::Raw);
  context.pass.set_vertices(0, context.device.buffer(gpu::BufferKind::Vertex, memory_of(layer.vertices)));
  context.pass.set_indices(context.device.buffer(gpu::BufferKind::Index, memory_of(layer.indices)));
  const std::shared_ptr<const GpuTexture> white = textures.upload(nullptr);
  std::map<const GpuTexture*, gpu::Bindings> bound;
  for (size_t i = 0; i < layer.batches.size(); ++i) {
    const EffectBatch& batch = layer.batches[i];
    const size_t end = i + 1 < layer.batches.size() ? layer.batches[i + 1].first_index : layer.indices.size();
    if (end == batch.first_index) continue;
    const auto [entry, is_first] = bound.try_emplace(batch.texture ? batch.texture.get() : white.get());
    if (is_first) entry->second = context.device.bindings({entry->first->texture.raw});
    context.use(program_for(batch, context.scene.style));
    context.pass.set_bindings(1, entry->second);
    context.pass.draw_indexed(batch.first_index, static_cast<uint32_t>(end - batch.first_index));
  }
}

}  // namespace granary::render
