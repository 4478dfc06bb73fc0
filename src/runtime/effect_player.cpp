// Bringing a player to a step. Births and deaths involve no random number, so a seek first counts through the steps to
// learn which batches are alive, and then moves only those.

#include <new>

#include "effect.hpp"
#include "transform.hpp"

namespace granary::runtime::effects {
namespace {

constexpr size_t kPlayerAlignment = 8;

uint32_t batches_of(const uint8_t* file, const layout::EffectBlock& block) {
  return block.emitter.count > 0 ? layout::max_batches(block.emitter.at(file, 0).rules) : 0;
}

// Hands out a player's memory, piece by piece.
class Arena {
 public:
  explicit Arena(void* memory) : next_(static_cast<uint8_t*>(memory)) {
    next_ += (kPlayerAlignment - reinterpret_cast<uintptr_t>(memory) % kPlayerAlignment) % kPlayerAlignment;
  }

  template <class T>
  static size_t size_of(size_t count) {
    static_assert(alignof(T) <= kPlayerAlignment);
    return (count * sizeof(T) + kPlayerAlignment - 1) / kPlayerAlignment * kPlayerAlignment;
  }

  template <class T>
  T* take(size_t count) {
    T* first = reinterpret_cast<T*>(next_);
    for (size_t i = 0; i < count; ++i) new (first + i) T{};
    next_ += size_of<T>(count);
    return first;
  }

 private:
  uint8_t* next_;
};

// ---- Counting. Meanwhile the batches are a heap, with the next to die on top.

constexpr auto kDiesLater = [](const Batch& a, const Batch& b) { return a.death > b.death; };

void bury(Swarm& swarm, uint32_t step) {
  while (swarm.batch_count > 0 && swarm.batches->death <= step) {
    swarm.alive -= swarm.batches->count;
    std::pop_heap(swarm.batches, swarm.batches + swarm.batch_count, kDiesLater);
    --swarm.batch_count;
  }
}

void emit(Swarm& swarm, const Source& source, uint32_t step) {
  const double time = source.cycle_time(step);
  swarm.owed += std::clamp<double>(source.value(layout::kRate, time) * kStep, 0, GRANARY_EFFECT_MAX_PARTICLES);
  const auto due = static_cast<uint32_t>(swarm.owed + 1e-9);
  swarm.owed -= due;
  // What there is no room for is lost.
  const uint32_t count = std::min(due, source.rules.max_alive - swarm.alive);
  if (count == 0) return;
  const double life = source.life(time);
  if (life <= 0) return;

  assert(swarm.batch_count < layout::max_batches(source.rules));
  Batch& batch = swarm.batches[swarm.batch_count];
  batch.birth = step;
  batch.death = step + steps_in(life) + 1;
  batch.count = count;
  batch.is_launched = false;
  swarm.alive += count;
  ++swarm.batch_count;
  std::push_heap(swarm.batches, swarm.batches + swarm.batch_count, kDiesLater);
}

void count_through(Swarm& swarm, const Source& source, uint32_t from, uint32_t to, uint32_t stop) {
  std::make_heap(swarm.batches, swarm.batches + swarm.batch_count, kDiesLater);
  const uint32_t last = std::min({to, stop, source.last_emission});
  for (uint32_t step = std::max(from, source.start) + 1; step <= last; ++step) {
    bury(swarm, step);
    emit(swarm, source, step);
  }
  bury(swarm, to);
  std::sort(swarm.batches, swarm.batches + swarm.batch_count,
            [](const Batch& a, const Batch& b) { return a.birth < b.birth; });
}

// ---- Moving.

void add_to(Weight& weight, double amount) {
  weight.across.cosine += amount;
  weight.along += amount;
}

// A newborn counts as having come its first step already.
void launch(Flight& flight) {
  flight = {};
  add_to(flight.now.offset, 1);
  flight.before = flight.now;
  add_to(flight.before.velocity, -kStep);
}

void fly(Flight& flight, const Source& source, uint32_t birth, uint32_t to) {
  const double life = source.life(source.cycle_time(birth));
  while (birth + flight.age < to) {
    ++flight.age;
    const double fraction = flight.age * kStep / life;
    const double kept = 1 - source.value(layout::kDrag, fraction);
    flight.rise = (flight.rise - source.value(layout::kGravity, fraction) * kStep) * kept;
    flight.kept *= kept;
    if (source.rules.spin == layout::Spin::ByCurve) flight.spun += source.value(layout::kSpinSpeed, fraction) * kStep;

    Weights& now = flight.now;
    flight.before = now;
    add_to(now.velocity, flight.kept * kStep);
    add_to(now.up, flight.rise * kStep);
    const double degrees = source.value(layout::kTurn, source.cycle_time(birth + flight.age));
    if (degrees == 0) continue;
    const Turn turn = turn_by(-degrees);
    for (Weight* weight : {&now.offset, &now.velocity, &now.up}) weight->across = weight->across * turn;
  }
}

granary_matrix matrix_at(uint32_t step, granary_effect_placer place, void* user) {
  granary_matrix matrix = kUnitMatrix;
  if (place != nullptr) place(user, step, &matrix);
  return matrix;
}

}  // namespace
}  // namespace granary::runtime::effects

