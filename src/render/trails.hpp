#pragma once

// The ribbons that weapons leave in attacks.

#include "asset/cue.hpp"
#include "render/anchors.hpp"
#include "render/effect_instance.hpp"

namespace granary::render {

inline constexpr float kTrailSeconds = 0.2f;

struct Trail {
  MatrixAt hand;
  float length = 0;  // Along the hand's Z.
};

// One for each hand that holds a weapon, if the clip has a hit with a weapon.
std::vector<Trail> trails_of(const Actor& actor, std::span<const Cue> cues, Anchors& anchors);

// Pairs of hand and tip, from `time` back. It starts anew with each play of the clip, as the last did at `since`.
std::vector<RibbonVertex> trail_at(const Trail& trail, float time, float since);

}  // namespace granary::render
