// Maps and their sectors, and the files that say what stands on them and how they are lit.

#include "formats/metin2/property.hpp"
#include "kinds/map/check.hpp"
#include "kinds/map/check_properties.hpp"
#include "kinds/map/describe.hpp"
#include "kinds/map/load.hpp"
#include "kinds/map/recipes.hpp"
#include "kinds/map/source.hpp"

namespace granary::kinds {
namespace {

Result<> open_map(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& options, Diagnostics& problems) {
  GRANARY_TRY(opened.content, load_world(opened.library, opened.package, options, problems));
  return {};
}

}  // namespace

void add_map_kinds(KindTable& table) {
  table.rows.push_back({.name = "map",
                        .claims = is_setting_name,
                        .find = find_map,
                        .cooked_as = GRANARY_KIND_MAP,
                        .open = open_map,
                        .cross_check = cross_check_maps,
                        .describe = describe_world,
                        .describe_cooked = describe_cooked_map,
                        .recipes = map_recipes});
  table.rows.push_back({.name = "sector",
                        .find = find_sector,
                        .cooked_as = GRANARY_KIND_SECTOR,
                        .open = open_map,
                        .describe = describe_world,
                        .describe_cooked = describe_cooked_sector});
  table.rows.push_back({.name = "property",
                        .claims = metin2::is_property_name,
                        .check = check_property,
                        .cross_check = cross_check_properties});
  table.rows.push_back({.name = "environment",
                        .claims = [](std::string_view package) { return package.ends_with(".msenv"); },
                        .check = check_environment});
}

}  // namespace granary::kinds