using namespace granary;

size_t granary_effect_player_size(const granary_effect* effect) {
  using namespace runtime::effects;
  const layout::Array<layout::EffectBlock> blocks = layout::root<layout::Effect>(effect->bytes).blocks;
  size_t size = kPlayerAlignment + Arena::size_of<granary_effect_player>(1) + Arena::size_of<Swarm>(blocks.count);
  for (uint32_t i = 0; i < blocks.count; ++i) {
    const uint32_t batches = batches_of(effect->bytes, blocks.at(effect->bytes, i));
    size += Arena::size_of<Batch>(batches) + Arena::size_of<Flight>(batches);
  }
  return size;
}

granary_effect_player* granary_effect_player_init(void* memory, size_t size, const granary_effect* effect,
                                                  uint64_t seed) {
  using namespace runtime::effects;
  if (size < granary_effect_player_size(effect)) return nullptr;
  const layout::Array<layout::EffectBlock> blocks = layout::root<layout::Effect>(effect->bytes).blocks;
  Arena arena(memory);
  auto* player = arena.take<granary_effect_player>(1);
  player->file = effect->bytes;
  player->seed = seed;
  player->stop = GRANARY_EFFECT_NEVER;
  player->matrix = runtime::kUnitMatrix;
  player->swarms = arena.take<Swarm>(blocks.count);
  for (uint32_t i = 0; i < blocks.count; ++i) {
    const uint32_t count = batches_of(effect->bytes, blocks.at(effect->bytes, i));
    auto* batches = arena.take<Batch>(count);
    auto* flights = arena.take<Flight>(count);
    for (uint32_t batch = 0; batch < count; ++batch) batches[batch].flight = flights + batch;
    player->swarms[i].batches = batches;
  }
  return player;
}

void granary_effect_stop(granary_effect_player* player, uint32_t step) {
  if (step != player->stop && std::min(step, player->stop) < player->step) player->is_stale = true;
  player->stop = step;
}

uint32_t granary_effect_step_at(double seconds) {
  const double steps = seconds * GRANARY_EFFECT_STEPS_PER_SECOND + 1e-6;
  return steps > 0 ? static_cast<uint32_t>(std::min<double>(steps, runtime::effects::kLastStep)) : 0;
}

uint32_t granary_effect_seek(granary_effect_player* player, uint32_t step, granary_effect_placer place, void* user) {
  using namespace runtime::effects;
  step = std::min(step, kLastStep);
  const uint32_t earliest = step - std::min<uint32_t>(step, GRANARY_EFFECT_MAX_CATCH_UP);
  const bool starts_again = player->is_stale || player->step > step || player->step < earliest;
  const uint32_t from = starts_again ? earliest : player->step;
  player->step = step;
  player->is_stale = false;
  player->matrix = matrix_at(step, place, user);

  const layout::Array<layout::EffectBlock> blocks = layout::root<layout::Effect>(player->file).blocks;
  uint32_t alive = 0;
  for (uint32_t i = 0; i < blocks.count; ++i) {
    if (blocks.at(player->file, i).emitter.count == 0) continue;
    const Source source(player->file, blocks.at(player->file, i));
    Swarm& swarm = player->swarms[i];
    if (starts_again) swarm = Swarm{swarm.batches};
    count_through(swarm, source, from, step, player->stop);
    alive += swarm.alive;

    for (Batch* batch = swarm.batches; batch != swarm.batches + swarm.batch_count; ++batch) {
      if (!batch->is_launched) {
        launch(*batch->flight);
        const bool is_placed_now = batch->birth == step || source.rules.is_attached != 0;
        batch->flight->birthplace = is_placed_now ? player->matrix : matrix_at(batch->birth, place, user);
        batch->is_launched = true;
      }
      fly(*batch->flight, source, batch->birth, step);
    }
  }
  return alive;
}
