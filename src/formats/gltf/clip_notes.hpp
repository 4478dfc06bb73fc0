#pragma once

// What a clip has besides its keys: its name, its travel, and what happens while it plays.

#include "formats/gltf/figure.hpp"

namespace granary::gltf {

// With no `/`, and ending in "-loop" if the game repeats the clip.
std::string godot_name(std::string_view clip);

// The members of an animation's `extras`.
Fields clip_notes(const Animation& animation, const Body& body, Playback playback);

// A node for each event, hit and mark, since names and positions are all that Godot 3 keeps.
// `name` is the animation's in the file.
std::vector<Node> event_markers(const Animation& animation, const Body& body, std::string_view name);

}  // namespace granary::gltf
