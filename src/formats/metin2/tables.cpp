#include "formats/metin2/tables.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

uint32_t unsigned_at(const ScriptLine& line, size_t index, uint32_t fallback) {
  return static_cast<uint32_t>(std::clamp<int64_t>(line.integer(index, fallback), 0, UINT32_MAX));
}

// A number does not give the folder, but NPCs mostly begin at 9000.
std::vector<std::string> scripts_of(const RaceRow& row, const std::string& folder) {
  constexpr uint32_t kFirstNpc = 9000;
  if (row.name.starts_with('#')) return {package_name(row.name.substr(1) + "/shape.msm")};
  std::array<std::string_view, 7> kinds = {"monster", "monster2", "npc", "npc2", "npc_pet", "npc_mount", "guild"};
  if (row.vnum >= kFirstNpc) std::rotate(kinds.begin(), kinds.begin() + 2, kinds.begin() + 4);
  const std::string below = package_name(folder + '/' + row.name + ".msm");
  std::vector<std::string> scripts;
  scripts.reserve(kinds.size());
  for (const std::string_view kind : kinds)
    scripts.push_back(package_name(fmt::format("ymir work/{}/{}", kind, below)));
  return scripts;
}

}  // namespace

Result<std::vector<MotionRow>> read_motion_list(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const std::vector<ScriptLine> lines, tokenize(bytes, warnings));
  std::vector<MotionRow> rows;
  for (const ScriptLine& line : lines) {
    if (line.values.size() < 3) {
      warnings.push_back(warning(kIncomplete, "a row needs a mode, a name, a file and a weight").at_line(line.number));
      continue;
    }
    rows.push_back(
        {to_lower(line.text(0)), to_lower(line.text(1)), {line.values[2], line.number}, unsigned_at(line, 3, 100)});
  }
  return rows;
}

Result<std::vector<RaceRow>> read_race_list(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(std::vector<ScriptLine> lines, tokenize(bytes, warnings));
  std::vector<RaceRow> rows;
  std::map<std::string, std::string> folders;
  for (ScriptLine& line : lines) {
    // A path after `#` may hold spaces.
    if (line.text(1).starts_with('#')) line.values = {line.values[0], join(std::span(line.values).subspan(1), " ")};
    if (line.values.size() < 2 || !leading_number(line.text(0))) {
      warnings.push_back(warning(kIncomplete, "a row needs a number and a name").at_line(line.number));
      continue;
    }
    RaceRow row{.vnum = unsigned_at(line, 0, 0), .line = line.number, .name = to_lower(line.text(1))};
    if (line.values.size() > 2) folders.try_emplace(row.name, line.values[2]);
    if (row.vnum != 0) rows.push_back(std::move(row));
  }
  for (RaceRow& row : rows) {
    const auto moved = folders.find(row.name);
    row.scripts = scripts_of(row, moved == folders.end() ? row.name : moved->second);
  }
  return rows;
}

}  // namespace granary::metin2
