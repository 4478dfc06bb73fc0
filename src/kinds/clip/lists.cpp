#include "kinds/clip/lists.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/tables.hpp"
#include "kinds/actor/plan.hpp"
#include "kinds/clip/model_search.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/model/load.hpp"

namespace granary::kinds {
namespace {

bool holds_clip(const Library& library, std::string_view package) {
  if (!library.is_cooked) return is_motion_script_name(package);
  if (!is_granny_name(package)) return false;
  const Result<cooked::File> scene = open_cooked(library, package, GRANARY_KIND_SCENE);
  return scene && scene->view.clip_count > 0;
}

// Sorted by name.
std::vector<ClipEntry> clips_in_folder(const Library& library, std::string_view folder, Diagnostics& warnings) {
  Diagnostics passed_over;
  const auto entries = or_warn(library.files->list(folder, passed_over), warnings);
  if (!entries) return {};
  const size_t prefix_size = join_name(folder, "").size();
  std::vector<ClipEntry> clips;
  for (const FileEntry& entry : *entries) {
    if (!holds_clip(library, entry.name)) continue;
    clips.push_back({.name = std::string(without_extension(entry.name).substr(prefix_size)), .package = entry.name});
  }
  std::ranges::sort(clips, {}, &ClipEntry::name);
  return clips;
}

// The clips whose files' names end in `wanted`, with or without their extension; one for each file.
std::vector<const ClipEntry*> clips_by_file(std::span<const ClipEntry> clips, const std::string& wanted) {
  std::vector<const ClipEntry*> found;
  std::set<std::string_view> packages;
  for (const ClipEntry& clip : clips) {
    const std::string path = '/' + clip.package;
    const bool matches = path.ends_with('/' + wanted) || without_extension(path).ends_with('/' + wanted);
    if (matches && packages.insert(clip.package).second) found.push_back(&clip);
  }
  return found;
}

}  // namespace

std::vector<ClipEntry> clips_in_list(const FileSource& files, std::string_view list, Diagnostics& warnings) {
  const auto rows = or_warn(read_with(metin2::read_motion_list, files, list, warnings), warnings);
  if (!rows) return {};
  std::vector<ClipEntry> clips;
  std::map<std::string, int> uses;
  for (const metin2::MotionRow& row : *rows) {
    std::string package = follow_or_warn(files, row.file, kNeedClip, list, warnings);
    if (package.empty()) continue;
    const std::string base = row.mode == "general" ? row.name : row.mode + '/' + row.name;
    std::string name = base;
    while (!uses.try_emplace(name, 1).second) name = base + '_' + std::to_string(++uses[base]);
    clips.push_back({.name = std::move(name), .package = std::move(package), .weight = static_cast<float>(row.weight)});
  }
  return clips;
}

std::vector<ClipEntry> clips_around(const Library& library, std::string_view model, Diagnostics& warnings) {
  const std::string list = join_name(folder_of(model), kMotionListFile);
  if (library.files->contains(list)) return clips_in_list(*library.files, list, warnings);
  std::vector<ClipEntry> clips = clips_in_folder(library, folder_of(model), warnings);
  const std::string script = library.is_cooked ? find_script_for(library, model, model) : "";
  if (script.empty()) return clips;

  // The cooked actor remembers the names that the motion list gave.
  Diagnostics ignored;
  std::vector<ClipEntry> named = load_figure(library, script, ignored).value_or(Figure()).plan.clips;
  for (ClipEntry& clip : clips) {
    if (!std::ranges::contains(named, clip.name, &ClipEntry::name)) named.push_back(std::move(clip));
  }
  return named;
}

void add_clips(std::vector<ClipEntry>& clips, std::vector<ClipEntry> more) {
  std::set<std::string> taken;
  for (const ClipEntry& clip : clips) taken.insert(clip.name);
  for (ClipEntry& clip : more) {
    while (!taken.insert(clip.name).second) clip.name += "_2";
    clips.push_back(std::move(clip));
  }
}

Result<ClipEntry> find_clip(std::span<const ClipEntry> clips, std::string_view name) {
  if (const auto exact = std::ranges::find(clips, name, &ClipEntry::name); exact != clips.end()) return *exact;
  const std::string wanted = package_name(name);
  // A player has a `wait` for each kind of weapon; the plain one is in general/.
  for (const std::string& spelling : {wanted, "general/" + wanted}) {
    for (const ClipEntry& clip : clips) {
      if (equal_ignoring_case(clip.name, spelling)) return clip;
    }
  }

  const std::vector<const ClipEntry*> by_file = clips_by_file(clips, wanted);
  if (by_file.size() == 1) return *by_file[0];
  std::vector<std::string> names;
  if (!by_file.empty()) {
    for (const ClipEntry* clip : by_file) names.push_back(clip->name);
    return fail(kUnknownMotion, "the clip {} could be any of {}", name, join(names, ", "));
  }
  if (clips.empty()) return fail(kUnknownMotion, "{} is not a file, and there are no clips to choose from", name);
  for (const ClipEntry& clip : clips) names.push_back(clip.name);
  const std::string_view match = nearest_match(wanted, std::vector<std::string_view>(names.begin(), names.end()));
  return fail(kUnknownMotion, "there is no clip or file {}; the clips are {}{}", name, join(names, ", "),
              did_you_mean(match));
}

Result<LoadedClip> load_named_clip(const Opened& opened, std::string_view name, Diagnostics& warnings) {
  Result<ClipEntry> entry = find_clip(opened.clips, name);
  if (!entry && !opened.clips_around.empty()) {
    std::vector<ClipEntry> all = opened.clips;
    all.append_range(clips_around(opened.library, opened.clips_around, warnings));
    entry = find_clip(all, name);
  }
  GRANARY_CHECK(in_file(opened.library.file_of(opened.package), entry));
  const size_t place = std::ranges::find(opened.clips, *entry) - opened.clips.begin();
  if (place < opened.own_clips.size()) return *opened.own_clips[place];
  return load_clip(opened.library, entry->package, warnings, entry->name);
}

}  // namespace granary::kinds
