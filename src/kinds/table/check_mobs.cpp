// Monsters' and NPCs' scripts.

#include <algorithm>

#include "base/virtual_path.hpp"
#include "formats/metin2/tables.hpp"
#include "kinds/actor/script.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/table/check.hpp"
#include "kinds/table/check_codes.hpp"
#include "kinds/table/codes.hpp"

namespace granary::kinds {
namespace {

using Node = UseGraph::Node;

constexpr Need kNeedRace{kMissingRace, "script of", Severity::Warning};

// What `check` keeps of an npclist.txt.
struct RaceListFacts {
  struct Entry {
    uint32_t line = 0;  // Of its first row, which has its findings.
    std::vector<std::string> scripts;
  };
  std::map<std::string, Entry> races;
  std::vector<Finding> missing;
};

// Those that are there, the likeliest first. Forks add folders beside monster/ and npc/, so a script counts wherever
// its own folder is right.
std::vector<std::string> scripts_of(const NameIndex& files, const metin2::RaceRow& row) {
  std::vector<std::string> scripts;
  const auto add = [&](std::string_view name) {
    if (files.contains(name) && !std::ranges::contains(scripts, name)) scripts.emplace_back(name);
  };
  std::ranges::for_each(row.scripts, add);
  for (const std::string& name : row.scripts) add(join_name(folder_of(name), "shape.msm"));
  const std::string_view first = row.scripts.front();
  for (const std::string_view name : files.namesakes(file_name_of(first))) {
    if (file_name_of(folder_of(name)) == file_name_of(folder_of(first))) add(name);
  }
  return scripts;
}

// "ymir work/*/wolf/wolf.msm", if it may be in several folders.
std::string place_of(const metin2::RaceRow& row) {
  const std::string& script = row.scripts.front();
  if (row.scripts.size() == 1) return script;
  return std::string(kAssetFolder) + '*' + script.substr(folder_of(folder_of(script)).size());
}

bool is_in_race_folder(std::string_view package) {
  if (!package.starts_with(kAssetFolder)) return false;
  package.remove_prefix(kAssetFolder.size());
  return package.starts_with("monster") || package.starts_with("npc");
}

// The game needs no model for these.
bool is_unseen(const Mob& mob) { return mob.type == "WARP" || mob.type == "GOTO"; }

}  // namespace

Result<> check_race_list(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<metin2::RaceRow> rows, metin2::read_race_list(bytes, checking.findings));
  const NameIndex& files = checking.files;
  RaceListFacts facts;
  for (const metin2::RaceRow& row : rows) {
    const auto [race, is_first] = facts.races.try_emplace(row.name);
    if (!is_first) continue;
    race->second = {.line = row.line, .scripts = scripts_of(files, row)};
    const std::vector<std::string>& scripts = race->second.scripts;
    if (scripts.size() > 1 && std::ranges::contains(row.scripts, scripts[1])) {
      checking.findings.push_back(
          warning(kRaceTwice, "{} has two scripts, {} and {}", row.name, scripts[0], scripts[1]).at_line(row.line));
    }
    const auto is_locked = [&](const std::string& name) { return files.is_locked(name); };
    if (!scripts.empty() || std::ranges::any_of(row.scripts, is_locked)) continue;
    const Resolved missed{.searched = {place_of(row)}};
    const Reference reference{.path = row.name, .line = row.line};
    facts.missing.push_back({.diagnostic = files.fault(kNeedRace, reference, missed, checking.package),
                             .missing = missing_package(missed)});
  }
  checking.keep(std::move(facts));
  return {};
}

std::vector<Node> check_mobs(CrossChecking& checking) {
  const Tables& tables = checking.tables;
  // The server may send any number, and npclist.txt alone chooses what the game draws for it.
  std::vector<Node> nodes;
  nodes.reserve(tables.mobs.size());
  for (const Mob& mob : tables.mobs)
    nodes.push_back(checking.graph.add_user({.kind = User::Kind::Mob, .name = label_of(mob)}));
  checking.for_each_kept<RaceListFacts>([&](size_t list, const RaceListFacts& facts) {
    for (const Finding& finding : facts.missing) checking.report(finding);
    for (const auto& [name, race] : facts.races) {
      for (const std::string& script : race.scripts) checking.may_link(list, script);
    }
  });

  const std::optional<size_t> list = checking.files.index_of(tables.files.race_list);
  const RaceListFacts* facts = list ? checking.kept<RaceListFacts>(*list) : nullptr;
  if (facts == nullptr) return nodes;
  for (size_t i = 0; i < tables.mobs.size(); ++i) {
    const Mob& mob = tables.mobs[i];
    if (const auto race = facts->races.find(mob.race); race != facts->races.end()) {
      const auto& [line, scripts] = race->second;
      const Node row = checking.graph.set_apart(*list, line);
      if (is_unseen(mob)) {
        checking.graph.may_link(nodes[i], row);
      } else {
        checking.graph.link(nodes[i], row);
      }
      if (scripts.empty()) continue;
      // The race's scripts are in the order of its first row, and this number may have another.
      const auto own = std::ranges::find_first_of(mob.scripts, scripts);
      checking.link(nodes[i], own == mob.scripts.end() ? scripts.front() : *own);
    } else if (mob.has_record && !is_unseen(mob)) {
      Diagnostic finding = warning(kMissingRow, "no row gives a script to monster {}", mob.vnum);
      checking.report({.diagnostic = std::move(finding).in(tables.files.race_list), .subjects = {nodes[i]}});
    }
  }
  checking.for_each_kept<Race>([&](size_t script, const Race& race) {
    if (is_in_race_folder(race.package)) checking.require_link(script);
  });
  return nodes;
}

}  // namespace granary::kinds
