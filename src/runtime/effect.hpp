#pragma once

// What the files that play effects share: time, curves, and a player's state.
//
// A player keeps nothing for a single particle. Those that are born in one step share their life, and so every force
// that acts on them; and a step is linear in a particle's first place and velocity. So a batch keeps the weights of
// that sum, and drawing works each particle out from those and its own random numbers.

#include "checker.hpp"
#include "effect_layout.hpp"
#include "effect_math.hpp"

namespace granary::runtime {

bool check_effect(Checker& check);

namespace effects {

inline constexpr double kStep = 1.0 / GRANARY_EFFECT_STEPS_PER_SECOND;
// Later steps count as this one, so that three can be added without overflow. It is 207 days.
inline constexpr uint32_t kLastStep = 0x3FFFFFFF;

// The whole part of a count that was worked out from floats, where 0.7 is a little less than 0.7. From 0 to kLastStep.
inline uint32_t whole(double count) {
  return count > 0 ? static_cast<uint32_t>(std::min<double>(count * (1 + 1e-7), kLastStep)) : 0;
}

inline uint32_t steps_in(double seconds) { return whole(seconds * GRANARY_EFFECT_STEPS_PER_SECOND); }

// The first key that is not before `time`, or the end.
template <class Key>
const Key* key_from(const Key* keys, uint32_t count, double time) {
  const auto is_before = [](const Key& key, float rounded) { return key.time < rounded; };
  return std::lower_bound(keys, keys + count, static_cast<float>(time), is_before);
}

// How far `time` is from the key before `next` to that key.
template <class Key>
double share_before(const Key* next, double time) {
  const double from = next[-1].time;
  return std::clamp((time - from) / (next->time - from), 0.0, 1.0);
}

inline double value_at(const uint8_t* file, layout::Curve curve, double time) {
  if (curve.count == 0) return 0;
  const layout::Key* keys = curve.in(file);
  if (curve.count == 1) return keys->value;
  const layout::Key* next = key_from(keys, curve.count, time);
  if (next == keys) return next->value;
  if (next == keys + curve.count) return next[-1].value;
  return next[-1].value + (double{next->value} - next[-1].value) * share_before(next, time);
}

Vector place_on_path(const uint8_t* file, const layout::EffectBlock& block, double time);

// An emitter with its block. Its functions take the effect's steps.
class Source {
 public:
  Source(const uint8_t* file, const layout::EffectBlock& block);

  double value(layout::EmitterCurve curve, double time) const { return value_at(file, emitter.curves[curve], time); }
  // Seconds into the cycle: above 0, and at most its length until the last cycle has ended. `step` is after `start`.
  double cycle_time(uint32_t step) const;
  // In seconds, of a particle that is born at that time into the cycle.
  double life(double time) const { return std::min(value(layout::kLife, time), (rules.max_life + 0.5) * kStep); }

  const uint8_t* file;
  const layout::EffectBlock& block;
  const layout::Emitter& emitter;
  const layout::EmitterRules& rules;
  uint32_t start;          // It emits after this step,
  uint32_t last_emission;  // and up to this one, which may be GRANARY_EFFECT_NEVER.
};

// How many quads show one particle.
constexpr uint32_t quads_for(layout::Facing facing) {
  if (facing == layout::Facing::ThreeUpright) return 3;
  return facing == layout::Facing::TwoUpright ? 2 : 1;
}

// How many frames of a mesh have gone by after that many steps.
inline uint32_t frames_after(uint32_t steps, float delay) { return delay > 0 ? whole(steps * kStep / delay) : 0; }

// What a vector adds to a particle's place: one weight across the effect's Z axis, and one along it.
struct Weight {
  Turn across;
  double along = 0;
};

// A particle's offset from its centre of birth is the sum of three vectors, each with its weight.
struct Weights {
  Weight offset;    // Its first offset.
  Weight velocity;  // Its first velocity.
  Weight up;        // The unit vector that gravity pulls against.
};

struct Flight {
  uint32_t age = 0;  // In steps.
  Weights now;
  Weights before;   // A step earlier.
  double kept = 1;  // The velocity is the first one times this,
  double rise = 0;  // plus this much upwards.
  double spun = 0;  // The sum of the spin's curve so far, in degrees.
  granary_matrix birthplace{};
};

// The particles that were born in one step.
struct Batch {
  uint32_t birth = 0;
  uint32_t death = 0;  // The first step without them.
  uint32_t count = 0;
  bool is_launched = false;  // Whether `flight` is theirs yet.
  Flight* flight = nullptr;  // Goes with the batch as it is sorted, and serves another after its death.
};

struct Swarm {
  Batch* batches = nullptr;  // Between seeks, the first `batch_count` are in order of birth.
  uint32_t batch_count = 0;
  uint32_t alive = 0;
  double owed = 0;  // The part of a particle that is still to be emitted.
};

}  // namespace effects
}  // namespace granary::runtime

struct granary_effect_player {
  const uint8_t* file;
  uint64_t seed;
  uint32_t step;
  uint32_t stop;
  bool is_stale;  // Whether particles were emitted that `stop` rules out.
  granary_matrix matrix;
  granary::runtime::effects::Swarm* swarms;  // One for each block.
};
