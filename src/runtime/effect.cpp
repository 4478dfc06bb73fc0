// Checking a cooked effect, and the views of it.

#include "effect.hpp"

#include <iterator>

namespace granary::runtime {
namespace effects {
namespace {

template <class Key>
bool are_in_order(const uint8_t* file, layout::Array<Key> keys) {
  const auto is_earlier = [](const Key& a, const Key& b) { return a.time < b.time; };
  return std::is_sorted(keys.in(file), keys.in(file) + keys.count, is_earlier);
}

bool is_blend(granary_effect_blend blend) {
  return std::max(blend.source, blend.target) <= GRANARY_FACTOR_ONE_MINUS_TARGET_COLOUR &&
         blend.operation <= GRANARY_OP_SUBTRACT;
}

class EffectChecker {
 public:
  EffectChecker(Checker& check, const layout::Effect& effect) : check_(check), effect_(effect) {}

  bool run() {
    const auto is_texture = [&](const layout::EffectTexture& texture) {
      return check_.package(texture.package) && check_.text(texture.source_path);
    };
    return effect_.blocks.count <= layout::kMaxEffectBlocks && check_.each(effect_.textures, is_texture) &&
           check_.each(effect_.shapes, [&](const layout::EffectShape& shape) { return is_shape(shape); }) &&
           check_.each(effect_.blocks, [&](const layout::EffectBlock& block) { return is_block(block); }) &&
           particles_ <= GRANARY_EFFECT_MAX_PARTICLES && work_ <= layout::kMaxSeekWork &&
           meshes_ <= layout::kMaxEffectMeshes;
  }

 private:
  bool is_curve(layout::Curve curve) { return check_.floats(curve) && are_in_order(check_.file(), curve); }

  bool are_below(layout::Array<uint32_t> numbers, uint32_t limit) {
    return check_.each(numbers, [&](uint32_t number) { return number < limit; });
  }

  bool are_textures(layout::Array<uint32_t> frames) {
    return frames.count <= layout::kMaxTextureFrames && are_below(frames, effect_.textures.count);
  }

  bool is_shape(const layout::EffectShape& shape) {
    const auto are_triangles = [&](const layout::Triangles& triangles) {
      return triangles.indices.count % 3 == 0 && are_below(triangles.indices, triangles.vertex_count);
    };
    const auto is_frame = [&](const layout::ShapeFrame& frame) {
      return Checker::finite(frame.visibility) && frame.triangles < shape.triangles.count &&
             uint64_t{frame.first_vertex} + shape.triangles.at(check_.file(), frame.triangles).vertex_count <=
                 shape.vertices.count;
    };
    return check_.floats(shape.vertices) && check_.each(shape.triangles, are_triangles) && shape.frames.count > 0 &&
           check_.each(shape.frames, is_frame) && are_textures(shape.textures);
  }

  bool is_emitter(const layout::Emitter& emitter) {
    const layout::EmitterRules& rules = emitter.rules;
    if (rules.max_life > layout::kMaxLifeSteps) return false;
    particles_ += rules.max_alive;
    work_ += layout::seek_work(rules);
    const bool are_finite = Checker::finite(rules.cycle) && Checker::finite(rules.radius) &&
                            Checker::finite(rules.box) && Checker::finite(rules.spread) &&
                            Checker::finite(rules.first_spin) && Checker::finite(rules.spin_speed) &&
                            Checker::finite(rules.frame_delay);
    const bool are_known = rules.shape <= layout::EmitterShape::Sphere && rules.aim <= layout::Aim::Inwards &&
                           rules.facing <= layout::Facing::Stretched && rules.spin <= layout::Spin::EitherWay &&
                           rules.frame_order <= layout::FrameOrder::EitherWay && is_blend(rules.blend);
    return are_finite && are_known && are_textures(emitter.frames) &&
           std::all_of(std::begin(emitter.curves), std::end(emitter.curves),
                       [&](layout::Curve curve) { return is_curve(curve); });
  }

  bool is_mesh(const layout::EffectMesh& mesh) {
    const layout::MeshRules& rules = mesh.rules;
    ++meshes_;
    return Checker::finite(rules.frame_delay) && Checker::finite(rules.colour) &&
           Checker::finite(rules.texture_delay) && is_blend(rules.blend) &&
           rules.facing <= layout::MeshFacing::AlongPath && mesh.shape < effect_.shapes.count && is_curve(mesh.alpha);
  }

  bool is_block(const layout::EffectBlock& block) {
    const auto is_path_key = [](const layout::PathKey& key) {
      return Checker::finite(key.time) && Checker::finite(key.position) && Checker::finite(key.control);
    };
    return check_.text(block.name) && Checker::finite(block.start) && check_.each(block.path, is_path_key) &&
           are_in_order(check_.file(), block.path) && block.emitter.count <= (block.meshes.count == 0 ? 1u : 0u) &&
           check_.each(block.emitter, [&](const layout::Emitter& emitter) { return is_emitter(emitter); }) &&
           check_.each(block.meshes, [&](const layout::EffectMesh& mesh) { return is_mesh(mesh); });
  }

