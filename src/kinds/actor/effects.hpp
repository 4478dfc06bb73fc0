#pragma once

// The effects of an actor and of its clips. One that is missing or broken is a warning, and the rest play.

#include <span>

#include "asset/actor.hpp"
#include "asset/cue.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// On one actor, and again in one clip, where each payload of a projectile counts. More are a warning.
inline constexpr size_t kMaxAttachedEffects = 64;

// Loads those that are not loaded yet. `referrer` is the package that messages name.
void load_attached_effects(const Library& library, std::string_view referrer, Actor& actor, Diagnostics& warnings);

// The hits, and the events that have something to show.
std::vector<Cue> load_cues(const Library& library, std::string_view referrer, std::span<const ClipEvent> events,
                           Diagnostics& warnings);

// The body's bone that a user means, in whatever case. An unknown one is an error that lists them all.
Result<std::string> choose_bone(const Actor& actor, std::string_view name);

}  // namespace granary::kinds
