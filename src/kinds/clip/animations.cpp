#include "kinds/clip/animations.hpp"

#include "base/parallel.hpp"

namespace granary::kinds {

gltf::Animation to_animation(LoadedClip loaded, const Actor& actor, Playback playback) {
  if (loaded.cooked) loaded.clip = gltf::trace_motion(*loaded.cooked, actor, playback);
  return {.name = std::move(loaded.name), .clip = std::move(loaded.clip), .script = std::move(loaded.script)};
}

std::vector<gltf::Animation> load_animations(std::span<const ClipEntry> clips, const LoadClip& load, const Actor& actor,
                                             Playback playback, Diagnostics& warnings) {
  std::vector<std::optional<gltf::Animation>> loaded(clips.size());
  std::vector<Diagnostics> found(clips.size());
  parallel_for(clips.size(), [&](size_t i) {
    std::optional<LoadedClip> clip = or_warn(load(clips[i], found[i]), found[i]);
    if (!clip) return;
    loaded[i] = to_animation(std::move(*clip), actor, playback);
    if (loaded[i]->script) loaded[i]->weight = static_cast<uint32_t>(static_cast<uint64_t>(clips[i].weight));
  });

  std::vector<gltf::Animation> animations;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (loaded[i]) animations.push_back(std::move(*loaded[i]));
    append(warnings, std::move(found[i]), clips[i].package);
  }
  return animations;
}

}  // namespace granary::kinds
