#include "kinds/model/remaps.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/model/codes.hpp"

namespace granary::kinds {

std::vector<std::string> slot_paths(std::span<const Model> models) {
  std::vector<std::string> paths;
  for (const Model& model : models) {
    for (const TextureSlot& slot : model.textures) paths.push_back(slot.path);
  }
  return paths;
}

std::vector<const Remap*> match_remaps(std::span<const std::string> paths, std::span<const Remap> remaps) {
  std::vector<const Remap*> matches(paths.size());
  if (remaps.empty()) return matches;
  std::vector<std::string> names(paths.size());
  std::ranges::transform(paths, names.begin(), package_name);
  for (const Remap& remap : remaps) {
    const std::string from = package_name(remap.from);
    const bool by_path = std::ranges::contains(names, from);
    for (size_t i = 0; i < names.size(); ++i) {
      const bool applies = by_path ? names[i] == from : file_name_of(names[i]) == file_name_of(from);
      if (!applies) continue;
      // The first counts, but a whole path beats a file name.
      const bool is_better = matches[i] == nullptr || (by_path && package_name(matches[i]->from) != from);
      if (is_better) matches[i] = &remap;
    }
  }
  return matches;
}

Diagnostics unmatched_remaps(std::string_view model, std::span<const std::string> paths,
                             std::span<const Remap> remaps) {
  const std::vector<const Remap*> matches = match_remaps(paths, remaps);
  Diagnostics found;
  for (const Remap& remap : remaps) {
    if (std::ranges::contains(matches, &remap)) continue;
    const std::string used = paths.empty() ? "none" : join(paths, ", ");
    found.push_back(
        warning(kSkinUnmatched, "the skin {} matches no texture of {}, which uses {}", remap.from, model, used)
            .at_line(remap.line));
  }
  return found;
}

}  // namespace granary::kinds
