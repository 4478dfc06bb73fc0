// The geometry of hits. What an actor's file says of them is read in actor.cpp.

#include <algorithm>
#include <cmath>

#include "effect_math.hpp"
#include "include/granary_runtime_combat.h"
#include "include/granary_runtime_dress.h"

namespace granary::runtime {
namespace {

using namespace effects;

bool segment_touches(Vector from, Vector to, const granary_sphere& sphere) {
  const Vector along = to - from;
  const Vector centre = vector_of(sphere.centre) - from;
  const double length_squared = dot(along, along);
  const double share = length_squared > 0 ? std::clamp(dot(centre, along) / length_squared, 0.0, 1.0) : 0;
  return length(centre - along * share) <= sphere.radius;
}

}  // namespace
}  // namespace granary::runtime

using namespace granary::runtime;
using namespace granary::runtime::effects;

granary_sphere granary_place_sphere(const granary_sphere* sphere, const granary_matrix* actor,
                                    const granary_matrix* bone) {
  const granary_matrix place = granary_attached_matrix(actor, sphere->centre, bone);
  granary_sphere placed{};
  std::copy_n(place.m + 12, 3, placed.centre);
  placed.radius = sphere->radius * static_cast<float>(length(vector_of(actor->m)));
  return placed;
}

int granary_spheres_touch(const granary_sphere* one, const granary_sphere* other) {
  return length(vector_of(one->centre) - vector_of(other->centre)) <= one->radius + other->radius;
}

int granary_event_is_due(const granary_event* event, float from, float to) {
  return from < to && event->start < to && std::max(event->start, event->end) >= from;
}

granary_segment granary_blade(const granary_matrix* actor, const granary_matrix* bone, float weapon_length) {
  const granary_matrix place = granary_multiply(actor, bone);
  granary_segment blade{};
  blade.to[2] = weapon_length;
  granary_transform_point(&place, blade.from, blade.from);
  granary_transform_point(&place, blade.to, blade.to);
  return blade;
}

int granary_swing_hits(const granary_segment* before, const granary_segment* after, const granary_sphere* sphere) {
  constexpr int kMostSteps = 256;
  const Vector from = vector_of(before->from);
  const Vector to = vector_of(before->to);
  const Vector from_moves = vector_of(after->from) - from;
  const Vector to_moves = vector_of(after->to) - to;
  // A radius of 0 makes this infinite or no number, and either takes the most steps.
  const double wanted = 4 * std::max(length(from_moves), length(to_moves)) / sphere->radius;
  const int steps = wanted >= 0 && wanted < kMostSteps ? static_cast<int>(wanted) + 1 : kMostSteps;
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    if (segment_touches(from + from_moves * share, to + to_moves * share, *sphere)) return 1;
  }
  return 0;
}