  Checker& check_;
  const layout::Effect& effect_;
  uint64_t particles_ = 0;
  uint64_t work_ = 0;
  uint64_t meshes_ = 0;
};

// When a block ends, and the steps of one of its cycles.
struct Timing {
  uint32_t end = 0;
  uint32_t cycle = 0;
};

Timing timing_of(const uint8_t* file, const layout::EffectBlock& block) {
  Timing timing;
  if (block.emitter.count > 0) {
    const Source source(file, block);
    const bool is_endless = source.last_emission == GRANARY_EFFECT_NEVER;
    timing.end = is_endless ? GRANARY_EFFECT_NEVER : source.last_emission + source.rules.max_life + 1;
    timing.cycle = steps_in(source.rules.cycle);
  }
  for (uint32_t i = 0; i < block.meshes.count; ++i) {
    const layout::EffectMesh& mesh = block.meshes.at(file, i);
    const layout::EffectShape& shape = layout::root<layout::Effect>(file).shapes.at(file, mesh.shape);
    const double cycle = double{mesh.rules.frame_delay} * shape.frames.count;
    const bool is_endless = block.cycles == 0 || cycle <= 0;
    const uint32_t end = is_endless ? GRANARY_EFFECT_NEVER : steps_in(block.start) + steps_in(cycle * block.cycles) + 1;
    timing.end = std::max(timing.end, end);
    timing.cycle = std::max(timing.cycle, steps_in(cycle));
    if (mesh.rules.texture_loops != 0) {
      timing.cycle = std::max(timing.cycle, steps_in(double{mesh.rules.texture_delay} * shape.textures.count));
    }
  }
  return timing;
}

}  // namespace

Vector place_on_path(const uint8_t* file, const layout::EffectBlock& block, double time) {
  if (block.path.count == 0) return {};
  const layout::PathKey* keys = block.path.in(file);
  const layout::PathKey* next = key_from(keys, block.path.count, time);
  if (next == keys) return vector_of(next->position);
  const Vector from = vector_of(next[-1].position);
  if (next == keys + block.path.count) return from;

  const Vector to = vector_of(next->position);
  const double share = share_before(next, time);
  if (next[-1].is_curved == 0) return mix(from, to, share);
  const Vector control = from + vector_of(next[-1].control);
  return mix(mix(from, control, share), mix(control, to, share), share);
}

Source::Source(const uint8_t* file, const layout::EffectBlock& block)
    : file(file),
      block(block),
      emitter(block.emitter.at(file, 0)),
      rules(emitter.rules),
      start(steps_in(block.start)),
      last_emission(block.cycles == 0 ? GRANARY_EFFECT_NEVER : start + steps_in(double{rules.cycle} * block.cycles)) {}

double Source::cycle_time(uint32_t step) const {
  const double time = (step - start) * kStep;
  if (rules.cycle <= 0) return block.cycles == 0 ? 0 : time;
  // The step at which a cycle ends belongs to that cycle, even if the float falls a little short of it.
  auto cycles = static_cast<int64_t>(std::min((time - std::min(time * 1e-7, 1e-4)) / rules.cycle, 1e18));
  if (block.cycles != 0) cycles = std::min<int64_t>(cycles, block.cycles - 1);
  return time - static_cast<double>(cycles) * rules.cycle;
}

}  // namespace effects

bool check_effect(Checker& check) {
  const auto* effect = check.root<layout::Effect>();
  return effect != nullptr && effects::EffectChecker(check, *effect).run();
}

}  // namespace granary::runtime

using namespace granary;

granary_effect granary_file_effect(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_EFFECT);
  const uint8_t* bytes = file->bytes;
  const auto& record = layout::root<layout::Effect>(bytes);
  granary_effect effect{};
  effect.block_count = record.blocks.count;
  effect.texture_count = record.textures.count;
  effect.bytes = bytes;
  for (uint32_t i = 0; i < record.blocks.count; ++i) {
    const layout::EffectBlock& block = record.blocks.at(bytes, i);
    const runtime::effects::Timing timing = runtime::effects::timing_of(bytes, block);
    effect.end_step = std::max(effect.end_step, timing.end);
    if (timing.end == GRANARY_EFFECT_NEVER) effect.loop_steps = std::max(effect.loop_steps, timing.cycle);
    effect.max_draws += block.meshes.count;
    if (block.emitter.count == 0) continue;
    const layout::Emitter& emitter = block.emitter.at(bytes, 0);
    effect.max_quads += emitter.rules.max_alive * runtime::effects::quads_for(emitter.rules.facing);
    effect.max_draws += std::min(emitter.frames.count, emitter.rules.max_alive);
  }
  return effect;
}

granary_effect_block granary_effect_get_block(const granary_effect* effect, uint32_t index) {
  const uint8_t* bytes = effect->bytes;
  const layout::EffectBlock& record = layout::root<layout::Effect>(bytes).blocks.at(bytes, index);
  granary_effect_block block{};
  block.name = record.name.in(bytes);
  block.start_step = runtime::effects::steps_in(record.start);
  block.end_step = runtime::effects::timing_of(bytes, record).end;
  block.max_particles = record.emitter.count > 0 ? record.emitter.at(bytes, 0).rules.max_alive : 0;
  block.mesh_count = record.meshes.count;
  return block;
}

granary_effect_texture granary_effect_get_texture(const granary_effect* effect, uint32_t index) {
  const layout::EffectTexture& texture = layout::root<layout::Effect>(effect->bytes).textures.at(effect->bytes, index);
  return {texture.package.in(effect->bytes), texture.source_path.in(effect->bytes)};
}
