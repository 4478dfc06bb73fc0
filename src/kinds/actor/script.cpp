#include "kinds/actor/script.hpp"

#include "base/virtual_path.hpp"
#include "kinds/clip/lists.hpp"

namespace granary::kinds {

Race race_of(std::string_view package, metin2::RaceScript script) {
  for (metin2::Variant& shape : script.shapes) {
    if (shape.model.path.empty()) shape.model = script.base_model;
  }
  return {.package = std::string(package), .script = std::move(script)};
}

Result<Race> load_race(const FileSource& files, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(metin2::RaceScript script, read_with(metin2::read_race_script, files, package, warnings));
  return race_of(package, std::move(script));
}

std::vector<Remap> remaps_of(const metin2::Variant& variant) {
  std::vector<Remap> remaps;
  remaps.reserve(variant.skins.size());
  for (const metin2::SkinRemap& skin : variant.skins) {
    remaps.push_back({.from = skin.source.path,
                      .to_path = skin.target.path,
                      .keeps = skin.target.path.empty(),
                      .line = skin.source.line});
  }
  return remaps;
}

std::string find_figure(const FileSource& files, const Race& race) {
  const metin2::RaceScript& script = race.script;
  const bool has_only_shapes = script.base_model.path.empty() && !script.shapes.empty();
  const Reference& model = has_only_shapes ? script.shapes[0].model : script.base_model;
  return resolve_file(files, model.path, race.package).package;
}

std::string find_motion_list(const FileSource& files, const Race& race) {
  const Reference& named = race.script.motion_list;
  if (!named.path.empty()) return resolve_file(files, named.path, race.package).package;
  const std::string beside = join_name(folder_of(race.package), kMotionListFile);
  return files.contains(beside) ? beside : "";
}

std::vector<ClipEntry> race_clips(const FileSource& files, const Race& race, Diagnostics& warnings) {
  if (const std::string list = find_motion_list(files, race); !list.empty()) {
    return clips_in_list(files, list, warnings);
  }
  follow_or_warn(files, race.script.motion_list, kNeedMotionList, race.package, warnings);
  const std::string model = find_figure(files, race);
  if (model.empty()) return {};
  return clips_around(source_library(files), model, warnings);
}

}  // namespace granary::kinds
