#include "kinds/map/blockers.hpp"

#include <set>

#include "asset/terrain.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/library.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/map/parents.hpp"

namespace granary::kinds {
namespace {

// The file must give `type` as its ScriptType, and have each of `keys`.
void check_keys(const NameIndex& files, const std::string& file, std::string_view type,
                std::initializer_list<std::string_view> keys, Diagnostics& findings) {
  Diagnostics harmless;
  Result<metin2::ScriptBlock> script = read_with(metin2::parse_script, files, file, harmless);
  if (!script) {
    findings.push_back(std::move(script.error()));
    return;
  }
  if (const metin2::ScriptLine* line = script->find("ScriptType"); line == nullptr) {
    findings.push_back(warning(kMapKey, "it has no line ScriptType {}", type).in(file));
  } else if (!equal_ignoring_case(line->text(), type)) {
    findings.push_back(
        warning(kMapKey, "ScriptType is \"{}\", not {}", line->text(), type).in(file).at_line(line->number));
  }
  for (const std::string_view key : keys) {
    const metin2::ScriptLine* line = script->find(key);
    if (line == nullptr || line->values.empty()) findings.push_back(warning(kMapKey, "it has no {}", key).in(file));
  }
}

}  // namespace

Diagnostics map_blockers(const NameIndex& files, std::string_view folder) {
  Diagnostics findings;
  // Granary needs MapSize and TextureSet too, and reports those as it loads the map.
  check_keys(files, join_name(folder, kMapSettingFile), "MapSetting", {"CellScale", "HeightScale", "ViewRadius"},
             findings);
  const std::string properties = join_name(folder, kMapPropertyFile);
  if (files.contains(properties)) {
    check_keys(files, properties, "MapProperty", {"MapType"}, findings);
  } else if (!files.is_locked(properties) && has_ground(files, folder)) {
    findings.push_back(warning(kMissingFile, "it is missing, so the game may not load the map").in(properties));
  }
  return findings;
}

Diagnostics sector_blockers(const NameIndex& files, const SectorSource& source, SectorPlace place) {
  Diagnostics findings;
  const std::string file = source.file(place, "areaproperty.txt");
  if (files.contains(file)) {
    check_keys(files, file, "AreaProperty", {"AreaName"}, findings);
  } else if (!files.is_locked(file)) {
    findings.push_back(
        warning(kMissingSectorFile, "the sector lacks this file, so the game does not load its ground").in(file));
  }
  return findings;
}

Diagnostics check_maps_without_setting(const NameIndex& files) {
  std::set<std::string_view> folders;
  for (const FileEntry& entry : files.entries()) {
    const std::string_view name = file_name_of(entry.name);
    const std::string_view home = folder_of(entry.name);
    if (name == kMapPropertyFile) folders.insert(home);
    if (name == kHeightsFile && parse_sector_name(file_name_of(home))) folders.insert(folder_of(home));
  }
  Diagnostics findings;
  for (const std::string_view folder : folders) {
    const std::string setting = join_name(folder, kMapSettingFile);
    if (files.contains(setting) || files.is_locked(setting)) continue;
    Result<std::string> inherited = inherited_setting(files, folder);
    if (inherited) continue;
    // With no sectors, nothing is lost: it may be a stray file.
    const Severity severity = has_ground(files, folder) ? Severity::Error : Severity::Warning;
    findings.push_back(std::move(inherited.error()).as(severity));
  }
  return findings;
}

}  // namespace granary::kinds
