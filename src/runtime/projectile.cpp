#include "attach_layout.hpp"
#include "checker.hpp"
#include "effect.hpp"

namespace granary::runtime {
namespace {

using namespace effects;

// The sums are in doubles, in which no product of a file's floats overflows.
void write(Vector value, float to[3]) {
  const auto limited = [](double number) { return std::clamp(number, -1e30, 1e30); };
  store({limited(value.x), limited(value.y), limited(value.z)}, to);
}

// Counter-clockwise about a unit axis.
Vector turned(Vector a, Vector axis, Turn turn) {
  return a * turn.cosine + cross(axis, a) * turn.sine + axis * (dot(axis, a) * (1 - turn.cosine));
}

// From axes whose -Y is `heading` and whose X is level.
Vector along(Vector heading, Vector local) {
  const Vector y = heading * -1;
  const Vector x = unit_or(cross(y, kUp), kEast);
  return x * local.x + y * local.y + cross(x, y) * local.z;
}

Vector launched(Vector local, const granary_ballistics& ballistics, Dice dice) {
  if (ballistics.spreads != 0) {
    local = turned(local, kUp, turn_by(120 * dice.of(0).fraction() - 60));
    local = turned(local, kNorth, turn_by(360 * dice.of(1).fraction()));
  }
  return turned(turned(local, kUp, turn_by(ballistics.cone)), kNorth, turn_by(ballistics.roll - 90.0));
}

void steer(Vector& velocity, Vector& acceleration, Vector to_target, double most_degrees) {
  const Vector heading = unit_or(velocity, unit_or(acceleration, kNorth));
  const Vector wanted = unit_or(to_target, heading);
  const Vector normal = cross(heading, wanted);
  const Turn whole{dot(heading, wanted), length(normal)};
  const Turn most = turn_by(std::clamp(most_degrees, 0.0, 180.0));
  const Turn turn = whole.cosine >= most.cosine ? whole : most;
  const Vector axis = unit_or(normal, along(heading, kUp));
  velocity = turned(velocity, axis, turn);
  acceleration = turned(acceleration, axis, turn);
}

// exp(-u) for a u from 0 up, as that of a tiny part of u, squared again and again.
double decay(double u) {
  constexpr int kSquarings = 20;
  if (u > 100) return 0;
  const double part = u / (1 << kSquarings);
  double result = 1 - part + part * part / 2;
  for (int i = 0; i < kSquarings; ++i) result *= result;
  return result;
}

double offset_at(const granary_payload_path& path, double seconds) {
  const double u = path.period > 0 ? seconds / path.period : 0;
  switch (path.weave) {
    case GRANARY_WEAVE_FIXED: return path.distance;
    case GRANARY_WEAVE_WAVE: return path.amplitude * turn_by(360 * u).sine;
    case GRANARY_WEAVE_ARC: return path.amplitude * u * decay(u);
    default: return 0;
  }
}

}  // namespace

// Flags and small numbers pass for finite floats, so records that hold them are checked whole.
bool check_projectile(Checker& check) {
  const auto is_payload = [&](const layout::Payload& payload) {
    return check.package(payload.effect) && Checker::finite(payload.path) && payload.path.weave <= GRANARY_WEAVE_ARC &&
           Checker::finite(payload.tail.seconds) && Checker::finite(payload.tail.half_width);
  };
  const auto* root = check.root<layout::Projectile>();
  return root != nullptr && Checker::finite(root->ballistics) && check.package(root->impact_effect) &&
         root->payloads.count <= GRANARY_MAX_PAYLOADS && check.each(root->payloads, is_payload);
}

}  // namespace granary::runtime

using namespace granary;
using namespace granary::runtime;

granary_projectile granary_file_projectile(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_PROJECTILE);
  const auto& record = layout::root<layout::Projectile>(file->bytes);
  return {&record.ballistics, record.impact_effect.in(file->bytes), record.payloads.count, file->bytes};
}

granary_payload granary_projectile_payload(const granary_projectile* projectile, uint32_t index) {
  const uint8_t* bytes = projectile->bytes;
  const layout::Payload& record = layout::root<layout::Projectile>(bytes).payloads.at(bytes, index);
  return {record.effect.in(bytes), &record.path, &record.tail};
}

granary_flight granary_flight_start(const granary_ballistics* ballistics, const float from[3], const float target[3],
                                    uint64_t seed) {
  const Vector aim = unit_or(vector_of(target) - vector_of(from), kNorth * -1);
  const Vector velocity = along(aim, launched(kNorth * -ballistics->speed, *ballistics, Dice(seed)));
  granary_flight flight{};
  write(vector_of(target), flight.target);
  write(vector_of(from), flight.position);
  write(velocity, flight.velocity);
  write(along(aim, launched(vector_of(ballistics->acceleration), *ballistics, Dice(seed))), flight.acceleration);
  write(unit_or(velocity, aim), flight.heading);
  return flight;
}

void granary_flight_step(granary_flight* flight, const granary_ballistics* ballistics) {
  if (flight->state != GRANARY_FLYING) return;
  ++flight->step;
  const Vector from = vector_of(flight->position);
  const Vector to_target = vector_of(flight->target) - from;
  Vector velocity = vector_of(flight->velocity);
  Vector acceleration = vector_of(flight->acceleration);
  if (ballistics->homes != 0 && flight->step * kStep > ballistics->homing_start) {
    steer(velocity, acceleration, to_target, 2.0 * ballistics->homing_angle);
  }
  velocity = velocity + (acceleration + kUp * ballistics->gravity) * kStep;
  const Vector heading = unit_or(velocity, vector_of(flight->heading));

  // A step may be longer than the target is wide, so all of it counts, and a hit ends it where it came nearest.
  double stride = length(velocity) * kStep;
  const double nearest = std::clamp(dot(to_target, heading), 0.0, stride);
  if (length(to_target - heading * nearest) <= std::max<double>(ballistics->hit_range, 0.01)) {
    flight->state = GRANARY_HIT;
    stride = nearest;
  } else if (flight->travelled + stride >= ballistics->range) {
    flight->state = GRANARY_SPENT;
  }
  flight->travelled = static_cast<float>(std::min(flight->travelled + stride, 1e30));
  write(from + heading * stride, flight->position);
  write(velocity, flight->velocity);
  write(acceleration, flight->acceleration);
  write(heading, flight->heading);
}

granary_matrix granary_flight_matrix(const granary_flight* flight, const granary_ballistics* ballistics,
                                     const granary_payload_path* path) {
  const double seconds = flight->step * kStep;
  const Vector spin = vector_of(ballistics->spin) * seconds;
  const auto to_world = [&](Vector local) {
    local = turned(local, kNorth, turn_by(spin.y));
    local = turned(local, kEast, turn_by(spin.x));
    return along(vector_of(flight->heading), turned(local, kUp, turn_by(spin.z)));
  };
  const Turn roll = turn_by(path->roll);
  const Vector side{-roll.sine, 0, -roll.cosine};
  granary_matrix matrix{};
  write(to_world(kEast), &matrix.m[0]);
  write(to_world(kNorth), &matrix.m[4]);
  write(to_world(kUp), &matrix.m[8]);
  write(vector_of(flight->position) + to_world(side * offset_at(*path, seconds)), &matrix.m[12]);
  matrix.m[15] = 1;
  return matrix;
}
