#include "catalogue/site_plan.hpp"

#include "base/text.hpp"
#include "catalogue/codes.hpp"
#include "catalogue/page_files.hpp"
#include "kinds/name_index.hpp"
#include "tasks/codes.hpp"
#include "tasks/tables.hpp"

namespace granary::catalogue {
namespace {

std::string summary_of(const Entries& entries) {
  std::vector<std::string> counts{count_of(entries.items.size(), "item"), count_of(entries.mobs.size(), "monster"),
                                  count_of(entries.maps.size(), "map"), count_of(entries.effects.size(), "effect")};
  if (!entries.files.empty()) counts.push_back(count_of(entries.files.size(), "other file"));
  return join(counts, ", ");
}

}  // namespace

Result<SitePlan> plan_site(const kinds::NameIndex& files, const client::ClientOptions& client,
                           const SiteOptions& options, bool is_live, Diagnostics& warnings) {
  const Path& root = client.roots.front();
  if (files.entries().empty()) {
    return Failure(error(tasks::kEmptyClient, "there are no files in it").in(to_text(root)));
  }
  const kinds::Library library = kinds::source_library(files);
  const client::Input folder{.files = library.files, .is_folder = true, .root = root, .path = root};
  GRANARY_TRY(const kinds::Tables tables, tasks::read_tables(folder, client, warnings));

  SitePlan plan;
  Entries entries;
  Diagnostics found;
  const Planning planning{.library = library, .options = options, .orders = plan.orders, .warnings = found};
  plan_numbers(planning, tables, entries);
  plan_files(planning, files.entries(), tables.files.items.empty() && tables.files.mobs.empty(), entries);
  if (!options.only.empty() && entries.count() == 0) return fail(kNoEntries, "--only selects no entry");
  make_warnings(found);
  append(warnings, std::move(found), {});

  const Heading heading{.title = options.title, .locale = tables.locale, .is_live = is_live};
  plan.catalogue = whole_catalogue(heading, entries);
  plan.summary = summary_of(entries);
  add_given(plan.orders, "catalogue.json", plan.catalogue.text());
  add_data_files(plan.orders, heading, entries);
  for (const PageFile& file : page_files()) add_given(plan.orders, file.name, file.bytes);
  return plan;
}

void make_warnings(Diagnostics& problems) {
  for (Diagnostic& problem : problems) problem.severity = Severity::Warning;
}

}  // namespace granary::catalogue
