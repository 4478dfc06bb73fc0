#include "formats/metin2/projectile_script.hpp"

#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

granary_ballistics read_ballistics(const ScriptBlock& root) {
  const vec3 acceleration = root.vector("Acceleration");
  const vec3 spin = root.vector("AngularVelocity");
  return {.speed = root.real("InitialVelocity"),
          .acceleration = {acceleration.x, acceleration.y, acceleration.z},
          .gravity = root.real("Gravity"),
          .cone = root.real("ConeAngle"),
          .roll = root.real("RollAngle"),
          .spreads = root.integer("SpreadingFlag") != 0,
          .homes = root.integer("HomingFlag") != 0,
          .homing_start = root.real("HomingStartTime"),
          .homing_angle = root.real("HomingMaxAngle"),
          .range = root.real("Range"),
          .hit_range = root.real("BombRange"),
          .spin = {spin.x, spin.y, spin.z}};
}

granary_weave weave_of(int64_t fly_type) {
  switch (fly_type) {
    case 2: return GRANARY_WEAVE_FIXED;
    case 3: return GRANARY_WEAVE_WAVE;
    case 4: return GRANARY_WEAVE_ARC;
    default: return GRANARY_WEAVE_NONE;
  }
}

// The game's editor writes memory that it never set, as large negative numbers, where there is no tail.
granary_tail read_tail(const ScriptBlock& block) {
  const float seconds = block.real("TailLength");
  const float half_width = block.real("TailSize");
  if (block.integer("TailFlag") == 0 || seconds <= 0 || half_width <= 0) return {};
  const auto argb = static_cast<uint32_t>(block.integer("TailColor"));
  const auto channel = [&](int shift) { return static_cast<uint8_t>(argb >> shift); };
  return {.seconds = seconds,
          .half_width = half_width,
          .colour = {channel(16), channel(8), channel(0), channel(24)},
          .tapers = block.integer("TailShapeRect") == 0};
}

Payload read_payload(const ScriptBlock& block) {
  constexpr int64_t kEffectType = 1;
  Payload payload{.path = {.weave = weave_of(block.integer("FlyType")),
                           .roll = block.real("Roll"),
                           .distance = block.real("Distance"),
                           .amplitude = block.real("Amplitude"),
                           .period = block.real("Period")},
                  .tail = read_tail(block)};
  if (block.integer("Type", kEffectType) == kEffectType) payload.effect = reference_in(block, "AttachFile");
  return payload;
}

}  // namespace

Result<ProjectileScript> read_projectile_script(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock root, parse_script(bytes, warnings));
  ProjectileScript script{.ballistics = read_ballistics(root), .impact_effect = reference_in(root, "BombEffect")};
  for (const ScriptBlock& block : root.blocks) {
    if (block.name != "attachdata") continue;
    if (script.payloads.size() == GRANARY_MAX_PAYLOADS) {
      warnings.push_back(warning(kTooManyPayloads, "only the first {} AttachData groups are used", GRANARY_MAX_PAYLOADS)
                             .at_line(block.line));
      break;
    }
    script.payloads.push_back(read_payload(block));
  }
  if (script.payloads.empty() && script.impact_effect.path.empty() && !root.find("InitialVelocity")) {
    return fail(kIncomplete, "it has no InitialVelocity, nor anything else of an .msf");
  }
  return script;
}

}  // namespace granary::metin2
