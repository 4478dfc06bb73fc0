#pragma once

// Keeping the folders that a cook writes to apart from its sources.

#include "tasks/project.hpp"

namespace granary::tasks {

// They hold no sources, wherever they lie. Other files in OUT, or in a cache's folder, stay what they were.
std::vector<std::string> written_folders(const ProjectOptions& options, std::span<const cook::Platform> known);

// A usage error if the cook would write among the sources below any of `roots`. `cache_folder` may be empty.
Result<> check_apart(std::span<const Path> roots, const cook::Project& project, const std::string& cache_folder);

}  // namespace granary::tasks
