#include "tasks/project.hpp"

#include <algorithm>
#include <cassert>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/keys.hpp"
#include "kinds/table/recipes.hpp"
#include "tasks/game_cook.hpp"
#include "tasks/written_folders.hpp"

namespace granary::tasks {
namespace {

// All that granary.toml holds.
struct ProjectFile {
  cook::Config cook;
  std::vector<std::string> silence;
};

std::vector<std::string_view> names_of(std::span<const cook::Platform> platforms) {
  std::vector<std::string_view> names;
  names.reserve(platforms.size());
  for (const cook::Platform& platform : platforms) names.emplace_back(platform.name);
  return names;
}

std::vector<cook::SettingSpec> settings_of(std::span<const cook::Platform> platforms) {
  std::vector<cook::SettingSpec> settings;
  for (const cook::Platform& platform : platforms) {
    for (const cook::Recipe& recipe : platform.recipes) {
      for (const cook::SettingSpec& spec : recipe.settings) {
        const auto same_key = std::ranges::find(settings, spec.key, &cook::SettingSpec::key);
        assert(same_key == settings.end() || *same_key == spec);
        if (same_key == settings.end()) settings.push_back(spec);
      }
    }
  }
  return settings;
}

Result<ProjectFile> read_project_file(const ProjectOptions& options, std::span<const cook::Platform> known) {
  const std::string path = options.config_path();
  const Result<Bytes> bytes = real_disk().read(path);
  ProjectFile file;
  if (!bytes && options.config.empty() && bytes.error().is(kFileNotFound)) return file;
  if (!bytes) return Failure(bytes.error());
  const std::vector<cook::SettingSpec> settings = settings_of(known);
  const cook::ConfigVocabulary vocabulary{
      .settings = settings,
      .platforms = names_of(known),
      .other_tables = {{.name = "check", .key = "silence", .strings = &file.silence}}};
  GRANARY_TRY(file.cook, in_file(path, cook::read_config(as_text(*bytes), vocabulary)));
  return file;
}

client::ClientOptions client_options(const ProjectOptions& options, std::span<const cook::Platform> known) {
  client::ClientOptions client{.roots = {to_path(options.root)}, .keys = to_path(options.keys)};
  if (client.keys.empty()) client.keys = keys_named_in(options.root, options.config);
  client.on_root = options.on_root;
  for (const std::string& root : options.further_roots) client.roots.push_back(to_path(root));
  for (const std::string& folder : written_folders(options, known)) client.excluded.push_back(to_path(folder));
  return client;
}

}  // namespace

std::string ProjectOptions::config_path() const { return config.empty() ? join_name(root, cook::kConfigName) : config; }

Result<OpenProject> open_project(const ProjectOptions& options, std::span<const cook::Platform> known) {
  assert(!known.empty());
  if (options.root.empty() || options.output.empty()) return fail(kUsage, "ROOT and --output must not be empty");
  OpenProject opened;
  cook::Project& project = opened.project;
  project.output = to_text(to_path(options.output));
  while (project.output.size() > 1 && project.output.ends_with('/')) project.output.pop_back();
  GRANARY_TRY(project.platforms, choose_platforms(options.platforms, known));
  GRANARY_TRY(ProjectFile file, read_project_file(options, known));
  project.config = std::move(file.cook);
  if (project.platforms.empty()) {
    GRANARY_TRY(project.platforms, choose_platforms(project.config.platforms, known));
  }
  if (project.platforms.empty()) project.platforms.push_back(known.front());

  const client::ClientOptions client = client_options(options, known);
  GRANARY_CHECK(check_apart(client.roots, project, options.cache_folder));
  GRANARY_TRY(opened.client, client::open_client(client, opened.problems));
  project.source = opened.client.get();
  GRANARY_TRY(const client::Keys keys, client::keys_for(client));
  if (keys.tables.item || keys.tables.mob) project.config.settings.push_back(kinds::setting_for(keys.tables));
  GRANARY_CHECK(add_pack_writer(project, client));
  return opened;
}

Result<std::vector<cook::Platform>> choose_platforms(std::span<const std::string> lists,
                                                     std::span<const cook::Platform> known) {
  std::vector<cook::Platform> chosen;
  for (const std::string& list : lists) {
    for (const std::string_view piece : split(list, ',')) {
      const std::string_view name = trim(piece);
      const auto found = std::ranges::find(known, name, &cook::Platform::name);
      if (found == known.end()) {
        return fail(kUsage, "there is no platform '{}'{}", name, cook::hint_among(name, names_of(known)));
      }
      if (!std::ranges::contains(chosen, name, &cook::Platform::name)) chosen.push_back(*found);
    }
  }
  return chosen;
}

Path keys_named_in(const std::string& root, const std::string& config) {
  const ProjectOptions options{.root = root, .config = config};
  Result<ProjectFile> file = read_project_file(options, platforms::all());
  if (!file || file->cook.keys.empty()) return {};
  std::ranges::replace(file->cook.keys, '\\', '/');
  return to_path(options.config_path()).parent_path() / to_path(file->cook.keys);
}

Result<std::vector<std::string>> silenced_codes(const std::string& root, const std::string& config,
                                                std::span<const cook::Platform> known) {
  GRANARY_TRY(ProjectFile file, read_project_file({.root = root, .config = config}, known));
  return std::move(file.silence);
}

}  // namespace granary::tasks
