#pragma once

// .msa: a clip's file, and what happens while it plays. Times are in seconds, places in centimetres with Z up.

#include "asset/combat.hpp"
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
  Blow blow;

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
  Blow blow;            // Of type 4.
  std::vector<HitSphere> spheres;

  bool operator==(const MotionEvent&) const = default;
};

struct MotionScript {
  Reference animation;  // The .gr2; often not the sibling of the same name.
  float duration = 0;   // As the script claims. The game plays the .gr2's own.
  vec3 travel{0};       // Over one play.
  std::optional<InnerLoop> loop;
  std::optional<ComboWindow> combo;
  std::vector<HitWindow> hits;
  std::vector<MotionEvent> events;

  bool operator==(const MotionScript&) const = default;
};

// Fails if the script names no animation.
Result<MotionScript> read_motion_script(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
