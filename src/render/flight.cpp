#include "render/flight.hpp"

#include <algorithm>
#include <bit>

#include <glm/gtc/type_ptr.hpp>

#include "render/checked_file.hpp"

namespace granary::render {
namespace {

constexpr float kFlightStepsPerSecond = GRANARY_EFFECT_STEPS_PER_SECOND;
constexpr float kLongestImpact = 3;  // Of one that would never end.

std::vector<granary_flight> fly(const granary_ballistics& ballistics, const Launch& launch) {
  constexpr auto kMostSteps = static_cast<uint32_t>(kLongestFlight * kFlightStepsPerSecond);
  granary_flight flight =
      granary_flight_start(&ballistics, glm::value_ptr(launch.from), glm::value_ptr(launch.target), launch.seed);
  std::vector<granary_flight> steps{flight};
  while (flight.state == GRANARY_FLYING && flight.step < kMostSteps) {
    granary_flight_step(&flight, &ballistics);
    steps.push_back(flight);
  }
  return steps;
}

granary_projectile view_of(const Projectile& projectile) {
  const granary_file file = open_checked(projectile.cooked);
  return granary_file_projectile(&file);
}

}  // namespace

bool has_anything_to_show(const Projectile& projectile) {
  const granary_projectile view = view_of(projectile);
  for (uint32_t i = 0; i < view.payload_count; ++i) {
    if (projectile.payloads[i] || granary_projectile_payload(&view, i).tail->seconds > 0) return true;
  }
  return projectile.impact != nullptr;
}

Flight::Flight(const Projectile& projectile, const Launch& launch) : start_(launch.start) {
  const granary_projectile view = view_of(projectile);
  const std::vector<granary_flight> steps = fly(*view.ballistics, launch);
  time_in_air_ = static_cast<float>(steps.back().step) / kFlightStepsPerSecond;
  length_ = time_in_air_;

  for (uint32_t i = 0; i < view.payload_count; ++i) {
    const granary_payload payload = granary_projectile_payload(&view, i);
    const auto path = std::make_shared<Path>();
    for (const granary_flight& step : steps) {
      path->push_back(std::bit_cast<mat4>(granary_flight_matrix(&step, view.ballistics, payload.path)));
    }
    payloads_.push_back({.path = path, .tail = *payload.tail});
    length_ = std::max(length_, time_in_air_ + std::min(payload.tail->seconds, kLongestFlight));
    if (!projectile.payloads[i]) continue;
    const auto matrix = [path, start = start_](float time) {
      const float step = std::clamp((time - start) * kFlightStepsPerSecond, 0.0f, static_cast<float>(path->size() - 1));
      return (*path)[std::lround(step)];
    };
    payloads_.back().effect.emplace(projectile.payloads[i],
                                    Playing{.seed = seed_for(launch.seed, i), .start = start_, .matrix = matrix});
  }

  if (!projectile.impact || steps.back().state != GRANARY_HIT) return;
  const mat4 place = to_matrix({.position = std::bit_cast<vec3>(steps.back().position)});
  impact_.emplace(projectile.impact, Playing{.seed = seed_for(launch.seed, view.payload_count),
                                             .start = start_ + time_in_air_,
                                             .matrix = [place](float) { return place; }});
  length_ = std::max(length_, time_in_air_ + length_of(*projectile.impact).value_or(kLongestImpact));
}

std::vector<EffectInstance*> Flight::effects_at(float time) {
  std::vector<EffectInstance*> shown;
  for (Payload& payload : payloads_) {
    if (payload.effect && time <= start_ + time_in_air_) shown.push_back(&*payload.effect);
  }
  if (impact_ && time <= start_ + length_) shown.push_back(&*impact_);
  return shown;
}

// From its head back. After the flight the head stays, and the rest catches up with it.
std::vector<RibbonVertex> Flight::tail_at(const Payload& payload, float time, const Camera& camera) const {
  const granary_tail& tail = payload.tail;
  const Path& path = *payload.path;
  if (tail.seconds <= 0 || tail.half_width <= 0 || time < start_) return {};
  const auto now = static_cast<int64_t>(granary_effect_step_at(time - start_));
  const float span = std::min(tail.seconds, kLongestFlight) * kFlightStepsPerSecond;
  const int64_t head = std::min(now, std::ssize(path) - int64_t{1});
  const int64_t end = std::max(now - static_cast<int64_t>(std::ceil(span)), int64_t{0});
  const vec3 view = glm::transpose(mat3(kMetin2Basis)) * camera.forward;
  const vec4 colour = glm::unpackUnorm4x8(std::bit_cast<uint32_t>(tail.colour));

  std::vector<RibbonVertex> strip;
  for (int64_t step = head; step >= end; --step) {
    const vec3 ahead = path[std::min(step + 1, head)][3] - path[std::max(step - 1, end)][3];
    const vec3 side = glm::normalize(glm::cross(ahead, view));
    if (!std::isfinite(glm::dot(side, side))) continue;
    const float left = std::max(1 - static_cast<float>(now - step) / span, 0.0f);
    const vec3 half = side * tail.half_width * (tail.tapers != 0 ? left : 1);
    strip.push_back({.position = vec3(path[step][3]) + half, .colour = colour});
    strip.push_back({.position = vec3(path[step][3]) - half, .colour = colour});
  }
  return strip;
}

std::vector<vec3> Flight::points_at(float time, const Camera& camera) {
  std::vector<vec3> points;
  for (EffectInstance* effect : effects_at(time)) points.append_range(effect->points_at(time, camera));
  for (const Payload& payload : payloads_) {
    for (const RibbonVertex& vertex : tail_at(payload, time, camera)) {
      points.push_back(transform_point(kMetin2Basis, vertex.position));
    }
  }
  return points;
}

void Flight::add_to(Scene& scene, Renderer& renderer) {
  for (const Payload& payload : payloads_) {
    const std::vector<RibbonVertex> strip = tail_at(payload, scene.time, scene.camera);
    if (!strip.empty()) add_ribbon(scene, strip, {.target = GRANARY_FACTOR_ONE});
  }
  for (EffectInstance* effect : effects_at(scene.time)) effect->add_to(scene, renderer);
}

}  // namespace granary::render
