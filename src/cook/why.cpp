#include "cook/why.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "base/cook_folders.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/config.hpp"
#include "cook/store/lock.hpp"
#include "cook/store/registry.hpp"

namespace granary::cook {
namespace {

struct CauseWords {
  std::string_view id;
  std::string_view clause;  // Takes the subject.
};

constexpr std::array<CauseWords, 12> kCauses{{
    {"new", "it was new"},
    {"full-cook", "--full was given"},
    {"now-wanted", "the cook before had not shipped it"},
    {"output-damaged", "its output '{}' was missing or damaged"},
    {"recipe-changed", "its recipe changed: {}"},
    {"file-changed", "the file '{}' changed"},
    {"file-appeared", "the file '{}', which it had looked for, appeared"},
    {"file-vanished", "the file '{}' was removed"},
    {"listing-changed", "a file was added or removed in the folder '{}'"},
    {"setting-changed", "a setting changed: {}"},
    {"result-changed", "what it reads of the result of '{}' changed"},
    {"provenance-changed", "the file '{}' is spelled differently, or is in another pack"},
}};

const Record* find_package(Registry& registry, std::string_view name) {
  if (const Record* record = registry.find(name)) return record;
  for (const Record& record : registry.records()) {
    const auto is_its_output = [&](const Artifact& output) { return record.name + output.name == name; };
    if (name.starts_with(record.name) && std::ranges::any_of(record.work.outputs, is_its_output)) return &record;
    if (!record.work.generated.empty() && folder_of(record.name) == name) return &record;
  }
  return nullptr;
}

// Empty if none is close.
std::string_view nearest_package(const Registry& registry, std::string_view name) {
  std::vector<std::string_view> neighbours;
  for (const Record& record : registry.records()) {
    if (file_name_of(record.name) == file_name_of(name)) return record.name;
    if (folder_of(record.name) == folder_of(name)) neighbours.push_back(record.name);
  }
  return nearest_match(name, neighbours);
}

std::vector<Step> trace_causes(Registry& registry, const Record* record) {
  std::vector<Step> steps;
  while (record != nullptr && record->history.cook != 0 &&
         !std::ranges::contains(steps, record->name, &Step::package)) {
    const History& history = record->history;
    steps.push_back({record->name, history.outcome, history.cause, history.subject});
    record = history.cause == Cause::ResultChanged ? registry.find(history.subject) : nullptr;
    // If that package has been cooked since, its history is about another change.
    if (record != nullptr && record->history.cook > history.cook) break;
  }
  return steps;
}

// Breadth first from all the roots, so the chain is a shortest one.
void trace_shipping(Registry& registry, Explanation& explanation) {
  const std::vector<Glob> roots(registry.header().roots.begin(), registry.header().roots.end());
  std::map<std::string_view, std::string_view> reached_from;
  std::deque<const Record*> queue;
  const auto reach = [&](const Record* record, std::string_view from) {
    if (record == nullptr || record->recipe.empty() || record->kind == Kind::NeverCookPlaceholder) return;
    if (reached_from.emplace(record->name, from).second) queue.push_back(record);
  };
  for (const Record& record : registry.records()) {
    if (record.generator.empty() && matches_any(roots, record.name)) reach(&record, {});
  }
  for (; !queue.empty(); queue.pop_front()) {
    const Record& record = *queue.front();
    for (const Generated& part : record.work.generated) reach(registry.find(part.name), record.name);
    for (const std::string& name : record.work.hard_edges) reach(registry.find(name), record.name);
  }
  std::vector<std::string>& chain = explanation.shipped_through;
  for (auto link = reached_from.find(explanation.record.name); link != reached_from.end();
       link = reached_from.find(link->second)) {
    chain.emplace(chain.begin(), link->first);
  }
  if (chain.empty()) return;
  explanation.root = std::ranges::find_if(roots, [&](const Glob& root) { return root.matches(chain[0]); })->text();
}

std::vector<std::string> changed_beside(Registry& registry, const Record& record) {
  std::vector<std::string> names = record.work.hard_edges;
  names.push_back(record.generator);
  for (const Read& read : record.work.reads) names.push_back(read.name);
  std::erase_if(names, [&](const std::string& name) {
    const Record* other = registry.find(name);
    return other == nullptr || std::max(other->history.cook, other->history.spared_in) != record.history.spared_in;
  });
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::string describe_shipping(const Explanation& explanation) {
  const Record& record = explanation.record;
  if (record.kind == Kind::Script) return "It is a recipe.";
  if (record.kind == Kind::NeverCookPlaceholder) return "It does not ship: it matches a never_cook pattern.";
  if (record.work.failed()) return "It does not ship: it failed to cook.";
  if (record.kind == Kind::Uncooked) {
    if (!record.recipe.empty() && !record.work.ships()) return "It does not ship: its recipe wrote nothing.";
    if (!record.recipe.empty()) return "It does not ship: no root reaches it, though another package reads its result.";
    return fmt::format("It does not ship: {}no recipe cooks such a file, or the last cook could not finish it.",
                       explanation.has_roots ? "no root reaches it, " : "");
  }
  if (!explanation.has_roots) return "It ships because no roots are set, so everything does.";
  if (explanation.shipped_through.empty()) return "It ships because --only asked for it; no root reaches it.";
  return fmt::format("It ships because of the root '{}': {}", explanation.root,
                     join(explanation.shipped_through, " -> "));
}

}  // namespace

Result<Explanation> explain(Disk& disk, const std::string& output, std::string_view platform,
                            std::string_view package) {
  const std::string state_folder = join_name(output, kCookStateName);
  GRANARY_TRY(const auto lock, lock_output(disk, state_folder, false));
  Registry registry(disk, state_folder, platform, false);
  if (registry.records().empty()) {
    return Failure(error(kNotCooked, "nothing is known of {}: {}", platform, registry.problem()).in(output));
  }
  const std::string name = package.starts_with(kScriptPrefix) ? std::string(package) : package_name(package);
  const Record* record = find_package(registry, name);
  if (record == nullptr) {
    const std::string_view nearest = nearest_package(registry, name);
    const std::string hint = nearest.empty() ? "" : did_you_mean(fmt::format("'{}'", nearest));
    return Failure(error(kNotCooked, "the last cook saw no such package{}", hint).in(name));
  }

  const uint64_t last = std::max(registry.header().cook, record->history.cook);
  Explanation explanation{.record = *record,
                          .cooks_ago = last - record->history.cook,
                          .steps = trace_causes(registry, record),
                          .spared = last != 0 && record->history.spared_in == last,
                          .has_roots = !registry.header().roots.empty()};
  if (explanation.spared) explanation.changed_beside = changed_beside(registry, *record);
  if (record->kind == Kind::Cooked) trace_shipping(registry, explanation);
  return explanation;
}

std::string_view to_string(Cause cause) { return kCauses[static_cast<size_t>(cause)].id; }

std::string_view to_string(Outcome outcome) {
  return std::array{"kept", "cooked", "from_cache", "restored"}[static_cast<size_t>(outcome)];
}

std::string_view to_string(Kind kind) {
  return std::array{"Cooked", "Uncooked", "NeverCookPlaceholder", "Script"}[static_cast<size_t>(kind)];
}

std::string_view to_string(ReadKind kind) {
  return std::array{"file", "lookup", "listing", "setting", "result", "provenance"}[static_cast<size_t>(kind)];
}

std::vector<std::string> describe(const Explanation& explanation) {
  std::vector<std::string> lines;
  if (explanation.spared) {
    const std::string what = explanation.changed_beside.empty() ? "a file" : join(explanation.changed_beside, ", ");
    lines.push_back(fmt::format("The last cook spared it: it depends on {}, but nothing that it read changed.", what));
  } else if (!explanation.steps.empty() && explanation.cooks_ago != 0) {
    lines.emplace_back("The last cook kept it: its source, its recipe and all that it read were unchanged.");
  }
  for (const Step& step : explanation.steps) {
    const std::string_view done =
        std::array{"kept", "cooked", "taken from the cache", "restored"}[static_cast<size_t>(step.outcome)];
    const std::string clause = fmt::format(fmt::runtime(kCauses[static_cast<size_t>(step.cause)].clause), step.subject);
    std::string who = fmt::format("'{}'", step.package);
    if (&step == &explanation.steps.front()) {
      who = explanation.cooks_ago == 0 ? "In the last cook it" : "Before that it";
    }
    lines.push_back(fmt::format("{} was {} because {}.", who, done, clause));
  }
  lines.push_back(describe_shipping(explanation));
  for (const Diagnostic& diagnostic : explanation.record.work.diagnostics) lines.push_back(to_string(diagnostic));
  return lines;
}

}  // namespace granary::cook
