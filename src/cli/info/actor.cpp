#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/info/description.hpp"

namespace granary::cli {
namespace {

void describe_variants(Description& out, std::string_view key, std::string_view heading,
                       const std::vector<content::VariantEntry>& variants) {
  out.list(key, heading, variants, [&](const content::VariantEntry& variant) {
    out.json.field("index", variant.index);
    out.json.field("model", variant.model);
    out.json.field("present", variant.present);
    return fmt::format("{}: {}{}", variant.index, variant.model, variant.present ? "" : " (missing)");
  });
}

}  // namespace

void describe_actor(Description& out, const content::Subject& subject) {
  out.json.field("kind", "actor");
  out.json.field("model", subject.actor.parts[0].package);
  out.json.field("lods", subject.lod_count);
  out.lines.push_back(fmt::format("Actor on {}, with {} of detail", subject.actor.parts[0].package,
                                  count_of(subject.lod_count, "level")));
  std::vector<const Model*> models(subject.actor.parts.size());
  for (size_t i = 0; i < models.size(); ++i) models[i] = subject.actor.parts[i].model.get();
  describe_models(out, models);
  out.json.key("animations").array([] {});
  describe_variants(out, "shapes", "Shapes", subject.shapes);
  describe_variants(out, "hair", "Hair", subject.hairs);
  out.list("clips", "Clips", subject.clips, [&](const ClipEntry& clip) {
    out.json.field("name", clip.name);
    out.json.field("file", clip.package);
    out.json.field("weight", clip.weight);
    return fmt::format("{}: {}", clip.name, clip.package);
  });
}

Result<> describe_motion_script(Description& out, const content::Input& input, Diagnostics& warnings) {
  GRANARY_TRY(const content::SourceClip source, content::load_clip(*input.files, input.package, warnings));
  const metin2::MotionScript& script = *source.script;
  out.json.field("kind", "motion");
  out.json.field("file", source.package);
  out.lines.push_back(fmt::format("Motion from {}; travel {}", source.package, out.vector("travel", script.travel)));
  describe_models(out, {});
  out.list("animations", "Animations", std::span(&source.clip, 1), [&](const Clip& clip) {
    size_t tracks = 0;
    for (const TrackGroup& group : clip.groups) tracks += group.tracks.size();
    return describe_clip(out, source.name, clip.duration, tracks);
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

}  // namespace granary::cli
