#include "formats/metin2/effect_limits.hpp"

#include <algorithm>
#include <ranges>

#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

using layout::EmitterRules;

constexpr double kStepsPerSecond = GRANARY_EFFECT_STEPS_PER_SECOND;

double peak_of(const EffectCurve& curve) {
  float peak = 0;
  for (const layout::Key& key : curve) peak = std::max(peak, key.value);
  return peak;
}

// Most scripts allow more particles than they can have, and a player takes memory for all that is allowed.
void lower_to_reach(EffectEmitter& emitter, uint32_t cycles) {
  EmitterRules& rules = emitter.rules;
  const double life = peak_of(emitter.curves[layout::kLife]) * kStepsPerSecond + 1;
  rules.max_life = static_cast<uint32_t>(std::min<double>(life, layout::kMaxLifeSteps + 1));
  double steps = rules.max_life + 1;
  if (cycles != 0) steps = std::clamp(double{rules.cycle} * cycles * kStepsPerSecond + 1, 0.0, steps);
  const double reach = peak_of(emitter.curves[layout::kRate]) / kStepsPerSecond * steps + 2;
  rules.max_alive = static_cast<uint32_t>(std::min<double>(reach, rules.max_alive));
}

// Finds the highest ceiling on one member, up to `most`, at which the emitters' costs together stay within `budget`.
// Applies it, and returns the first block that it lowers; or null.
const EffectBlock* lower_to_budget(EffectScript& effect, uint32_t EmitterRules::* member, uint32_t most,
                                   uint64_t (*cost)(const EmitterRules&), uint64_t budget) {
  const auto fits = [&](uint32_t ceiling) {
    uint64_t total = 0;
    for (const EffectBlock& block : effect) {
      if (!block.emitter) continue;
      EmitterRules lowered = block.emitter->rules;
      lowered.*member = std::min(lowered.*member, ceiling);
      total += cost(lowered);
    }
    return total <= budget;
  };
  const auto ceilings = std::views::iota(0u, most + 1);
  const uint32_t ceiling = *(std::ranges::partition_point(ceilings, fits) - 1);

  const EffectBlock* first = nullptr;
  for (EffectBlock& block : effect) {
    if (!block.emitter || block.emitter->rules.*member <= ceiling) continue;
    block.emitter->rules.*member = ceiling;
    if (first == nullptr) first = &block;
  }
  return first;
}

}  // namespace

void keep_within_limits(EffectScript& effect, Diagnostics& warnings) {
  for (EffectBlock& block : effect) {
    if (block.emitter) lower_to_reach(*block.emitter, block.cycles);
  }

  constexpr uint32_t kMost = GRANARY_EFFECT_MAX_PARTICLES;
  const auto particles = [](const EmitterRules& rules) -> uint64_t { return rules.max_alive; };
  if (const EffectBlock* block = lower_to_budget(effect, &EmitterRules::max_alive, kMost, particles, kMost)) {
    warnings.push_back(warning(kEffectCapped, "it asks for more than {} particles at once; an emitter gets at most {}",
                               kMost, block->emitter->rules.max_alive)
                           .at_line(block->line));
  }
  if (const EffectBlock* block = lower_to_budget(effect, &EmitterRules::max_life, layout::kMaxLifeSteps,
                                                 layout::seek_work, layout::kMaxSeekWork)) {
    warnings.push_back(warning(kEffectCapped, "its particles live too long to be played; they get at most {:.1f} s",
                               block->emitter->rules.max_life / kStepsPerSecond)
                           .at_line(block->line));
  }
}

}  // namespace granary::metin2
