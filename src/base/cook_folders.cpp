#include "base/cook_folders.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/virtual_path.hpp"

namespace granary {

bool is_bookkeeping(std::string_view name) {
  return name == ".git" || name == ".svn" || name == ".hg" || name == kCookStateName;
}

// A cook writes its journal or its ledger before the first output, and its registry before the journal goes.
bool is_cook_output(const Disk& disk, const std::string& output, std::string_view name) {
  const std::string state = fmt::format("{}/{}/{}", output, kCookStateName, name);
  const std::array proofs{fmt::format("{}/{}/granary.manifest", output, name), state + ".journal", state + ".files",
                          state + ".registry", state + ".sqlite"};
  return std::ranges::any_of(proofs, [&](const std::string& path) { return disk.status(path).kind == FileKind::File; });
}

bool is_cache_item(std::string_view name) {
  const size_t digits = std::min(name.find_first_not_of("0123456789abcdef"), name.size());
  return (digits == 64 && name.size() == digits) || (digits == 16 && name.substr(digits) == ".tmp");
}

bool is_cache_area(std::string_view folder, std::span<const FolderEntry> entries) {
  return std::ranges::contains(kCacheAreas, file_name_of(folder)) &&
         std::ranges::all_of(entries, is_cache_item, &FolderEntry::name);
}

bool is_web_catalogue(std::span<const FolderEntry> entries) {
  const auto has = [&](std::string_view name) { return std::ranges::contains(entries, name, &FolderEntry::name); };
  return has("catalogue.json") && has("granary.manifest");
}

}  // namespace granary
