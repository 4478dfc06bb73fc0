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

Result<Performance> load_performance(Opener& opener, const kinds::Opened& opened, std::string_view name_or_file,
                                     const kinds::OpenOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(std::optional<kinds::LoadedClip> clip,
              in_file(opened.package, opener.clip_to_play(opened, name_or_file, warnings)));
  Performance performance;
  if (!clip) return performance;
  if (options.effects == kinds::EffectUse::Play) {
    const std::string& referrer = clip->script ? clip->script_package : opened.package;
    performance.cues = kinds::load_cues(opened.library, referrer, events_of(opened, *clip), warnings);
  }
  performance.motion = kinds::motion_of(std::move(*clip));
  return performance;
}

}  // namespace granary::tasks
