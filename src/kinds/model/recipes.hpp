#pragma once

#include "formats/gltf/actor.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {

// "model": a Granny file's models and clips. Only a file's content tells which it holds.
std::vector<cook::Recipe> model_recipes(const Target& target);

// What the runtime's recipe tells of another package, so that editing a mesh cooks no actor again. Both are empty if
// it could not be cooked.
std::vector<std::string> published_slot_paths(cook::Context& context, std::string_view package);
// Those of its model with most bones.
std::vector<std::string> published_bone_names(cook::Context& context, std::string_view package);

// In millimetres: how far a cooked clip may stray from its source.
inline constexpr cook::SettingSpec kClipTolerance{.key = "clip_tolerance", .least = 0.001, .most = 1000};
// 1 does for the glTF platform what --godot does for an export.
inline constexpr cook::SettingSpec kForGodot{.key = "godot", .least = 0, .most = 1, .whole = true};

// Writes the package being cooked as a .glb, unless the actor has no parts. It reads both of those.
Result<> write_actor_glb(cook::Context& context, const Actor& actor, std::span<const gltf::Animation> animations);

}  // namespace granary::kinds
