#pragma once

// .msa: a clip's file, and what happens while it plays. Times are in seconds, places in centimetres with Z up.

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

// Where the game's tools saw the striking bone, and the tip of the weapon.
struct HitSample {
  float time = 0;
  vec3 bone{0};
  vec3 tip{0};

  bool operator==(const HitSample&) const = default;
};

struct HitWindow {
  float start = 0;
  float end = 0;
  std::string bone;
  float weapon_length = 0;
  std::vector<HitSample> samples;

  bool operator==(const HitWindow&) const = default;
};

struct MotionEvent {
  int32_t type = 0;  // 1 effect on a bone, 2 screen shake, 4 attack spheres, 6 projectile, 10 effect on no bone.
  float time = 0;
  float duration = 0;
  std::string bone;     // Empty unless the event is attached to it.
  Reference file;       // An effect, projectile or sound.
  vec3 position{0};     // In the actor's axes.
  bool follows = true;  // If not, an effect stays where it started.

  bool operator==(const MotionEvent&) const = default;
};

struct MotionLoop {
  int32_t count = 0;
  float start = 0;
  float end = 0;

  bool operator==(const MotionLoop&) const = default;
};

struct ComboInput {
  float pre_input = 0;
  float direct_input = 0;
  float input_limit = 0;

  bool operator==(const ComboInput&) const = default;
};

struct MotionScript {
  Reference animation;  // The .gr2; often not the sibling of the same name.
  float duration = 0;   // As the script claims. The game plays the .gr2's own.
  vec3 travel{0};       // Over one play.
  std::optional<MotionLoop> loop;
  std::optional<ComboInput> combo;
  std::vector<HitWindow> hits;
  std::vector<MotionEvent> events;

  bool operator==(const MotionScript&) const = default;
};

// Fails if the script names no animation.
Result<MotionScript> read_motion_script(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
