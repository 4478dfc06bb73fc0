#include "render/effect_drawable.hpp"

#include <algorithm>
#include <numeric>

namespace granary::render {
namespace {

constexpr uint32_t kSecond = GRANARY_EFFECT_STEPS_PER_SECOND;
constexpr uint32_t kFirstSteps = 3 * kSecond;
constexpr uint32_t kMostSteps = 10 * kSecond;
constexpr Orbit kFromAbove{.pitch = 35};

float time_of(uint32_t step) { return static_cast<float>(step) / kSecond; }

// Of those steps, or of a few spread over them, the one that shows most; nothing if none shows anything.
std::optional<float> most_visible(EffectInstance& instance, std::span<const uint32_t> steps) {
  constexpr size_t kMostTried = 12;
  constexpr size_t kMostQuads = 100'000;  // In all that are tried.
  const size_t affordable = std::max<size_t>(kMostQuads / (instance.view().max_quads + 1), 2);
  const size_t count = std::min({steps.size(), kMostTried, affordable});
  std::optional<float> best;
  float best_area = 0;
  for (size_t i = 0; i < count; ++i) {
    const float time = time_of(steps[(2 * i + 1) * steps.size() / (2 * count)]);
    const float area = instance.area_at(time, orbit_camera(kFromAbove));
    if (area <= best_area) continue;
    best = time;
    best_area = area;
  }
  return best;
}

// `counts` has the particles of each step. The fullest step may show nothing, as when its particles have yet to fade
// in, and then any step will do.
std::optional<float> fullest_time(EffectInstance& instance, std::span<const uint32_t> counts) {
  const uint32_t most = std::ranges::max(counts.first(std::min<size_t>(counts.size(), kFirstSteps + 1)));
  std::vector<uint32_t> fullest;
  std::vector<uint32_t> occupied;
  std::vector<uint32_t> all;
  for (uint32_t step = 0; step < counts.size(); ++step) {
    if (step <= kFirstSteps && counts[step] == most) fullest.push_back(step);
    if (counts[step] > 0) occupied.push_back(step);
    all.push_back(step);
  }
  for (const std::vector<uint32_t>* steps : {&fullest, &occupied, &all}) {
    if (const std::optional<float> time = most_visible(instance, *steps)) return time;
  }
  // A mesh has no particles, and a block may be brief or late.
  for (uint32_t i = 0; i < instance.view().block_count && instance.view().max_quads <= kQuadsAlwaysDrawn; ++i) {
    const granary_effect_block block = granary_effect_get_block(&instance.view(), i);
    if (time_of(block.start_step) > kLatestEffectTime) continue;
    std::vector<uint32_t> steps(std::min(block.end_step - std::min(block.start_step, block.end_step), kFirstSteps));
    std::iota(steps.begin(), steps.end(), block.start_step);
    if (const std::optional<float> time = most_visible(instance, steps)) return time;
  }
  return std::nullopt;
}

// The end that a file states is only a bound, since an emitter may stop long before its cycle does.
uint32_t true_end(const granary_effect& effect, std::span<const uint32_t> counts) {
  auto end = static_cast<uint32_t>(counts.size());
  while (end > 0 && counts[end - 1] == 0) --end;
  for (uint32_t i = 0; i < effect.block_count; ++i) {
    const granary_effect_block block = granary_effect_get_block(&effect, i);
    if (block.mesh_count > 0) end = std::max(end, block.end_step);
  }
  return end;
}

}  // namespace

EffectDrawable::EffectDrawable(SharedEffect effect, uint64_t seed) : instance_(std::move(effect), {.seed = seed}) {
  const granary_effect& view = instance_.view();
  std::vector<uint32_t> counts(std::min(view.end_step, kMostSteps) + 1);
  for (uint32_t step = 0; step < counts.size(); ++step) counts[step] = instance_.particles_at(time_of(step));
  fullest_time_ = fullest_time(instance_, counts);

  is_endless_ = view.end_step == GRANARY_EFFECT_NEVER;
  const uint32_t cycle = std::max(view.loop_steps, 1u);
  const auto steps = is_endless_ ? static_cast<uint32_t>(round_up(kSecond, cycle)) : true_end(view, counts);
  duration_ = time_of(std::min(steps, kMostSteps));
}

float EffectDrawable::start_time(std::optional<float> asked, uint32_t frames) const {
  if (asked) return std::min(*asked, kLatestEffectTime);
  return frames == 1 || is_endless_ ? fullest_time_.value_or(0) : 0;
}

uint32_t EffectDrawable::thinning(const Shot& shot) const {
  if (instance_.view().max_quads <= kQuadsAlwaysDrawn) return 1;
  const std::array fullest{Moment{.time = fullest_time_.value_or(0)}};
  return instance_.thinning_at(fullest[0].time, orbit_camera(fit(shot, fullest, 1)));
}

Orbit EffectDrawable::fit(const Shot& shot, std::span<const Moment> moments, float aspect) const {
  constexpr float kTooLittle = 0.6f;
  Orbit orbit;
  if (!shot.yaw && !shot.pitch && fullest_time_) {
    const float from_above = instance_.area_at(*fullest_time_, orbit_camera(kFromAbove));
    if (instance_.area_at(*fullest_time_, orbit_camera(orbit)) < kTooLittle * from_above) orbit = kFromAbove;
  }
  orbit.yaw = shot.yaw.value_or(orbit.yaw);
  orbit.pitch = shot.top ? 90 : shot.pitch.value_or(orbit.pitch);

  const Camera facing = rolled(orbit_camera(orbit), shot.roll.value_or(0));
  Bounds bounds;
  for (const Moment& moment : moments) {
    for (const vec3 point : instance_.points_at(moment.time, facing)) bounds.add(point);
  }
  orbit.target = bounds.empty() ? vec3(0) : bounds.centre();
  OrbitFitter fitter(orbit, aspect, shot.roll.value_or(0));
  for (const Moment& moment : moments) fitter.add(instance_.points_at(moment.time, facing));
  orbit = fitter.fixed();
  orbit.distance *= shot.distance;
  return orbit;
}

std::vector<Camera> EffectDrawable::cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const {
  return {moments.size(), orbit_camera(fit(shot, moments, aspect))};
}

}  // namespace granary::render
