// Race scripts (.msm), and the shapes and hair that they are cooked to.

#include "kinds/actor/check.hpp"
#include "kinds/actor/describe.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/actor/recipes.hpp"

namespace granary::kinds {
namespace {

Result<> open_actor(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(const Figure figure, load_figure(opened.library, opened.package, warnings));
  return open_figure(opened, figure, outfit, options, warnings);
}

Result<> open_variant(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(VariantPlan variant, load_cooked_variant(opened.library, opened.package, warnings));
  return open_figure(opened, variant_figure(opened.package, std::move(variant)), outfit, options, warnings);
}

}  // namespace

void add_actor_kinds(KindTable& table) {
  table.rows.push_back({.name = "actor",
                        .claims = is_script_name,
                        .cooked_as = GRANARY_KIND_ACTOR,
                        .open = open_actor,
                        .in_batch = [](std::string_view) { return InBatch::Always; },
                        .check = check_race_script,
                        .cross_check = cross_check_races,
                        .describe = describe_actor,
                        .describe_cooked = describe_cooked_actor,
                        .recipes = actor_recipes});
  table.rows.push_back({.name = "variant",
                        .cooked_as = GRANARY_KIND_VARIANT,
                        .open = open_variant,
                        .describe_cooked = describe_cooked_variant});
}

}  // namespace granary::kinds
