// From a player's batches to quads and meshes.

#include <iterator>

#include "effect.hpp"

namespace granary::runtime::effects {
namespace {

// What a random number is for.
enum Purpose : uint8_t { kPlace, kRadius, kBurst, kSpread, kAngle, kSpinSign, kFirstFrame, kFrameSign, kJump };

constexpr double kAimedSpeed = 100;   // Outwards or inwards, before the emitter's speed.
constexpr double kSpreadScale = 500;  // Likewise, for a spread of 1.

struct View {
  Vector right;
  Vector up;
  Vector forward;
  Vector level_right;
};

// A quad's directions.
struct Axes {
  Vector right;
  Vector up;
};

Axes turned(const Axes& axes, Turn turn) {
  return {axes.right * turn.cosine + axes.up * turn.sine, axes.up * turn.cosine - axes.right * turn.sine};
}

uint32_t frame_of(const Source& source, uint32_t age, Dice dice) {
  const layout::EmitterRules& rules = source.rules;
  const uint32_t count = source.emitter.frames.count;
  if (count == 1) return 0;
  const uint32_t passed = frames_after(age, rules.frame_delay);
  const bool is_reversed = rules.frame_order == layout::FrameOrder::EitherWay && dice.of(kFrameSign).below(2) == 0;
  uint32_t first = is_reversed ? count - 1 : 0;
  if (rules.random_first_frame != 0) first = dice.of(kFirstFrame).below(count);

  if (rules.frame_order == layout::FrameOrder::Held || passed == 0) return first;
  if (rules.frame_order == layout::FrameOrder::Random) return dice.of(kJump).of(passed).below(count);
  if (rules.frame_order == layout::FrameOrder::Backwards || is_reversed) {
    return (first + count - passed % count) % count;
  }
  return (first + passed) % count;
}

// All that the particles of one batch share at the player's step.
class BatchPainter {
 public:
  BatchPainter(const Source& source, const Batch& batch, const Space& present, const View& view)
      : rules_(source.rules), flight_(*batch.flight), view_(view) {
    if (rules_.is_attached != 0) {
      at_drawing_ = present;
    } else {
      at_birth_ = space_of(flight_.birthplace);
    }
    axis_ = unit_or(at_birth_.z, kUp);
    const Vector heading = at_drawing_.direction(at_birth_.x);
    heading_ = unit_or({heading.x, heading.y, 0}, kEast);

    const double time = source.cycle_time(batch.birth);
    growth_ = source.value(layout::kGrowth, time);
    speed_ = source.value(layout::kSpeed, time);
    direction_ = {source.value(layout::kDirectionX, time), source.value(layout::kDirectionY, time),
                  source.value(layout::kDirectionZ, time)};
    const Vector centre = at_birth_.point(place_on_path(source.file, source.block, time));
    centre_now_ = centre + weighed(kUp, flight_.now.up);
    centre_before_ = centre + weighed(kUp, flight_.before.up);

    const double fraction = flight_.age * kStep / source.life(time);
    half_width_ = source.value(layout::kHalfWidth, time) * source.value(layout::kWidthScale, fraction);
    half_height_ = source.value(layout::kHalfHeight, time) * source.value(layout::kHeightScale, fraction);
    for (int i = 0; i < 4; ++i) {
      colour_[i] = saturate(source.value(static_cast<layout::EmitterCurve>(layout::kRed + i), fraction));
    }
  }

