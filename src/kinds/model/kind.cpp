// Granny files. One may hold models, animations or both.

#include "formats/granny/reader.hpp"
#include "kinds/collision/load.hpp"
#include "kinds/model/check.hpp"
#include "kinds/model/describe.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"
#include "kinds/model/open.hpp"
#include "kinds/model/recipes.hpp"

namespace granary::kinds {
namespace {

InBatch unless_lod(std::string_view package) { return is_lod_name(package) ? InBatch::Never : InBatch::Always; }

}  // namespace

void add_model_kinds(KindTable& table) {
  table.rows.push_back({.name = "model",
                        .claims = is_granny_name,
                        .sniffs = granny::is_granny,
                        .cooked_as = GRANARY_KIND_SCENE,
                        .open = open_granny,
                        .models = load_models,
                        .collision = load_model_collision,
                        .in_batch = unless_lod,
                        .check = check_granny,
                        .needs_referrer = true,
                        .describe = describe_granny,
                        .describe_cooked = describe_cooked_scene,
                        .recipes = model_recipes});
}

}  // namespace granary::kinds
