#include "tasks/check/strays.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "client/game_names.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/effect/names.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/kind.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"

namespace granary::tasks {
namespace {

constexpr std::string_view kMapFile = "setting.txt";

// The interface, special/, the items' models and all that is outside the assets.
bool is_loaded_by_name(std::string_view package) {
  if (package.starts_with(kinds::kItemFolder)) return kinds::is_granny_name(package);
  return !package.starts_with(kinds::kAssetFolder) || package.starts_with(kinds::kInterfaceFolder) ||
         package.starts_with(kinds::kSpecialFolder);
}

bool is_effect_script(std::string_view package) {
  return kinds::is_effect_script_name(package) || kinds::is_projectile_name(package);
}

// The code puts together the names of players' clips, of a guild's buildings and of trees' textures.
bool has_a_composed_name(std::string_view asset) {
  const std::string_view inner = asset.substr(kinds::kAssetFolder.size());
  if (inner.starts_with("pc") && asset.ends_with(".msa")) return true;
  return inner.starts_with("tree/") || inner.starts_with("guild/");
}

bool is_in_a_map(const kinds::NameIndex& files, std::string_view package) {
  const std::string_view folder = folder_of(package);
  return files.contains(join_name(folder, kMapFile)) || files.contains(join_name(folder_of(folder), kMapFile));
}

bool needs_a_referrer(const kinds::NameIndex& files, const kinds::KindTable& kinds, std::string_view package) {
  const kinds::Kind* kind = kinds.claiming(package);
  if (kind == nullptr || !kind->needs_referrer) return false;
  if (package.starts_with(kinds::kAssetFolder)) {
    return !is_loaded_by_name(package) && !has_a_composed_name(package) && !is_effect_script(package);
  }
  return !client::is_client_folder_name(package.substr(0, package.find('/'))) && !is_in_a_map(files, package);
}

}  // namespace

bool has_users(const kinds::NameIndex& files) {
  const auto is_asset = [](const FileEntry& file) { return file.name.starts_with(kinds::kAssetFolder); };
  const auto is_user = [](const FileEntry& file) {
    return file.name.ends_with(".msm") || file_name_of(file.name) == kMapFile;
  };
  return std::ranges::any_of(files.entries(), is_asset) && std::ranges::any_of(files.entries(), is_user);
}

bool is_found_by_place(const kinds::NameIndex& files, std::string_view package) {
  return is_in_a_map(files, package) || kinds::is_lod_name(package) || package.ends_with(".mdatr") ||
         file_name_of(package) == kinds::kMotionListFile;
}

bool may_be_loaded_by_code(std::string_view package, bool has_python) {
  if (is_loaded_by_name(package)) return true;
  if (has_a_composed_name(package)) return !package.ends_with(".spt");
  // The executable's own: the glows of upgrades, numbers of damage, marks of a click, and the sun's flares.
  if (package.starts_with(kinds::kGlowFolder)) return true;
  for (const std::string_view start : {"effect/affect/", "effect/etc/", "environment/flare"}) {
    if (package.substr(kinds::kAssetFolder.size()).starts_with(start)) return true;
  }
  return is_effect_script(package) && !has_python;
}

void excuse_strays(std::span<kinds::Finding> findings, const kinds::CrossChecking& checking,
                   const kinds::KindTable& kinds) {
  const bool knows_users = has_users(checking.files);
  for (kinds::Finding& whole : findings) {
    Diagnostic& finding = whole.diagnostic;
    if (finding.severity != Severity::Error || finding.code.starts_with("missing-")) continue;
    const std::optional<size_t> index = checking.files.index_of(finding.file);
    if (!index || checking.is_used(*index)) continue;
    if (client::is_left_by_a_system(finding.file) ||
        (knows_users && needs_a_referrer(checking.files, kinds, finding.file))) {
      finding.severity = Severity::Warning;
      finding.message += "; no model, script or map names it";
    }
  }
}

}  // namespace granary::tasks