  // Writes one particle's quads, and returns their number.
  uint32_t paint(Dice dice, granary_effect_quad* quads) const {
    const Vector local_offset = first_offset(dice);
    const Vector offset = at_birth_.direction(local_offset);
    const Vector velocity = (at_birth_.direction(aim(local_offset, dice) + direction_) + spread(dice)) * speed_;
    const Vector place = centre_now_ + weighed(offset, flight_.now.offset) + weighed(velocity, flight_.now.velocity);
    const Vector centre = at_drawing_.point(place);

    if (rules_.facing == layout::Facing::Stretched) {
      const Weights& before = flight_.before;
      const Vector last_place = centre_before_ + weighed(offset, before.offset) + weighed(velocity, before.velocity);
      return write(centre, stretched(at_drawing_.direction(place - last_place)), *quads);
    }
    const Turn spin = spin_of(dice);
    if (rules_.facing == layout::Facing::Camera) return write(centre, turned({view_.right, view_.up}, spin), *quads);
    if (rules_.facing == layout::Facing::Level) {
      return write(centre, turned({heading_, cross(kUp, heading_)}, spin), *quads);
    }
    return write_upright(centre, spin, quads);
  }

 private:
  Vector weighed(Vector vector, const Weight& weight) const {
    const Vector along = axis_ * dot(axis_, vector);
    return along * weight.along + (vector - along) * weight.across.cosine + cross(axis_, vector) * weight.across.sine;
  }

  Vector first_offset(Dice dice) const {
    if (rules_.shape == layout::EmitterShape::Point) return {};
    Vector point = dice.of(kPlace).in_cube();
    if (rules_.shape == layout::EmitterShape::Box) {
      const Vector half = vector_of(rules_.box) * 0.5;
      return {point.x * half.x + growth_, point.y * half.y + growth_, point.z * half.z + growth_};
    }
    if (rules_.shape == layout::EmitterShape::Disc) point.z = 0;
    const double radius = rules_.from_edge != 0 ? rules_.radius : rules_.radius * dice.of(kRadius).fraction();
    return point * ((radius + growth_) / length(point));
  }

  Vector aim(Vector offset, Dice dice) const {
    if (rules_.aim == layout::Aim::Free) return {};
    if (rules_.aim == layout::Aim::Inwards) return unit_or(offset, {}) * -kAimedSpeed;
    if (rules_.shape == layout::EmitterShape::Point) return dice.of(kBurst).in_cube() * kAimedSpeed;
    return unit_or(offset, {}) * kAimedSpeed;
  }

  Vector spread(Dice dice) const {
    const Vector reach{std::max(rules_.spread[0], 0.0f), std::max(rules_.spread[1], 0.0f),
                       std::max(rules_.spread[2], 0.0f)};
    const Vector point = dice.of(kSpread).in_cube() * kSpreadScale;
    return {point.x * reach.x, point.y * reach.y, point.z * reach.z};
  }

  Turn spin_of(Dice dice) const {
    const double first = rules_.first_spin[0];
    const double angle = first + (rules_.first_spin[1] - first) * dice.of(kAngle).fraction();
    const double steady = double{rules_.spin_speed} * flight_.age * kStep;
    switch (rules_.spin) {
      case layout::Spin::None: break;
      case layout::Spin::ByCurve: return turn_by(angle + flight_.spun);
      case layout::Spin::Forwards: return turn_by(angle + steady);
      case layout::Spin::Backwards: return turn_by(angle - steady);
      case layout::Spin::EitherWay: return turn_by(angle + steady * (2.0 * dice.of(kSpinSign).below(2) - 1));
    }
    return turn_by(angle);
  }

  Axes stretched(Vector last_step) const {
    const Vector along = unit_or(last_step, kUp);
    return {along * (1 + logarithm(1 + length(last_step))), unit_or(cross(along, view_.forward), view_.up)};
  }

  // Crossed quads stand at even angles about Z.
  uint32_t write_upright(Vector centre, Turn spin, granary_effect_quad* quads) const {
    const uint32_t count = quads_for(rules_.facing);
    const Axes level{view_.level_right, cross(kUp, view_.level_right)};
    uint32_t written = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const double degrees = (i - (count - 1) / 2.0) * 180 / count;
      written += write(centre, turned({turned(level, turn_by(degrees)).right, kUp}, spin), quads[written]);
    }
    return written;
  }

