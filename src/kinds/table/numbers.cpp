#include "kinds/table/numbers.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "kinds/actor/codes.hpp"
#include "kinds/table/codes.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kItemPrefix = "item:";
constexpr std::string_view kMobPrefix = "mob:";

Failure unknown(std::string_view noun, uint32_t vnum, std::vector<std::string> searched) {
  std::erase(searched, "");
  if (searched.empty()) {
    return fail(kUnknownNumber, "there is no {0} {1}: the client has no table or list of {0}s that can be read", noun,
                vnum);
  }
  return fail(kUnknownNumber, "there is no {} {} in {}", noun, vnum, join(searched, " or "));
}

}  // namespace

bool looks_like_number(std::string_view input) {
  const std::string lower = to_lower(input);
  return lower.starts_with(kItemPrefix) || lower.starts_with(kMobPrefix);
}

Result<Number> parse_number(std::string_view input) {
  Number number{.of = to_lower(input).starts_with(kItemPrefix) ? Number::Of::Item : Number::Of::Mob};
  const std::string_view digits = trim(input.substr(input.find(':') + 1));
  const char* end = std::to_address(digits.end());
  const auto [stop, problem] = std::from_chars(std::to_address(digits.begin()), end, number.vnum);
  if (problem != std::errc() || stop != end) return fail(kUnknownNumber, "'{}' is not a vnum", digits);
  return number;
}

std::string to_string(Number number) {
  return fmt::format("{}{}", number.of == Number::Of::Item ? kItemPrefix : kMobPrefix, number.vnum);
}

Result<const Item*> find_item(const Tables& tables, uint32_t vnum) {
  if (const Item* item = tables.item(vnum)) return item;
  return unknown("item", vnum, {tables.files.items, tables.files.item_list});
}

Result<const Mob*> find_mob(const Tables& tables, uint32_t vnum) {
  if (const Mob* mob = tables.mob(vnum)) return mob;
  return unknown("monster", vnum, {tables.files.mobs, tables.files.race_list});
}

Result<std::string> find_script(const FileSource& files, const Tables& tables, const Mob& mob) {
  ScriptSearch search(files);
  return find_script(search, tables, mob);
}

Result<std::string> find_script(ScriptSearch& search, const Tables& tables, const Mob& mob) {
  std::string script = search.script_of(mob);
  if (!script.empty()) return script;
  if (mob.scripts.empty()) return fail(kMissingRace, "npclist.txt has no row for {}", label_of(mob));
  return Failure(
      error(kMissingRace, "the script is missing for {}; looked for {}", label_of(mob), join(mob.scripts, ", "))
          .in(tables.files.race_list)
          .at_line(mob.list_line));
}

std::vector<std::string> scripts_called_by(ScriptSearch& search, const Tables& tables, const Item& item) {
  std::vector<std::string> scripts;
  for (const int32_t value : item.values) {
    const Mob* mob = value > 0 ? tables.mob(static_cast<uint32_t>(value)) : nullptr;
    if (std::string script = mob != nullptr ? search.script_of(*mob) : ""; !script.empty()) {
      scripts.push_back(std::move(script));
    }
  }
  return scripts;
}

Result<std::string_view> find_race(std::string_view name) {
  for (const std::string_view race : kRaces) {
    if (equal_ignoring_case(race, name)) return race;
  }
  return fail(kUnknownRace, "there is no race {}; the races are {}{}", name, fmt::join(kRaces, ", "),
              did_you_mean(nearest_match(name, kRaces)));
}

std::vector<std::string> races_in(const FileSource& files) {
  std::vector<std::string> races;
  for (const std::string_view race : kRaces) {
    if (!script_of_race(files, race).empty()) races.emplace_back(race);
  }
  return races;
}

bool may_wear(std::string_view race, const Item& item) {
  const auto index = static_cast<size_t>(std::ranges::find(kRaces, race) - kRaces.begin());
  return index == kRaces.size() || item.wearers[index];
}

std::vector<std::string> wearers_of(const Item& item) {
  std::vector<std::string> wearers;
  for (const std::string_view race : kRaces) {
    if (may_wear(race, item)) wearers.emplace_back(race);
  }
  return wearers;
}

}  // namespace granary::kinds
