#include "kinds/clip/fit.hpp"

#include "asset/spline.hpp"

namespace granary::kinds {

ClipFit clip_fit(const Clip& clip, const Model& model) {
  const TrackGroup* group = choose_group(clip, model);
  const std::vector<const Track*> bound = bind_tracks(group, model.skeleton);
  return {.matched = bound.size() - std::ranges::count(bound, nullptr),
          .tracks = group ? group->tracks.size() : 0,
          .bones = bound.size()};
}

Diagnostic misfit(const ClipFit& fit, std::string_view animation, std::string_view model) {
  return warning(kClipMisfit, "only {} of the {} tracks of {} name a bone of {}", fit.matched, fit.tracks, animation,
                 model);
}

void warn_of_misfit(const LoadedClip& loaded, const Actor& actor, Diagnostics& warnings) {
  for (const Part& part : actor.parts) {
    if (part.attachment == Attachment::Body && clip_fit(loaded.clip, *part.model).fits()) return;
  }
  const Part& body = actor.parts[0];
  warnings.push_back(misfit(clip_fit(loaded.clip, *body.model), loaded.package, body.package).in(loaded.package));
}

bool needs_other_model(std::span<const Clip> clips, std::span<const Model> own_models) {
  if (clips.empty()) return false;
  return std::ranges::all_of(
      own_models, [&](const Model& model) { return model.meshes.empty() && clip_fit(clips[0], model).matched == 0; });
}

}  // namespace granary::kinds