  uint32_t write(Vector centre, const Axes& axes, granary_effect_quad& quad) const {
    const Vector right = axes.right * half_width_;
    const Vector up = axes.up * half_height_;
    if (!is_sane(centre) || !is_sane(right) || !is_sane(up)) return 0;
    store(centre, quad.centre);
    store(right, quad.right);
    store(up, quad.up);
    std::memcpy(quad.colour, colour_, sizeof colour_);
    return 1;
  }

  const layout::EmitterRules& rules_;
  const Flight& flight_;
  const View& view_;
  Space at_birth_;  // The effect's matrix applies at one of these two, and the other is the identity.
  Space at_drawing_;
  Vector axis_;
  Vector heading_;
  Vector direction_;
  Vector centre_now_;  // Of birth, with the fall since then.
  Vector centre_before_;
  double growth_ = 0;
  double speed_ = 0;
  double half_width_ = 0;
  double half_height_ = 0;
  float colour_[4] = {};
};

class DrawLister {
 public:
  DrawLister(const granary_effect_player& player, const granary_effect_camera& camera, granary_effect_quad* quads,
             granary_effect_draw* draws)
      : player_(player),
        file_(player.file),
        effect_(layout::root<layout::Effect>(file_)),
        present_(space_of(player.matrix)),
        quads_(quads),
        draws_(draws) {
    view_.right = vector_of(camera.right);
    view_.up = vector_of(camera.up);
    view_.forward = vector_of(camera.forward);
    view_.level_right = unit_or(cross(view_.forward, kUp), view_.right);
  }

  uint32_t run() {
    for (uint32_t i = 0; i < effect_.blocks.count; ++i) {
      const layout::EffectBlock& block = effect_.blocks.at(file_, i);
      if (block.emitter.count > 0) add_particles(i, Source(file_, block));
      for (uint32_t mesh = 0; mesh < block.meshes.count; ++mesh) add_mesh(i, block, block.meshes.at(file_, mesh));
    }
    return draw_count_;
  }

 private:
  // Null if the texture is missing.
  granary_effect_draw* add_draw(uint32_t block, uint32_t texture, granary_effect_blend blend) {
    if (effect_.textures.at(file_, texture).package.count <= 1) return nullptr;
    granary_effect_draw* draw = draws_ + draw_count_;
    ++draw_count_;
    *draw = {};
    draw->block = block;
    draw->texture = texture;
    draw->blend = blend;
    return draw;
  }

  // One draw for each frame that is in use, with its particles in order of birth.
  void add_particles(uint32_t block, const Source& source) {
    const Swarm& swarm = player_.swarms[block];
    const uint32_t frame_count = source.emitter.frames.count;
    if (swarm.alive == 0 || frame_count == 0) return;
    const Batch* const end = swarm.batches + swarm.batch_count;
    const Dice block_dice = Dice(player_.seed).of(0).of(block);

    uint32_t counts[layout::kMaxTextureFrames];
    std::fill_n(counts, frame_count, 0);
    for (const Batch* batch = swarm.batches; batch != end; ++batch) {
      const Dice dice = block_dice.of(batch->birth);
      for (uint32_t i = 0; i < batch->count; ++i) ++counts[frame_of(source, batch->flight->age, dice.of(i))];
    }
    uint32_t firsts[layout::kMaxTextureFrames];
    for (uint32_t frame = 0; frame < frame_count; ++frame) {
      firsts[frame] = quad_count_;
      quad_count_ += counts[frame] * quads_for(source.rules.facing);
      counts[frame] = 0;
    }

    for (const Batch* batch = swarm.batches; batch != end; ++batch) {
      const BatchPainter painter(source, *batch, present_, view_);
      const Dice batch_dice = block_dice.of(batch->birth);
      for (uint32_t i = 0; i < batch->count; ++i) {
        const Dice dice = batch_dice.of(i);
        const uint32_t frame = frame_of(source, batch->flight->age, dice);
        counts[frame] += painter.paint(dice, quads_ + firsts[frame] + counts[frame]);
      }
    }
    for (uint32_t frame = 0; frame < frame_count; ++frame) {
      if (counts[frame] == 0) continue;
      if (granary_effect_draw* draw = add_draw(block, source.emitter.frames.at(file_, frame), source.rules.blend)) {
        draw->first_quad = firsts[frame];
        draw->quad_count = counts[frame];
      }
    }
  }

