#pragma once

// Whether a clip was made for a model. No file records that, so it is told by the names of tracks and bones.

#include <algorithm>
#include <span>

#include "kinds/clip/load.hpp"

namespace granary::kinds {

struct ClipFit {
  size_t matched = 0;
  size_t tracks = 0;
  size_t bones = 0;

  // Clips carry spare tracks and leave bones at rest, but a fitting one shares half of the shorter list.
  bool fits() const { return 2 * matched >= std::min(tracks, bones); }
};

ClipFit clip_fit(const Clip& clip, const Model& model);

// kClipMisfit, with no file. `animation` and `model` are packages.
Diagnostic misfit(const ClipFit& fit, std::string_view animation, std::string_view model);

// Unless the clip fits one of the actor's bodies.
void warn_of_misfit(const LoadedClip& loaded, const Actor& actor, Diagnostics& warnings);

// Whether a file's clips are meant for another file's model. Exporters leave empty, unmoved models in such files.
bool needs_other_model(std::span<const Clip> clips, std::span<const Model> own_models);

}  // namespace granary::kinds
