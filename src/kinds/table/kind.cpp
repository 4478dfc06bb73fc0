// The lists that give the game's numbers their files.

#include "kinds/kind.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "formats/metin2/tables.hpp"
#include "kinds/checking.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/table/codes.hpp"

namespace granary::kinds {
namespace {

constexpr Need kNeedRace{kMissingRace, "script of", Severity::Warning};

// Forks add folders beside monster/ and npc/, so a script counts wherever its own folder is right.
bool has_script(const NameIndex& files, const metin2::RaceRow& row) {
  const std::string_view first = row.scripts.front();
  for (const std::string_view name : files.namesakes(file_name_of(first))) {
    if (file_name_of(folder_of(name)) == file_name_of(folder_of(first))) return true;
  }
  return std::ranges::any_of(row.scripts, [&](const std::string& name) {
    return files.contains(join_name(folder_of(name), "shape.msm")) || files.is_locked(name);
  });
}

// "ymir work/*/wolf/wolf.msm", if it may be in several folders.
std::string place_of(const metin2::RaceRow& row) {
  const std::string& script = row.scripts.front();
  if (row.scripts.size() == 1) return script;
  return std::string(kAssetFolder) + '*' + script.substr(folder_of(folder_of(script)).size());
}

Result<> check_race_list(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<metin2::RaceRow> rows, metin2::read_race_list(bytes, checking.findings));
  for (const metin2::RaceRow& row : rows) {
    if (!checking.is_first_mention(row.name) || has_script(checking.files, row)) continue;
    const Reference race{.path = row.name, .line = row.line};
    checking.findings.push_back(checking.files.fault(kNeedRace, race, {.searched = {place_of(row)}}, checking.package));
  }
  return {};
}

}  // namespace

void add_table_kinds(KindTable& table) {
  table.rows.push_back({.name = "race list",
                        .claims = [](std::string_view package) { return file_name_of(package) == "npclist.txt"; },
                        .check = check_race_list});
}

}  // namespace granary::kinds
