#include "kinds/map/parents.hpp"

#include "base/virtual_path.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "kinds/library.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/map/source.hpp"

namespace granary::kinds {
namespace {

constexpr int kMaxAncestors = 8;  // This also ends a circle.

Reference named_parent(const FileSource& files, std::string_view folder, Diagnostics& warnings) {
  const std::string file = join_name(folder, kMapPropertyFile);
  if (!files.contains(file)) return {};
  return or_warn(read_with(metin2::read_parent_map, files, file, warnings), warnings).value_or(Reference());
}

bool has_setting(const FileSource& files, std::string_view folder) {
  return files.contains(join_name(folder, kMapSettingFile));
}

// Empty if the name leads outside the client.
std::string locate_parent(const FileSource& files, std::string_view child, const Reference& named) {
  std::string from_root = package_name(named.path);
  if (!is_safe_name(from_root)) return {};
  const auto is_there = [&](const std::string& folder) {
    return has_setting(files, folder) || files.contains(join_name(folder, kMapPropertyFile));
  };
  if (is_there(from_root)) return from_root;
  std::string beside = join_name(folder_of(child), file_name_of(from_root));
  return beside != child && is_there(beside) ? beside : from_root;
}

}  // namespace

Result<std::string> find_parent(const FileSource& files, std::string_view folder,
                                const std::function<bool(const std::string& parent)>& has_it, Diagnostics& warnings) {
  const Reference first = named_parent(files, folder, warnings);
  if (first.path.empty()) return std::string();
  std::string ancestor = locate_parent(files, folder, first);
  for (int step = 0; step < kMaxAncestors && !ancestor.empty(); ++step) {
    if (has_it(ancestor)) return ancestor;
    Diagnostics its_own;
    ancestor = locate_parent(files, ancestor, named_parent(files, ancestor, its_own));
  }
  return Failure(error(kMissingParentMap, "it needs the files of its parent map {}, which are missing", first.path)
                     .in(join_name(folder, kMapPropertyFile))
                     .at_line(first.line));
}

Result<std::string> inherited_setting(const FileSource& files, std::string_view folder) {
  const auto lacks_it = [&](std::string_view what) {
    return Failure(error(kMissingMapSetting, "it is missing, so the map's {} cannot be loaded", what)
                       .in(join_name(folder, kMapSettingFile)));
  };
  if (has_ground(files, folder)) return lacks_it("sectors");
  Diagnostics ignored;
  const auto is_whole = [&](const std::string& parent) { return has_setting(files, parent); };
  GRANARY_TRY(const std::string parent, find_parent(files, folder, is_whole, ignored));
  if (parent.empty()) return lacks_it("folder");
  return join_name(parent, kMapSettingFile);
}

std::string find_map_without_setting(const FileSource& files, std::string_view folder) {
  // Every folder that a user names comes here, so none is listed without a sign.
  const bool seems_map = files.contains(join_name(folder, kMapPropertyFile)) ||
                         files.contains(SectorSource{.folder = std::string(folder)}.file({0, 0}, kHeightsFile));
  if (!seems_map || has_setting(files, folder)) return {};
  return inherited_setting(files, folder).value_or(join_name(folder, kMapSettingFile));
}

}  // namespace granary::kinds
