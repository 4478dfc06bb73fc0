// Motion scripts (.msa), their sounds (.mss), and the lists of them. The animations themselves are in Granny files.

#include "kinds/kind.hpp"

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "kinds/clip/check.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/open.hpp"
#include "kinds/model/describe.hpp"

namespace granary::kinds {
namespace {

std::vector<std::string> animation_of(const Library& library, std::string_view package) {
  Diagnostics ignored;
  const auto script = read_with(metin2::read_motion_script, *library.files, package, ignored);
  if (!script) return {};
  return {resolve_file(*library.files, script->animation.path, package).package};
}

Result<> describe_motion_script(Description& out, const Describing& input) {
  GRANARY_TRY(const LibraryFile file, input.locate());
  GRANARY_TRY(const LoadedClip loaded, load_clip(file.library, file.package, input.warnings));
  const metin2::MotionScript& script = *loaded.script;
  out.json.field("kind", "motion");
  out.json.field("file", loaded.package);
  out.lines.push_back(fmt::format("Motion from {}; travel {}", loaded.package, out.vector("travel", script.travel)));
  describe_models(out, {});
  out.list("animations", "Animations", std::span(&loaded.clip, 1), [&](const Clip& clip) {
    size_t tracks = 0;
    for (const TrackGroup& group : clip.groups) tracks += group.tracks.size();
    return describe_animation(out, loaded.name, clip.duration, tracks);
  });
  out.list("hits", "Hits", script.hits, [&](const metin2::HitWindow& hit) {
    out.json.field("start", hit.start);
    out.json.field("end", hit.end);
    out.json.field("bone", hit.bone);
    return fmt::format("{:g} to {:g} s: {}", hit.start, hit.end, hit.bone);
  });
  out.list("events", "Events", script.events, [&](const metin2::MotionEvent& event) {
    out.json.field("time", event.time);
    out.json.field("type", event.type);
    out.json.field("file", event.file.path);
    return fmt::format("at {:g} s: type {} {}", event.time, event.type, event.file.path);
  });
  return {};
}

}  // namespace

void add_clip_kinds(KindTable& table) {
  table.rows.push_back({.name = "motion script",
                        .claims = is_motion_script_name,
                        .open = open_motion_script,
                        .parts = animation_of,
                        .check = check_motion_script,
                        .cross_check = cross_check_motion_scripts,
                        .needs_referrer = true,
                        .describe = describe_motion_script});
  table.rows.push_back({.name = "motion list",
                        .claims = [](std::string_view package) { return file_name_of(package) == kMotionListFile; },
                        .check = check_motion_list});
  table.rows.push_back({.name = "sound script",
                        .claims = [](std::string_view package) { return package.ends_with(".mss"); },
                        .check = check_sound_script});
}

}  // namespace granary::kinds
