#pragma once

// What an actor is made of, as package names with no ".cooked". A plan comes from a script or from cooked files,
// and all that follows is the same for both.

#include <optional>
#include <string>
#include <vector>

#include "asset/attached_effect.hpp"
#include "asset/combat.hpp"

namespace granary {

// A shape or a hair that can be asked for.
struct Choice {
  int32_t id = 0;       // What the game asks for; sparse.
  std::string package;  // Of its VariantPlan: "<msm>/shape/<id>" or "<msm>/hair/<id>".

  bool operator==(const Choice&) const = default;
};

// Types from 0 up are the numbers of Metin2's motion events.
inline constexpr int32_t kSoundEvent = -2;  // A row of the clip's .mss.
inline constexpr int32_t kHitEvent = -1;    // A window in which an attack strikes.
inline constexpr int32_t kEffectEvent = 1;
inline constexpr int32_t kSphereHitEvent = 4;
inline constexpr int32_t kProjectileEvent = 6;
inline constexpr int32_t kTargetEffectEvent = 10;

struct ClipEvent {
  int32_t type = kHitEvent;
  float start = 0;  // In seconds.
  float end = 0;
  std::string bone;         // Empty if it is on none.
  std::string file;         // The package of an effect, a projectile or a sound; may be empty.
  vec3 position{0};         // An offset in the actor's axes, on a bone too.
  bool follows = true;      // If not, it stays where it started.
  float weapon_length = 0;  // Of a hit: how far the weapon reaches along the bone's Z.
  Blow blow;                // Of a hit of either type.
  std::vector<HitSphere> spheres;

  bool operator==(const ClipEvent&) const = default;
};

// A clip that an actor can play.
struct ClipEntry {
  std::string name;     // "wait1" from a motlist.txt, "onehand_sword/combo_01" from a folder. Unique in its list.
  std::string package;  // A Granny file; or an .msa that has not been read yet, and holds all that follows the weight.
  float weight = 100;   // How often the game picks it among variants.
  vec3 travel{0};       // Over one play.
  std::vector<ClipEvent> events;
  std::optional<ComboWindow> combo;
  std::optional<InnerLoop> loop;

  bool operator==(const ClipEntry&) const = default;
};

struct ActorPlan {
  std::string model;       // The base model. Empty if there is none, or if it is missing.
  std::string right_hand;  // Its bones that hold weapons. Only the cook fills these in, for engines.
  std::string left_hand;
  std::vector<Choice> shapes;
  std::vector<Choice> hair;
  std::vector<ClipEntry> clips;
  std::vector<AttachedEffect> effects;
  std::vector<BodySphere> spheres;

  bool operator==(const ActorPlan&) const = default;
};

// Where a model uses the texture `from`, draw `to`.
struct Remap {
  std::string from;  // A path as a file spells it. Once cooked, it is exactly a TextureSlot::path of the model.
  std::string to;    // Empty if that texture is missing, or if `keeps` is set.

  // Only a script has these.
  std::string to_path;  // `to` as it is spelled there.
  bool keeps = false;   // It names no target, so the model's own texture stays.
  uint32_t line = 0;

  bool operator==(const Remap&) const = default;
};

// One shape or one hair.
struct VariantPlan {
  std::string model;              // Empty if it is missing.
  std::vector<std::string> lods;  // Ever coarser models. Only the cook fills these in, for engines.
  std::vector<Remap> remaps;

  bool operator==(const VariantPlan&) const = default;
};

}  // namespace granary
