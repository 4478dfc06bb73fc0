#pragma once

#include <optional>
#include <span>
#include <string>

#include "asset/actor.hpp"
#include "asset/clip.hpp"
#include "formats/gltf/builder.hpp"
#include "formats/metin2/motion_script.hpp"

namespace granary::gltf {

struct Animation {
  std::string name;
  Clip clip;
  std::optional<metin2::MotionScript> script;  // Its events, hit windows and travel go into `extras`.
  std::optional<uint32_t> weight;              // How often the game picks it among variants.
};

inline constexpr float kDefaultTolerance = 0.0005f;

struct AnimationOptions {
  Playback playback = Playback::InPlace;
  // How far the keys may put any vertex from where the source's curves do, in metres.
  float tolerance = kDefaultTolerance;
  // Names that Godot keeps and loops by, and a node for each event.
  bool for_godot = false;
  // Each node has its bone's own matrix, scaled or mirrored as that may be, so that separate files agree on it.
  bool whole_bones = false;
};

// Adds the actor's bones, meshes, skins and materials, and an animation for each clip.
void add_actor(Builder& builder, const Actor& actor, std::span<const Animation> animations,
               const AnimationOptions& options, Diagnostics& warnings);

// Curves that follow any motion closely, for clips that have lost their own.
Clip trace_motion(const Motion& motion, const Actor& actor, Playback playback);

}  // namespace granary::gltf
