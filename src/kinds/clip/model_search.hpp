#pragma once

// The one search for the model that a clip was made for. It looks in the clip's folder and the two above it, but not
// above a figure's own folder, such as "ymir work/pc/warrior". The candidates are, in order:
//
//   1. folder by folder, the models named after it, then those of the scripts named so, of shape.msm, and of a player
//      class's script at the root
//   2. folder by folder, the models of any script, then any Granny file
//
// Each step reads only if those before it found nothing, since a cook repeats the search whenever any of that changes.

#include <functional>
#include <string>
#include <vector>

#include "asset/clip.hpp"
#include "kinds/opened.hpp"

namespace granary::kinds {

struct FoundModel {
  std::string package;      // Empty if no model fits.
  std::vector<Model> rigs;  // As GetRigs gave them.
};

// The skeletons of a Granny file's models. `is_named` is false for a mere guess, which may well be another clip.
using GetRigs = std::function<std::vector<Model>(const std::string& package, bool is_named)>;

// The first candidate whose bones fit. Many figures share half of their bones' names, so in step 2 that must be a
// close fit; failing that it is the best. By default the rigs come from load_rigs.
FoundModel find_model_for(const Library& library, std::string_view clip_package, const Clip& clip,
                          const GetRigs& get_rigs = {});

// The names that the models of a figure's folder may have, in step 1: a player class has a novice's and a plain one.
std::vector<std::string> models_named_after(std::string_view folder);

// The script in the folders around a package that dresses `model`; empty if there is none.
std::string find_script_for(const Library& library, std::string_view around, std::string_view model);

// A script beside the clip whose own model the clip fits; empty if there is none.
std::string find_script_that_fits(const Library& library, std::string_view clip_package, const Clip& clip);

// kNothingToShow, for a clip whose search has failed.
Diagnostic no_model_found();

}  // namespace granary::kinds
