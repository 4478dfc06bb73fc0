#include "content/clips.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "asset/spline.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "formats/granny/reader.hpp"
#include "formats/metin2/tables.hpp"

namespace granary::content {

Result<SourceClip> load_clip(const FileSource& files, std::string_view package, Diagnostics& warnings,
                             std::string_view name) {
  SourceClip source{.name = std::string(name.empty() ? stem_of(package) : name), .package = std::string(package)};
  if (package.ends_with(".msa")) {
    GRANARY_TRY(source.script, read_with(metin2::read_motion_script, files, package, warnings));
    const metin2::Reference& animation = source.script->animation;
    const Resolved found = resolve_file(files, animation.path, package);
    if (!found) {
      return Failure(error(kMissingClip, "the animation {} is missing; {}", animation.path, found.places())
                         .in(package)
                         .at_line(animation.line));
    }
    source.package = found.package;
  }
  GRANARY_TRY(granny::Document document, read_with(granny::read_document, files, source.package, warnings));
  if (document.clips.empty()) return Failure(error(kNoAnimation, "it holds no animation").in(source.package));
  const auto named = source.script ? document.clips.end() : std::ranges::find(document.clips, name, &Clip::name);
  source.clip = std::move(named == document.clips.end() || name.empty() ? document.clips.front() : *named);
  return source;
}

Result<std::vector<ClipEntry>> clips_in_list(const FileSource& files, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(const auto rows, read_with(metin2::read_motion_list, files, package, warnings));
  std::vector<ClipEntry> clips;
  std::map<std::string, int> uses;
  for (const metin2::MotionRow& row : rows) {
    Resolved found = resolve_file(files, row.file.path, package);
    if (!found) {
      warnings.push_back(warning(kMissingClip, "the clip {} is missing; {}", row.file.path, found.places())
                             .in(package)
                             .at_line(row.file.line));
      continue;
    }
    const std::string base = row.mode == "general" ? row.name : row.mode + '/' + row.name;
    std::string name = base;
    while (!uses.try_emplace(name, 1).second) name = base + '_' + std::to_string(++uses[base]);
    clips.push_back({std::move(name), std::move(found.package), static_cast<float>(row.weight)});
  }
  return clips;
}

Result<std::vector<ClipEntry>> clips_in_folder(const FileSource& files, std::string_view folder) {
  Diagnostics ignored;
  GRANARY_TRY(const std::vector<FileEntry> entries, files.list(folder, ignored));
  const size_t prefix_size = join_name(folder, "").size();
  std::vector<ClipEntry> clips;
  for (const FileEntry& entry : entries) {
    if (!entry.name.ends_with(".msa")) continue;
    clips.push_back({std::string(without_extension(entry.name).substr(prefix_size)), entry.name});
  }
  std::ranges::sort(clips, {}, &ClipEntry::name);
  return clips;
}

Result<ClipEntry> find_clip(std::span<const ClipEntry> clips, std::string_view name) {
  if (const auto exact = std::ranges::find(clips, name, &ClipEntry::name); exact != clips.end()) return *exact;
  const std::string wanted = package_name(name);
  const auto is_called = [&](std::string_view clip_name) {
    return std::ranges::find_if(clips,
                                [&](const ClipEntry& clip) { return equal_ignoring_case(clip.name, clip_name); });
  };
  // A player has a `wait` for each kind of weapon; the plain one is in general/.
  for (const std::string& spelling : {wanted, "general/" + wanted}) {
    if (const auto clip = is_called(spelling); clip != clips.end()) return *clip;
  }
  std::vector<std::string> names;
  std::set<std::string_view> packages;
  const ClipEntry* first = nullptr;
  for (const ClipEntry& clip : clips) {
    const std::string path = '/' + clip.package;
    if (!path.ends_with('/' + wanted) && !without_extension(path).ends_with('/' + wanted)) continue;
    if (packages.insert(clip.package).second) names.push_back(clip.name);
    if (first == nullptr) first = &clip;
  }
  if (names.size() == 1) return *first;
  if (!names.empty()) return fail(kUnknownMotion, "the clip {} could be any of {}", name, join(names, ", "));
  if (clips.empty()) return fail(kUnknownMotion, "{} is no file, and there are no clips to choose from", name);

  for (const ClipEntry& clip : clips) names.push_back(clip.name);
  const std::string_view near = nearest_match(wanted, std::vector<std::string_view>(names.begin(), names.end()));
  return fail(kUnknownMotion, "there is no clip or file {}{}; the clips are {}", name,
              near.empty() ? "" : " (did you mean " + std::string(near) + "?)", join(names, ", "));
}

ClipFit clip_fit(const Clip& clip, const Model& model) {
  const TrackGroup* group = choose_group(clip, model);
  const std::vector<const Track*> bound = bind_tracks(group, model.skeleton);
  return {.matched = bound.size() - std::ranges::count(bound, nullptr),
          .tracks = group ? group->tracks.size() : 0,
          .bones = bound.size()};
}

bool needs_other_model(std::span<const Clip> clips, std::span<const Model> own_models) {
  return !clips.empty() && std::ranges::all_of(own_models, [&](const Model& model) {
    return model.meshes.empty() && clip_fit(clips[0], model).matched == 0;
  });
}

}  // namespace granary::content
