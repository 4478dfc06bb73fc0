#pragma once

// Reading what `granary import` wrote, and comparing it with an original.

#include <nlohmann/json.hpp>

#include "asset/actor.hpp"
#include "asset/clip.hpp"
#include "support/process.hpp"

namespace granary::test {

inline constexpr float kMillimetre = 0.1f;  // In the game's units.

// Ends the test unless it succeeds.
Outcome must_run(std::vector<std::string> arguments);
// The JSON of `granary import`, whether or not it fails.
nlohmann::json run_import(const Path& input, const Path& output, std::vector<std::string> flags = {});
// Those of its findings, or that of its error.
std::vector<std::string> codes_in(const nlohmann::json& report);

Model model_in(const Path& gr2);
Clip clip_in(const Path& gr2);
Image picture_in(const Path& file);  // In Rgba8.

Part part_of(const Path& gr2, Attachment attachment = Attachment::Body, std::string bone = {});

// An actor's last part, at each of `moments` evenly spaced times of each clip: the places of all its vertices.
using Film = std::vector<std::vector<vec3>>;
Film film_of(const Actor& actor, const std::vector<Clip>& clips, int moments, Playback playback = Playback::InPlace);

// How far any vertex of either film ever is from the vertex of the other that stays nearest to it. Blender joins,
// splits and reorders vertices.
float distance_between(const Film& a, const Film& b);

}  // namespace granary::test
