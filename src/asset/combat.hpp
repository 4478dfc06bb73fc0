#pragma once

// What a game needs in order to fight with an actor. Times are in seconds, lengths in the file's units.

#include <cstdint>
#include <string>
#include <string_view>

#include "asset/math.hpp"

namespace granary {

// The script's CollisionType.
inline constexpr int32_t kBlockingSphere = 1;
inline constexpr int32_t kHurtSphere = 3;

struct BodySphere {
  int32_t type = kBlockingSphere;
  std::string bone;  // Empty to follow the actor as a whole.
  vec3 position{0};  // An offset in the actor's axes, on a bone too.
  float radius = 0;

  bool operator==(const BodySphere&) const = default;
};

// Where a skill strikes, in the actor's axes.
struct HitSphere {
  vec3 position{0};
  float radius = 0;

  bool operator==(const HitSphere&) const = default;
};

// What a hit does to its target: the script's numbers, unchanged.
struct Blow {
  int32_t hitting_type = 0;
  int32_t hit_limit = 0;
  float force = 0;
  float stiffen_time = 0;
  float invisible_time = 0;
  bool hit_process = true;

  bool operator==(const Blow&) const = default;
};

// When the key for the next attack of a chain counts.
struct ComboWindow {
  float pre_input = 0;
  float direct_input = 0;
  float input_limit = 0;

  bool operator==(const ComboWindow&) const = default;
};

// A stretch of a clip that plays several times.
struct InnerLoop {
  int32_t count = 0;
  float start = 0;
  float end = 0;

  bool operator==(const InnerLoop&) const = default;
};

// "wait" for "horse/wait_2".
std::string_view action_of(std::string_view clip_name);

// Whether the game repeats the clip for as long as an actor stays in one state.
bool clip_repeats(std::string_view clip_name);

}  // namespace granary