  // A mesh's -Y faces the camera, or leads along the path.
  Space space_of_mesh(const layout::EffectBlock& block, layout::MeshFacing facing, double time) const {
    const Vector place = place_on_path(file_, block, time);
    const Vector origin = present_.point(place);
    if (facing == layout::MeshFacing::Camera) return {view_.right, view_.forward, view_.up, origin};
    if (facing == layout::MeshFacing::Upright) return {view_.level_right, cross(kUp, view_.level_right), kUp, origin};

    Vector back = kNorth;
    if (facing == layout::MeshFacing::AlongPath) {
      back = unit_or(place_on_path(file_, block, time - kStep) - place, back);
    }
    const Vector side = unit_or(cross(back, kUp), kEast);
    return {present_.direction(side), present_.direction(back), present_.direction(cross(side, back)), origin};
  }

  void add_mesh(uint32_t number, const layout::EffectBlock& block, const layout::EffectMesh& mesh) {
    const layout::MeshRules& rules = mesh.rules;
    const layout::EffectShape& shape = effect_.shapes.at(file_, mesh.shape);
    const uint32_t start = steps_in(block.start);
    if (player_.step < start || player_.step > player_.stop || shape.textures.count == 0) return;
    const uint32_t steps = player_.step - start;
    const uint32_t passed = frames_after(steps, rules.frame_delay);
    if (block.cycles != 0 && passed / shape.frames.count >= block.cycles) return;

    const layout::ShapeFrame& frame = shape.frames.at(file_, passed % shape.frames.count);
    const layout::Triangles& triangles = shape.triangles.at(file_, frame.triangles);
    const Space space = space_of_mesh(block, rules.facing, steps * kStep);
    const Vector columns[] = {space.x, space.y, space.z, space.origin};
    if (triangles.indices.count == 0 || !std::all_of(std::begin(columns), std::end(columns), is_sane)) return;

    const uint64_t picture = uint64_t{rules.first_texture} + frames_after(steps, rules.texture_delay);
    const uint64_t pictures = shape.textures.count;
    const uint64_t shown = rules.texture_loops != 0 ? picture % pictures : std::min(picture, pictures - 1);
    granary_effect_draw* draw = add_draw(number, shape.textures.at(file_, static_cast<uint32_t>(shown)), rules.blend);
    if (draw == nullptr) return;
    draw->vertices = shape.vertices.in(file_) + frame.first_vertex;
    draw->vertex_count = triangles.vertex_count;
    draw->indices = triangles.indices.in(file_);
    draw->index_count = triangles.indices.count;
    for (size_t i = 0; i < 4; ++i) store(columns[i], draw->matrix.m + 4 * i);
    draw->matrix.m[15] = 1;
    for (size_t i = 0; i < 3; ++i) draw->colour[i] = saturate(rules.colour[i]);
    const double alpha = mesh.alpha.count == 0 ? 1 : value_at(file_, mesh.alpha, steps * kStep);
    draw->colour[3] = saturate(frame.visibility * alpha);
  }

  const granary_effect_player& player_;
  const uint8_t* file_;
  const layout::Effect& effect_;
  Space present_;
  View view_;
  granary_effect_quad* quads_;
  granary_effect_draw* draws_;
  uint32_t quad_count_ = 0;
  uint32_t draw_count_ = 0;
};

}  // namespace
}  // namespace granary::runtime::effects

uint32_t granary_effect_draws(const granary_effect_player* player, const granary_effect_camera* camera,
                              granary_effect_quad* quads, granary_effect_draw* draws) {
  return granary::runtime::effects::DrawLister(*player, *camera, quads, draws).run();
}
