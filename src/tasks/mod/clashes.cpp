#include "tasks/mod/clashes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/actor/script.hpp"
#include "kinds/map/check_properties.hpp"

namespace granary::tasks {
namespace {

using Names = std::vector<std::string>;

// A binary table cuts its names at 24 bytes.
bool names_differ(std::string_view theirs, std::string_view ours) {
  constexpr size_t kShortestCut = 20;
  if (theirs.empty() || ours.empty()) return false;
  return theirs.size() >= kShortestCut ? !ours.starts_with(theirs) : theirs != ours;
}

// A row that is gone is no clash.
bool paths_differ(const metin2::Reference& theirs, const metin2::Reference& ours) {
  return !ours.path.empty() && package_name(theirs.path) != package_name(ours.path);
}

Names differences(const kinds::Item& theirs, const kinds::Item& ours) {
  Names parts;
  if (paths_differ(theirs.icon, ours.icon)) parts.emplace_back("icon");
  if (paths_differ(theirs.model, ours.model)) parts.emplace_back("model");
  const auto record = [](const kinds::Item& item) { return std::tie(item.values, item.specular, item.cells); };
  if (theirs.has_record && ours.has_record && record(theirs) != record(ours)) parts.emplace_back("record");
  return parts;
}

Names differences(const kinds::Mob& theirs, const kinds::Mob& ours) {
  Names parts;
  if (!ours.race.empty() && theirs.race != ours.race) parts.emplace_back("script");
  const auto record = [](const kinds::Mob& mob) { return std::tie(mob.rank, mob.level); };
  if (theirs.has_record && ours.has_record && record(theirs) != record(ours)) parts.emplace_back("record");
  return parts;
}

// `theirs` may be null.
template <class Entry>
void compare(std::vector<Clash>& clashes, Clash clash, const Entry* theirs, const Entry& ours, bool compares_names) {
  if (theirs == nullptr) return;
  Names parts = differences(*theirs, ours);
  if (compares_names && names_differ(theirs->name, ours.name)) parts.emplace_back("name");
  if (parts.empty()) return;
  clash.number = ours.vnum;
  clash.message =
      fmt::format("the client has {}; the mod gives it another {}", label_of(*theirs), join(parts, " and "));
  clashes.push_back(std::move(clash));
}

Names packages_of(const metin2::Variant& variant) {
  Names packages;
  for (const metin2::Reference& file : metin2::files_of(variant)) packages.push_back(package_name(file.path));
  return packages;
}

void compare_scripts(std::vector<Clash>& clashes, const kinds::Race& theirs, const kinds::Race& ours) {
  for (const kinds::VariantList* list : {&kinds::kShapes, &kinds::kHair}) {
    const std::vector<metin2::Variant>& taken = theirs.script.*list->variants;
    // A monster's only shape is its look, and another look is what a mod is for.
    if (taken.size() == 1 && taken[0].index == 0) continue;
    for (const metin2::Variant& variant : ours.script.*list->variants) {
      const auto twin = std::ranges::find(taken, variant.index, &metin2::Variant::index);
      if (twin == taken.end() || packages_of(*twin) == packages_of(variant)) continue;
      clashes.push_back({.kind = list->noun,
                         .number = variant.index,
                         .file = theirs.package,
                         .message = fmt::format("{} has {} {}, with {}; the mod gives it other files", theirs.package,
                                                list->noun, variant.index, package_name(twin->model.path))});
    }
  }
}

void compare_properties(std::vector<Clash>& clashes, const FileSource& before, const FileSource& after,
                        const Names& packages) {
  const kinds::PropertyIndex taken = kinds::index_properties(before).value_or(kinds::PropertyIndex());
  Diagnostics ignored;
  for (const std::string& package : packages) {
    const auto ours = kinds::read_with(metin2::read_property, after, package, ignored);
    const auto twin = ours ? taken.find(ours->id) : taken.end();
    if (twin == taken.end() || twin->second == package) continue;
    // The mod may replace that file too.
    const auto theirs = kinds::read_with(metin2::read_property, after, twin->second, ignored);
    if (!theirs || theirs->id != ours->id || kinds::meaning_of(*theirs) == kinds::meaning_of(*ours)) continue;
    clashes.push_back(
        {.kind = "property",
         .number = ours->id,
         .file = twin->second,
         .message = fmt::format("{} has the id {}; the mod gives it to {}", twin->second, ours->id, package)});
  }
}

}  // namespace

std::vector<Clash> number_clashes(const kinds::Tables& before, const kinds::Tables& after, bool compares_names) {
  const kinds::TableFiles& files = before.files;
  std::vector<Clash> clashes;
  for (const kinds::Item& ours : after.items) {
    const kinds::Item* theirs = before.item(ours.vnum);
    const std::string& file = theirs != nullptr && theirs->has_record ? files.items : files.item_list;
    compare(clashes, {.kind = "item", .file = file}, theirs, ours, compares_names);
  }
  for (const kinds::Mob& ours : after.mobs) {
    const kinds::Mob* theirs = before.mob(ours.vnum);
    const std::string& file = theirs != nullptr && theirs->has_record ? files.mobs : files.race_list;
    compare(clashes, {.kind = "mob", .file = file}, theirs, ours, compares_names);
  }
  return clashes;
}

std::vector<Clash> file_clashes(const FileSource& before, const FileSource& after,
                                std::span<const std::string> packages) {
  std::vector<Clash> clashes;
  Names properties;
  Diagnostics ignored;
  for (const std::string& package : packages) {
    if (metin2::is_property_name(package)) properties.push_back(package);
    if (!kinds::is_script_name(package)) continue;
    const Result<kinds::Race> theirs = kinds::load_race(before, package, ignored);
    const Result<kinds::Race> ours = kinds::load_race(after, package, ignored);
    if (theirs && ours) compare_scripts(clashes, *theirs, *ours);
  }
  if (!properties.empty()) compare_properties(clashes, before, after, properties);
  return clashes;
}

}  // namespace granary::tasks
