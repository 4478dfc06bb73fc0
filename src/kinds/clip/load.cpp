#include "kinds/clip/load.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "asset/spline.hpp"
#include "base/encoding.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/granny/reader.hpp"
#include "formats/metin2/sound_script.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/game_folders.hpp"

namespace granary::kinds {
namespace {

// Exporters name an animation after the artist's scene file, or not at all.
std::string artists_name(const Clip& clip) {
  const bool is_path = clip.name.find_first_of("/\\") != std::string::npos;
  return is_path ? std::string(stem_of(package_name(clip.name))) : clip.name;
}

Clip outline_of(const granary_clip& view) {
  TrackGroup group;
  for (uint32_t i = 0, count = granary_clip_track_count(&view); i < count; ++i) {
    group.tracks.push_back({.name = to_utf8(granary_clip_track_name(&view, i))});
  }
  return {.name = to_utf8(view.name), .duration = view.duration, .groups = {std::move(group)}};
}

Result<std::vector<LoadedClip>> load_clips(const Library& library, std::string_view package, Diagnostics& warnings) {
  if (library.is_cooked) {
    GRANARY_TRY(const cooked::File scene, open_cooked(library, package, GRANARY_KIND_SCENE));
    return clips_of(package, scene);
  }
  GRANARY_TRY(granny::Document document, read_with(granny::read_document, *library.files, package, warnings));
  return clips_of(package, std::move(document.clips));
}

// A script that cannot be read is a warning, and the clip is silent.
std::vector<ClipEvent> sounds_of(const FileSource& files, std::string_view motion_script, Diagnostics& warnings) {
  const std::string package = sound_script_of(motion_script);
  if (package.empty() || !files.contains(package)) return {};
  const auto sounds = or_warn(read_with(metin2::read_sound_script, files, package, warnings), warnings);
  if (!sounds) return {};
  std::vector<ClipEvent> events;
  events.reserve(sounds->size());
  for (const metin2::TimedSound& sound : *sounds) {
    events.push_back({.type = kSoundEvent,
                      .start = sound.time,
                      .end = sound.time,
                      .file = follow_or_keep(files, sound.file, kNeedSound, package, warnings)});
  }
  return events;
}

}  // namespace

std::shared_ptr<const Motion> motion_of(LoadedClip loaded) {
  if (loaded.cooked) return loaded.cooked;
  return std::make_shared<const SplineMotion>(std::move(loaded.clip));
}

std::vector<LoadedClip> clips_of(std::string_view package, std::vector<Clip> clips) {
  std::vector<LoadedClip> loaded;
  std::set<std::string> taken;
  for (Clip& clip : clips) {
    std::string name = artists_name(clip);
    if (clips.size() == 1 || name.empty()) name = stem_of(package);
    while (!taken.insert(name).second) name += '_' + std::to_string(loaded.size() + 1);
    loaded.push_back({.name = std::move(name), .package = std::string(package), .clip = std::move(clip)});
  }
  return loaded;
}

std::vector<LoadedClip> clips_of(std::string_view package, const cooked::File& scene) {
  std::vector<Clip> outlines(scene.view.clip_count);
  for (uint32_t i = 0; i < outlines.size(); ++i) outlines[i] = outline_of(granary_file_clip(&scene.view, i));
  std::vector<LoadedClip> loaded = clips_of(package, std::move(outlines));
  for (uint32_t i = 0; i < loaded.size(); ++i) loaded[i].cooked = cooked::read_motion(scene, i);
  return loaded;
}

Result<LoadedClip> load_clip(const Library& library, std::string_view package, Diagnostics& warnings,
                             std::string_view name) {
  std::optional<metin2::MotionScript> script;
  std::string animation(package);
  if (is_motion_script_name(package)) {
    GRANARY_TRY(script, read_with(metin2::read_motion_script, *library.files, package, warnings));
    GRANARY_TRY(animation, follow(*library.files, script->animation, kNeedAnimation, package));
  }
  GRANARY_TRY(std::vector<LoadedClip> clips, load_clips(library, animation, warnings));
  if (clips.empty()) return Failure(error(kNoAnimation, "it holds no animation").in(library.file_of(animation)));

  // A script always plays its file's first animation.
  auto chosen = script ? clips.begin() : std::ranges::find(clips, name, &LoadedClip::name);
  if (chosen == clips.end()) chosen = clips.begin();
  chosen->name = name.empty() ? stem_of(package) : name;
  if (script) chosen->script_package = package;
  chosen->script = std::move(script);
  return std::move(*chosen);
}

std::string sound_script_of(std::string_view motion_script) {
  if (!motion_script.starts_with(kAssetFolder)) return {};
  return join_name("sound", without_extension(motion_script).substr(kAssetFolder.size())) + ".mss";
}

Result<ClipEntry> read_motion_script(const FileSource& files, ClipEntry entry, Diagnostics& warnings) {
  if (!is_motion_script_name(entry.package)) return entry;
  const std::string package = entry.package;
  GRANARY_TRY(const metin2::MotionScript script, read_with(metin2::read_motion_script, files, package, warnings));
  GRANARY_TRY(entry.package, follow(files, script.animation, kNeedAnimation, package));
  entry.travel = script.travel;
  entry.events.append_range(events_of(files, package, script, warnings));
  entry.events.append_range(sounds_of(files, package, warnings));
  entry.combo = script.combo;
  entry.loop = script.loop;
  return entry;
}

std::vector<ClipEvent> events_of(const FileSource& files, std::string_view package, const metin2::MotionScript& script,
                                 Diagnostics& warnings) {
  std::vector<ClipEvent> events;
  events.reserve(script.hits.size() + script.events.size());
  for (const metin2::HitWindow& hit : script.hits) {
    events.push_back({.type = kHitEvent,
                      .start = hit.start,
                      .end = hit.end,
                      .bone = hit.bone,
                      .weapon_length = hit.weapon_length,
                      .blow = hit.blow});
  }
  for (const metin2::MotionEvent& event : script.events) {
    const Need need = need_by_extension(event.file, kNeedEffect);
    const float end = std::min(event.time + event.duration, std::numeric_limits<float>::max());
    events.push_back({.type = event.type,
                      .start = event.time,
                      .end = std::max(end, event.time),
                      .bone = event.bone,
                      .file = follow_or_keep(files, event.file, need, package, warnings),
                      .position = event.position,
                      .follows = event.follows,
                      .blow = event.blow,
                      .spheres = event.spheres});
  }
  return events;
}

}  // namespace granary::kinds
