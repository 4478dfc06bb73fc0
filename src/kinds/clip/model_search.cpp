#include "kinds/clip/model_search.hpp"

#include <algorithm>
#include <set>

#include "base/virtual_path.hpp"
#include "kinds/actor/plan.hpp"
#include "kinds/clip/fit.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"

namespace granary::kinds {
namespace {

constexpr size_t kMaxFolders = 3;
// For each folder. Each costs a whole read, and a folder of downloads may hold thousands.
constexpr size_t kMaxCandidates = 200;

// Above "ymir work/pc/warrior" lie other figures.
bool is_figure_folder(std::string_view folder) {
  return folder.empty() || (folder.starts_with(kAssetFolder) && std::ranges::count(folder, '/') <= 2);
}

// The nearest first.
std::vector<std::string_view> folders_around(std::string_view package) {
  std::vector<std::string_view> folders{folder_of(package)};
  while (folders.size() < kMaxFolders && !is_figure_folder(folders.back())) {
    folders.push_back(folder_of(folders.back()));
  }
  return folders;
}

std::vector<std::string> scripts_named_after(std::string_view folder) {
  return {join_name(folder, file_name_of(folder)) + ".msm", join_name(folder, "shape.msm")};
}

// Player scripts lie at the client's root, away from the folder of their class. Empty if there is none.
std::string find_player_script(const Library& library, std::string_view folder) {
  for (const std::string_view place : {"", "msm", "root"}) {
    for (const std::string_view ending : {"_m.msm", "_w.msm", ".msm"}) {
      std::string script = join_name(place, file_name_of(folder)).append(ending);
      if (library.files->contains(script) && folder_of(model_of_script(library, script)) == folder) return script;
    }
  }
  return {};
}

// The files directly in a folder that pass `wanted`, the likeliest first.
std::vector<std::string> files_in(const Library& library, std::string_view folder,
                                  const std::function<bool(const std::string&)>& wanted) {
  Diagnostics ignored;
  std::vector<std::string> names;
  for (FileEntry& entry : library.files->list(folder, ignored).value_or(std::vector<FileEntry>())) {
    if (folder_of(entry.name) == folder && wanted(entry.name)) names.push_back(std::move(entry.name));
  }
  const auto rank = [owner = file_name_of(folder)](const std::string& name) {
    const std::string_view stem = stem_of(name);
    if (stem.ends_with("_novice")) return 0;
    if (stem == owner) return 1;
    return stem.starts_with(owner) ? 2 : 3;
  };
  std::ranges::stable_sort(names, {}, rank);
  names.resize(std::min(names.size(), kMaxCandidates));
  return names;
}

class Search {
 public:
  Search(const Library& library, std::string_view clip_package, const Clip& clip, const GetRigs& get_rigs)
      : library_(library), clip_package_(clip_package), clip_(clip), get_rigs_(get_rigs) {}

  FoundModel run() && {
    const std::vector<std::string_view> folders = folders_around(clip_package_);
    for (const auto step : {&Search::try_named_files, &Search::try_all_files}) {
      for (const std::string_view folder : folders) {
        (this->*step)(folder);
        if (most_matched_ > 0) return std::move(best_);
      }
    }
    return {};
  }

 private:
  void try_named_files(std::string_view folder) {
    for (const std::string& model : models_named_after(folder)) {
      if (most_matched_ == 0 && library_.files->contains(model)) try_model(model, true);
    }
    for (const std::string& script : scripts_named_after(folder)) {
      if (most_matched_ == 0 && library_.files->contains(script)) try_model(model_of_script(library_, script), true);
    }
    if (most_matched_ > 0) return;
    const std::string player = find_player_script(library_, folder);
    if (!player.empty()) try_model(model_of_script(library_, player), true);
  }

  void try_all_files(std::string_view folder) {
    for (const std::string& script : files_in(library_, folder, is_script_name)) {
      if (!is_close_) try_model(model_of_script(library_, script), true);
    }
    if (most_matched_ > 0) return;
    const auto may_be_model = [&](const std::string& name) {
      // One beside an .msa of its name is an animation.
      return is_granny_name(name) && !is_lod_name(name) &&
             !library_.files->contains(std::string(without_extension(name)) + ".msa");
    };
    for (const std::string& model : files_in(library_, folder, may_be_model)) {
      if (!is_close_) try_model(model, false);
    }
  }

  void try_model(const std::string& package, bool is_named) {
    // Once the clip itself has come up as a named model, names have proved nothing.
    if (package == clip_package_) trusts_names_ = false;
    if (package.empty() || package == clip_package_ || !tried_.insert(package).second) return;
    std::vector<Model> rigs = get_rigs_ ? get_rigs_(package, is_named && trusts_names_) : load_rigs(library_, package);
    ClipFit fit;
    for (const Model& rig : rigs) {
      const ClipFit own = clip_fit(clip_, rig);
      if (own.fits() && own.matched > fit.matched) fit = own;
    }
    // A later candidate must be better by a quarter: a class's armours differ by a few bones.
    if (4 * fit.matched <= 5 * most_matched_) return;
    most_matched_ = fit.matched;
    is_close_ = 5 * fit.matched >= 4 * fit.tracks;
    best_ = {.package = package, .rigs = std::move(rigs)};
  }

  const Library& library_;
  std::string_view clip_package_;
  const Clip& clip_;
  const GetRigs& get_rigs_;

  std::set<std::string> tried_;
  bool trusts_names_ = true;
  FoundModel best_;
  size_t most_matched_ = 0;
  bool is_close_ = false;  // The best has bones for four tracks in five.
};

}  // namespace

FoundModel find_model_for(const Library& library, std::string_view clip_package, const Clip& clip,
                          const GetRigs& get_rigs) {
  return Search(library, clip_package, clip, get_rigs).run();
}

std::vector<std::string> models_named_after(std::string_view folder) {
  const std::string owner = join_name(folder, file_name_of(folder));
  return {owner + "_novice.gr2", owner + ".gr2"};
}

std::string find_script_for(const Library& library, std::string_view around, std::string_view model) {
  for (const std::string_view folder : folders_around(around)) {
    std::vector<std::string> scripts{find_player_script(library, folder)};
    scripts.append_range(files_in(library, folder, is_script_name));
    for (const std::string& script : scripts) {
      if (!script.empty() && model_of_script(library, script) == model) return script;
    }
  }
  return {};
}

std::string find_script_that_fits(const Library& library, std::string_view clip_package, const Clip& clip) {
  for (const std::string& script : files_in(library, folder_of(clip_package), is_script_name)) {
    for (const Model& rig : load_rigs(library, model_of_script(library, script))) {
      if (const ClipFit fit = clip_fit(clip, rig); fit.matched > 0 && fit.fits()) return script;
    }
  }
  return {};
}

Diagnostic no_model_found() {
  return error(kNothingToShow,
               "it is a clip, and no model near it fits its tracks; open the model, and give this file to --motion");
}

}  // namespace granary::kinds
