#include "content/model_search.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "content/actors.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "formats/granny/reader.hpp"

namespace granary::content {
namespace {

// Each costs a whole read, and a folder of downloads may hold thousands.
constexpr size_t kMaxCandidates = 200;

// The best fit among the file's models that can be seen.
ClipFit fit_of(const FileSource& files, std::string_view package, const Clip& clip) {
  Diagnostics ignored;
  const Result<granny::Document> document = read_with(granny::read_document, files, package, ignored);
  ClipFit best;
  if (!document) return best;
  for (const granny::SourceModel& source : document->models) {
    if (source.meshes.empty() || source.skeleton == granny::kNone) continue;
    const ClipFit fit = clip_fit(clip, {.name = source.name, .skeleton = document->skeletons[source.skeleton]});
    if (fit.fits() && fit.matched > best.matched) best = fit;
  }
  return best;
}

std::string base_model_of(const FileSource& files, std::string_view script) {
  Diagnostics ignored;
  const Result<Race> race = load_race(files, script, ignored);
  return race ? resolve_file(files, race->script.base_model.path, script).package : "";
}

// Player scripts lie at the client's root, away from the folder of their class.
std::string find_player_script(const FileSource& files, std::string_view folder) {
  for (const std::string_view place : {"", "msm", "root"}) {
    for (const std::string_view ending : {"_m.msm", "_w.msm", ".msm"}) {
      std::string script = join_name(place, file_name_of(folder)).append(ending);
      if (files.contains(script) && folder_of(base_model_of(files, script)) == folder) return script;
    }
  }
  return {};
}

// Above "ymir work/pc/warrior" lie other figures.
bool is_figure_folder(std::string_view folder) {
  return folder.empty() || (folder.starts_with("ymir work/") && std::ranges::count(folder, '/') <= 2);
}

// The files directly in `folder`.
std::vector<std::string> names_in(const FileSource& files, std::string_view folder) {
  Diagnostics ignored;
  std::vector<std::string> names;
  for (FileEntry& entry : files.list(folder, ignored).value_or(std::vector<FileEntry>())) {
    if (folder_of(entry.name) == folder) names.push_back(std::move(entry.name));
  }
  return names;
}

// The folder's scripts and then its Granny files, the likeliest first.
std::vector<std::string> candidates_in(const FileSource& files, std::string_view folder) {
  std::vector<std::string> names = names_in(files, folder);
  std::erase_if(names, [&](const std::string& name) {
    if (!is_granny_name(name)) return !name.ends_with(".msm");
    // One beside an .msa of its name is an animation.
    return is_lod_name(name) || files.contains(std::string(without_extension(name)) + ".msa");
  });
  const std::string_view owner = file_name_of(folder);
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    const std::string_view stem = stem_of(name);
    return std::array{!name.ends_with(".msm"), !stem.ends_with("_novice"), stem != owner, !stem.starts_with(owner)};
  });
  names.resize(std::min(names.size(), kMaxCandidates));
  return names;
}

std::string find_in(const FileSource& files, std::string_view folder, const Clip& clip) {
  std::vector<std::string> candidates = candidates_in(files, folder);
  if (std::string player = find_player_script(files, folder); !player.empty()) {
    candidates.insert(candidates.begin(), std::move(player));
  }
  std::string best;
  size_t most_matched = 0;
  for (std::string& candidate : candidates) {
    const bool is_script = candidate.ends_with(".msm");
    if (!is_script && best.ends_with(".msm")) break;
    const ClipFit fit = fit_of(files, is_script ? base_model_of(files, candidate) : candidate, clip);
    // A later candidate must be clearly better: a class's armours differ by a few bones.
    if (4 * fit.matched <= 5 * most_matched) continue;
    most_matched = fit.matched;
    best = std::move(candidate);
    if (5 * most_matched >= 4 * fit.tracks) break;
  }
  return best;
}

}  // namespace

std::vector<std::string> models_near(const FileSource& files, std::string_view clip_package) {
  std::vector<std::string_view> folders{folder_of(clip_package)};
  if (!is_figure_folder(folders[0])) folders.push_back(folder_of(folders[0]));
  std::vector<std::string> models;
  const auto add = [&](std::string name) {
    if (!files.contains(name)) return;
    if (name.ends_with(".msm")) name = base_model_of(files, name);
    if (!name.empty() && !std::ranges::contains(models, name)) models.push_back(std::move(name));
  };
  for (const std::string_view folder : folders) {
    const std::string owner = join_name(folder, file_name_of(folder));
    for (const char* ending : {"_novice.gr2", ".gr2"}) add(owner + ending);
    if (!models.empty()) return models;
  }
  for (const std::string_view folder : folders) {
    add(join_name(folder, file_name_of(folder)) + ".msm");
    add(join_name(folder, "shape.msm"));
    if (!models.empty()) return models;
  }
  for (const std::string_view folder : folders) {
    for (std::string& name : names_in(files, folder)) {
      if (name.ends_with(".msm")) add(std::move(name));
    }
    if (!models.empty()) return models;
  }
  return models;
}

std::string find_model_for(const FileSource& files, std::string_view clip_package, const Clip& clip) {
  std::string_view folder = folder_of(clip_package);
  for (int level = 0; level < 3; ++level, folder = folder_of(folder)) {
    if (std::string found = find_in(files, folder, clip); !found.empty()) return found;
    if (is_figure_folder(folder)) break;
  }
  return {};
}

}  // namespace granary::content
