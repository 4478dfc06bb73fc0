#pragma once

// Clips for glTF, in `granary export` and on the gltf platform alike.

#include <functional>

#include "formats/gltf/actor.hpp"
#include "kinds/clip/load.hpp"

namespace granary::kinds {

// A cooked clip is traced as it plays on `actor`.
gltf::Animation to_animation(LoadedClip loaded, const Actor& actor, Playback playback);

using LoadClip = std::function<Result<LoadedClip>(const ClipEntry&, Diagnostics&)>;

// Calls `load` on all cores. A clip that cannot be read is left out, with a warning.
std::vector<gltf::Animation> load_animations(std::span<const ClipEntry> clips, const LoadClip& load, const Actor& actor,
                                             Playback playback, Diagnostics& warnings);

}  // namespace granary::kinds
