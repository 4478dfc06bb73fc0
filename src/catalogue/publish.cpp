#include "catalogue/publish.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/cook_folders.hpp"
#include "base/os/system.hpp"
#include "base/virtual_path.hpp"
#include "catalogue/making.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/name_index.hpp"
#include "tasks/outputs.hpp"

namespace granary::catalogue {
namespace {

constexpr std::string_view kPlatform = "catalogue";

// The client, and a source for each order. That has the name of the order's file and holds its description, so the
// engine makes the file again when the order changes, as well as when anything that was read for it does.
class OrderedSources final : public FileSource {
 public:
  OrderedSources(const kinds::NameIndex& client, const Orders& orders) : client_(client), orders_(orders) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    GRANARY_TRY(std::vector<FileEntry> files, client_.list(folder, problems));
    std::erase_if(files, [&](const FileEntry& file) { return orders_.contains(file.name); });
    const ptrdiff_t own = std::ssize(files);
    const std::string prefix = join_name(folder, "");
    for (const auto& [name, order] : orders_) {
      if (name.starts_with(prefix)) files.push_back({.name = name, .version = version_of(order)});
    }
    std::ranges::inplace_merge(files, files.begin() + own, {}, &FileEntry::name);
    return files;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    const auto order = orders_.find(name);
    return order == orders_.end() ? client_.version(name) : version_of(order->second);
  }

  Result<Bytes> read(std::string_view name) const override {
    const auto order = orders_.find(name);
    return order == orders_.end() ? client_.read(name) : to_bytes(describe(order->second));
  }

 private:
  static FileVersion version_of(const Order& order) { return {.token = hash_text(describe(order)).low}; }

  const kinds::NameIndex& client_;
  const Orders& orders_;
};

cook::Recipe site_recipe(const Orders& orders, Studio* studio) {
  const auto make = [&orders, studio](cook::Context& context) -> Result<> {
    const Workshop workshop{
        .files = context, .studio = studio, .needs = [&](const std::string& name) { context.needs(name); }};
    GRANARY_TRY(Bytes bytes, make_file(orders.at(context.name()), workshop, context.diagnostics()));
    context.write("", std::move(bytes));
    return {};
  };
  // It draws on most of the program, so each release makes every file again.
  return {.name = "site",
          .version = kMakingVersion,
          .libraries = fmt::format("{} granary {}", image::library_versions(), GRANARY_RELEASE),
          .claims = [&orders](std::string_view name) { return orders.contains(name); },
          .cook = make};
}

// All but the textures, which ship if a model needs them.
std::vector<cook::Glob> roots_of(const Orders& orders) {
  std::set<std::string_view> tops;
  for (const auto& [name, order] : orders) tops.insert(std::string_view(name).substr(0, name.find('/')));
  tops.erase(kTextureFolder);
  return std::vector<cook::Glob>(tops.begin(), tops.end());
}

// Where there is no cache folder to write to, they lie beside the site.
std::string records_for(const Path& output, const Path& chosen) {
  std::vector<Path> places;
  if (!chosen.empty()) places.push_back(chosen);
  for (const auto& [variable, below] :
       {std::pair("XDG_CACHE_HOME", "granary/sites"), std::pair("LOCALAPPDATA", "granary/sites"),
        std::pair("HOME", ".cache/granary/sites")}) {
    const std::string folder = os::variable(variable);
    if (!folder.empty()) places.push_back(to_path(folder) / below);
  }
  const std::string own = to_string(hash_text(to_text(output)));
  for (const Path& place : places) {
    const Path folder = real_path(place / own);
    if (!tasks::is_within(folder, output) && real_disk().make_folders(to_text(folder))) return to_text(folder);
  }
  return to_text(output.parent_path() / kCookStateName / own);
}

// The engine takes the files that a manifest lists for its own, so it must not meet one of a cook's.
Result<> check_output(const Path& output, std::span<const Path> roots) {
  const std::string folder = to_text(output);
  const Result<Bytes> manifest = real_disk().read(join_name(folder, cook::kManifestName));
  const bool is_site = manifest && as_text(*manifest).contains(fmt::format("\nplatform {}", kPlatform));
  if (manifest && !is_site && as_text(*manifest).contains("\nplatform ")) {
    return fail(kUsage, "'{}' holds cooked files; give the site a folder of its own", folder);
  }
  // A run that was stopped has left these, and no manifest yet.
  const auto is_foreign = [](const FolderEntry& entry) {
    constexpr auto kOwn = std::to_array<std::string_view>(
        {"catalogue.json", "clips", "data", "figures", "icons", "index.html", "models", "movies", "page", "pictures"});
    return !entry.name.starts_with('.') && entry.name != kTextureFolder && !std::ranges::contains(kOwn, entry.name);
  };
  const bool holds_others =
      !is_site && std::ranges::any_of(real_disk().list(folder, false).value_or(std::vector<FolderEntry>()), is_foreign);
  for (const Path& given : roots) {
    const Path root = real_path(given);
    if (root == output || (tasks::is_within(output, root) && holds_others)) {
      return fail(kUsage, "a site in '{}' would lie among the sources; give it a folder of its own", folder);
    }
    if (tasks::is_within(root, output)) {
      return fail(kUsage, "a site in '{}' would publish the client with it; give it a folder of its own", folder);
    }
  }
  return {};
}

}  // namespace

Result<Published> publish(const PublishRequest& request, Diagnostics& problems) {
  const Path output = real_path(request.output);
  GRANARY_CHECK(check_output(output, request.client.roots));
  client::ClientOptions client_options = request.client;
  client_options.excluded.push_back(output);
  GRANARY_TRY(const auto client, client::open_client(client_options, problems));
  GRANARY_TRY(std::vector<FileEntry> listing, client->list("", problems));
  make_warnings(problems);
  const kinds::NameIndex files(*client, std::move(listing));
  GRANARY_TRY(SitePlan plan, plan_site(files, client_options, request.site, false, problems));
  GRANARY_CHECK(real_disk().make_folders(to_text(output)));

  const OrderedSources sources(files, plan.orders);
  const cook::Project project{
      .source = &sources,
      .platforms = {{.name = std::string(kPlatform), .recipes = {site_recipe(plan.orders, request.studio)}}},
      .config = {.roots = roots_of(plan.orders), .local_cache_bytes = 0},
      .output = to_text(output),
      .state_apart = records_for(output, request.records)};
  GRANARY_TRY(cook::CookReport report, cook::cook(project, request.cooking));
  append(problems, std::move(report.diagnostics), {});
  append(problems, std::exchange(report.platforms[0].diagnostics, {}), {});
  return Published{.catalogue = std::move(plan.catalogue),
                   .summary = std::move(plan.summary),
                   .files = std::move(report.platforms[0])};
}

}  // namespace granary::catalogue
