// Which files of a folder a batch command takes.

#include <algorithm>
#include <set>

#include "base/virtual_path.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "content/subject.hpp"
#include "formats/cooked/file.hpp"

namespace granary::content {
namespace {

std::set<std::string> animations_named_by_scripts(const FileSource& files, std::span<const FileEntry> entries) {
  std::set<std::string> animations;
  for (const FileEntry& entry : entries) {
    if (!entry.name.ends_with(".msa")) continue;
    Diagnostics ignored;
    if (const auto script = read_with(metin2::read_motion_script, files, entry.name, ignored)) {
      animations.insert(resolve_file(files, script->animation.path, entry.name).package);
    }
  }
  return animations;
}

// Packages are in lower case, and files need not be.
Path path_of(const Input& input, const Path& folder, const std::string& package, std::string_view relative) {
  const std::string origin = input.files->origin(package);
  const bool is_loose = file_name_of(package_name(origin)) == file_name_of(package);
  return is_loose ? to_path(origin) : folder / to_path(relative);
}

}  // namespace

Result<std::vector<BatchInput>> list_inputs(Workspace& workspace, const Path& folder, Diagnostics& problems) {
  GRANARY_TRY(const Input input, workspace.locate(folder, problems));
  GRANARY_TRY(const std::vector<FileEntry> entries, input.files->list(input.package, problems));
  const std::set<std::string> animations = animations_named_by_scripts(*input.files, entries);
  const size_t prefix_size = join_name(input.package, "").size();

  std::vector<BatchInput> figures;
  std::vector<BatchInput> textures;
  for (const FileEntry& entry : entries) {
    std::string_view source = entry.name;
    if (source.ends_with(cooked::kSuffix)) source = without_extension(source);
    const bool is_figure = source.ends_with(".msm") || is_granny_name(source);
    if ((!is_figure && !is_texture_name(source)) || is_lod_name(source) || animations.contains(entry.name)) continue;
    const std::string name = entry.name.substr(prefix_size);
    if (!is_safe_name(name) || (!is_figure && !figures.empty())) continue;
    (is_figure ? figures : textures).push_back({path_of(input, folder, entry.name, name), name});
  }
  return figures.empty() ? textures : figures;
}

}  // namespace granary::content
