#include "tasks/written_folders.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/cook_folders.hpp"
#include "base/virtual_path.hpp"
#include "tasks/outputs.hpp"

namespace granary::tasks {
namespace {

// Hidden files do not count, since a folder that is kept for outputs often has a .gitignore.
bool holds_sources(const std::string& folder) {
  const auto is_source = [&](const FolderEntry& entry) {
    return !entry.name.starts_with('.') && !std::ranges::contains(kCacheAreas, entry.name) &&
           !is_cook_output(real_disk(), folder, entry.name);
  };
  return std::ranges::any_of(real_disk().list(folder, false).value_or(std::vector<FolderEntry>{}), is_source);
}

bool has_folder(const std::string& folder, std::string_view name) {
  return real_disk().status(join_name(folder, name)).kind == FileKind::Folder;
}

Failure among_sources(std::string_view action, std::string_view folder) {
  return fail(kUsage, "{} '{}' would write among the sources; choose a folder of its own", action, folder);
}

Result<> check_output(const Path& root, const cook::Project& project) {
  const Path output = real_path(to_path(project.output));
  const bool is_inside = is_within(output, root);
  const bool is_taken = is_inside && !has_folder(project.output, kCookStateName) && holds_sources(project.output);
  if (output == root || is_taken || is_within(root, real_path(to_path(project.state_folder())))) {
    return among_sources("cooking into", project.output);
  }
  for (const cook::Platform& platform : project.platforms) {
    const std::string folder = join_name(project.output, platform.name);
    const Path real = real_path(to_path(folder));
    // Later commands know a platform's folder by the state beside it, which the target of a link lacks.
    const bool leads_into_root = is_within(real, root) && real.parent_path() != output;
    const bool is_source_folder =
        is_within(real, root) && !is_cook_output(real_disk(), project.output, platform.name) && holds_sources(folder);
    if (is_within(root, real) || leads_into_root || is_source_folder) return among_sources("cooking into", folder);
  }
  return {};
}

Result<> check_cache(const Path& root, const std::string& folder) {
  const Path cache = real_path(to_path(folder));
  const bool is_taken = is_within(cache, root) && !has_folder(folder, "cas") && holds_sources(folder);
  if (cache == root || is_taken) return among_sources("a cache in", folder);
  return {};
}

// Each would take the other's files for its own.
Result<> check_platforms_apart(const cook::Project& project) {
  std::vector<Path> folders;
  for (const cook::Platform& platform : project.platforms) {
    const Path folder = real_path(to_path(join_name(project.output, platform.name)));
    if (std::ranges::contains(folders, folder)) {
      return fail(kUsage, "two platforms would be cooked into '{}'; give each a folder of its own", to_text(folder));
    }
    folders.push_back(folder);
  }
  return {};
}

}  // namespace

std::vector<std::string> written_folders(const ProjectOptions& options, std::span<const cook::Platform> known) {
  std::vector<std::string> folders;
  for (const cook::Platform& platform : known) {
    const std::string folder = join_name(options.output, platform.name);
    if (is_cook_output(real_disk(), options.output, platform.name) || !holds_sources(folder)) folders.push_back(folder);
  }
  if (options.cache_folder.empty()) return folders;
  for (const std::string_view area : kCacheAreas) folders.push_back(join_name(options.cache_folder, area));
  return folders;
}

Result<> check_apart(std::span<const Path> roots, const cook::Project& project, const std::string& cache_folder) {
  for (const Path& root : roots) {
    GRANARY_CHECK(check_output(real_path(root), project));
    if (!cache_folder.empty()) GRANARY_CHECK(check_cache(real_path(root), cache_folder));
  }
  return check_platforms_apart(project);
}

}  // namespace granary::tasks
