#include "cli/project.hpp"

#include <algorithm>
#include <array>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "platforms/platforms.hpp"

namespace granary::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSettings{
    cook::SettingSpec{.key = "max_texture_size", .least = 1, .most = 16384, .whole = true},
    cook::SettingSpec{.key = "clip_tolerance", .least = 0.001, .most = 1000},
};

std::vector<std::string_view> names_of(std::span<const cook::Platform> platforms) {
  std::vector<std::string_view> names(platforms.size());
  std::ranges::transform(platforms, names.begin(), [](const cook::Platform& p) { return std::string_view(p.name); });
  return names;
}

std::string config_path_of(const std::string& root, const std::string& file) {
  return file.empty() ? join_name(root, cook::kConfigName) : file;
}

bool is_within(const Path& path, const Path& folder) {
  std::error_code ignored;
  const Path inner = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  const Path relative = inner.lexically_relative(fs::weakly_canonical(fs::absolute(folder, ignored), ignored));
  return !relative.empty() && *relative.begin() != "..";
}

Result<> check_apart(const Path& root, const cook::Project& project) {
  const Path output = to_path(project.output);
  const auto holds_root = [&](const cook::Platform& platform) { return is_within(root, output / platform.name); };
  if ((is_within(root, output) && is_within(output, root)) || is_within(root, to_path(project.state_folder())) ||
      std::ranges::any_of(project.platforms, holds_root)) {
    return fail(kUsage, "cooking into '{}' would write among the sources; choose a folder of its own", project.output);
  }
  return {};
}

}  // namespace

Option config_option(std::string* file) {
  return {"--config", file, "Settings to use instead of the root's granary.toml", "FILE"};
}

Result<cook::Config> load_config(const std::string& root, const std::string& file) {
  const std::string path = config_path_of(root, file);
  const Result<Bytes> bytes = real_disk().read(path);
  if (!bytes && file.empty() && bytes.error().is(kFileNotFound)) return cook::Config{};
  if (!bytes) return Failure(bytes.error());
  const std::vector<cook::Platform> platforms = platforms::all();
  return in_file(path, cook::read_config(as_text(*bytes), {kSettings, names_of(platforms)}));
}

Option platform_option(std::vector<std::string>* lists) {
  return {"--platform", lists, "One or more of desktop, gltf and mobile, with commas between", "LIST"};
}

Result<std::vector<cook::Platform>> choose_platforms(std::span<const std::string> lists) {
  const std::vector<cook::Platform> all = platforms::all();
  std::vector<cook::Platform> chosen;
  for (const std::string& list : lists) {
    for (const std::string_view piece : split(list, ',')) {
      const std::string_view name = trim(piece);
      const auto found = std::ranges::find(all, name, &cook::Platform::name);
      if (found == all.end())
        return fail(kUsage, "there is no platform '{}'{}", name, cook::suggestion(name, names_of(all)));
      if (!std::ranges::contains(chosen, name, &cook::Platform::name)) chosen.push_back(*found);
    }
  }
  return chosen;
}

void ProjectFlags::add_to(Command& command) {
  command.options.push_back({"ROOT", &root, "The client's folder", "DIR", true});
  command.options.push_back({"-o,--output", &output, "The cook's output folder", "OUT", true});
  command.options.push_back(platform_option(&platforms));
  command.options.push_back(config_option(&config));
  command.options.push_back({"--json", &json, "Print the result as JSON"});
  client.add_to(command);
}

std::string ProjectFlags::config_path() const { return config_path_of(root, config); }

Result<OpenProject> ProjectFlags::open() const {
  if (root.empty() || output.empty()) return fail(kUsage, "ROOT and --output must not be empty");
  OpenProject opened;
  cook::Project& project = opened.project;
  project.output = to_text(to_path(output));
  while (project.output.size() > 1 && project.output.ends_with('/')) project.output.pop_back();
  GRANARY_TRY(project.platforms, choose_platforms(platforms));
  GRANARY_TRY(project.config, load_config(root, config));
  if (project.config.platforms.empty()) project.config.platforms = {"desktop"};
  if (project.platforms.empty()) {
    GRANARY_TRY(project.platforms, choose_platforms(project.config.platforms));
  }

  client::ClientOptions options = client.options(root);
  for (const Path& folder : options.roots) GRANARY_CHECK(check_apart(folder, project));
  options.excluded.push_back(to_path(output));
  for (const std::string& folder : excluded) options.excluded.push_back(to_path(folder));
  GRANARY_TRY(opened.client, client::open_client(options, opened.problems));
  project.source = opened.client.get();
  return opened;
}

}  // namespace granary::cli
