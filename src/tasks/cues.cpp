#include "tasks/cues.hpp"

#include <algorithm>

#include "kinds/actor/effects.hpp"
#include "kinds/clip/lists.hpp"

namespace granary::tasks {
namespace {

// A source has them in its script, and a cooked clip in the actor that lists it.
std::vector<ClipEvent> events_of(const kinds::Opened& opened, const kinds::LoadedClip& clip) {
  Diagnostics told_when_loaded;
  if (clip.script) return kinds::events_of(*opened.library.files, clip.script_package, *clip.script, told_when_loaded);
  if (!opened.library.is_cooked) return {};
  std::vector<ClipEntry> entries = opened.clips;
  if (!opened.clips_around.empty()) {
    entries.append_range(kinds::clips_around(opened.library, opened.clips_around, told_when_loaded));
  }
  const auto entry = std::ranges::find_if(
      entries, [&](const ClipEntry& listed) { return listed.name == clip.name && listed.package == clip.package; });
  return entry == entries.end() ? std::vector<ClipEvent>() : entry->events;
}

}  // namespace

std::vector<Cue> load_cues(Opener& opener, const kinds::Opened& opened, std::string_view name_or_file,
                           const kinds::OpenOptions& options, Diagnostics& warnings) {
  if (name_or_file.empty()) name_or_file = opened.default_clip;
  if (name_or_file.empty() || options.effects != kinds::EffectUse::Play) return {};
  Diagnostics told_with_the_motion;
  const Result<kinds::LoadedClip> clip = opener.clip(opened, name_or_file, told_with_the_motion);
  if (!clip) return {};
  const std::string& referrer = clip->script ? clip->script_package : opened.package;
  return kinds::load_cues(opened.library, referrer, events_of(opened, *clip), warnings);
}

}  // namespace granary::tasks
