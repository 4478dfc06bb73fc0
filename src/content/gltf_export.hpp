#pragma once

// An actor with its clips as glTF, for `granary export` and for the gltf platform alike.

#include <string>
#include <vector>

#include "content/subject.hpp"
#include "formats/gltf/actor.hpp"

namespace granary::content {

// The listed clips. One that cannot be read is left out, with a warning.
std::vector<gltf::Animation> load_animations(const FileSource& files, std::span<const ClipEntry> clips,
                                             Diagnostics& warnings);

// The clips that `wanted` names, each by name or file; one that cannot be read is an error. With none named, the clip
// that the subject was opened by, or else all of its own.
Result<std::vector<gltf::Animation>> choose_animations(const Subject& subject, std::span<const std::string> wanted,
                                                       Playback playback, Diagnostics& warnings);

// Warns of each clip that was made for another skeleton.
void check_fit(const Actor& actor, std::span<const gltf::Animation> animations, Diagnostics& warnings);

}  // namespace granary::content
