#include "content/gltf_export.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"

namespace granary::content {
namespace {

using LoadAnimation = std::function<Result<gltf::Animation>(const ClipEntry&, Diagnostics&)>;

gltf::Animation to_animation(SourceClip source) {
  return {std::move(source.name), std::move(source.clip), std::move(source.script)};
}

std::vector<gltf::Animation> load_all(std::span<const ClipEntry> clips, const LoadAnimation& load,
                                      Diagnostics& warnings) {
  std::vector<Result<gltf::Animation>> loaded(clips.size());
  std::vector<Diagnostics> found(clips.size());
  parallel_for(clips.size(), [&](size_t i) { loaded[i] = load(clips[i], found[i]); });

  std::vector<gltf::Animation> animations;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (loaded[i]) {
      if (loaded[i]->script) loaded[i]->weight = clips[i].weight;
      animations.push_back(std::move(*loaded[i]));
    } else {
      found[i].push_back(std::move(loaded[i].error()).as(Severity::Warning));
    }
    append(warnings, std::move(found[i]), clips[i].package);
  }
  return animations;
}

Result<gltf::Animation> load_animation(const Subject& subject, std::string_view name, Playback playback,
                                       Diagnostics& warnings) {
  if (subject.load_source_clip) return subject.load_source_clip(name, warnings).transform(to_animation);
  GRANARY_TRY(const auto motion, subject.load_motion(name, warnings));
  const Result<ClipEntry> entry = find_clip(subject.clips, name);
  return gltf::Animation{entry ? entry->name : std::string(stem_of(without_extension(package_name(name)))),
                         gltf::trace_motion(*motion, subject.actor, playback)};
}

}  // namespace

std::vector<gltf::Animation> load_animations(const FileSource& files, std::span<const ClipEntry> clips,
                                             Diagnostics& warnings) {
  const auto load = [&](const ClipEntry& clip, Diagnostics& found) {
    return load_clip(files, clip.package, found, clip.name).transform(to_animation);
  };
  return load_all(clips, load, warnings);
}

Result<std::vector<gltf::Animation>> choose_animations(const Subject& subject, std::span<const std::string> wanted,
                                                       Playback playback, Diagnostics& warnings) {
  std::vector<ClipEntry> listed = subject.clips;
  if (subject.kind == SubjectKind::Motion) {
    // A Granny file can hold several animations.
    std::erase_if(listed, [&](const ClipEntry& clip) {
      return clip.package != subject.package && clip.name != subject.default_clip;
    });
  }
  const auto load = [&](const ClipEntry& clip, Diagnostics& found) {
    return load_animation(subject, clip.name, playback, found);
  };
  std::vector<gltf::Animation> animations;
  if (wanted.empty()) animations = load_all(listed, load, warnings);
  for (const std::string& name : wanted) {
    GRANARY_TRY(animations.emplace_back(), load_animation(subject, name, playback, warnings));
  }
  return animations;
}

void check_fit(const Actor& actor, std::span<const gltf::Animation> animations, Diagnostics& warnings) {
  for (const gltf::Animation& animation : animations) {
    const auto fits = [&](const Part& part) { return clip_fit(animation.clip, *part.model).fits(); };
    if (std::ranges::any_of(actor.parts,
                            [&](const Part& part) { return part.attachment == Attachment::Body && fits(part); }))
      continue;
    warnings.push_back(
        warning(kClipMisfit, "few tracks of clip '{}' name a bone of {}", animation.name, actor.parts[0].package));
  }
}

}  // namespace granary::content
