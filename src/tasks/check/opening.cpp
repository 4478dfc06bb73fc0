#include "tasks/check/opening.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/name_index.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

constexpr size_t kGroupsShown = 10;
constexpr size_t kFindingsShown = 3;
// What is new since a baseline is all worth reading, unless there is very much of it.
constexpr size_t kNewGroupsShown = 50;
constexpr size_t kNewFindingsShown = 20;
constexpr size_t kUsersShown = 2;
// So many files missing from one folder probably have one cause.
constexpr size_t kLeastForFolder = 5;
// What every player of a race meets counts as much as so many items.
constexpr uint64_t kWeightOfPlayer = 1000;

enum class Harm : uint8_t { Flaw, Absence, Error };

struct Group {
  std::string place;  // The missing file, or a folder with a slash at its end; empty in a group by code.
  std::vector<size_t> findings;
  Harm harm = Harm::Flaw;
  uint64_t weight = 0;
};

Harm harm_of(const Diagnostic& finding) {
  if (finding.severity == Severity::Error) return Harm::Error;
  return finding.code.starts_with("missing-") ? Harm::Absence : Harm::Flaw;
}

uint64_t weight_of(const CheckReport& report, std::span<const size_t> findings) {
  std::map<uint32_t, uint64_t> weights;  // By user.
  for (const size_t finding : findings) {
    for (const kinds::Use& use : report.traces[finding].uses) {
      const bool is_player = report.users[use.user].kind == kinds::User::Kind::Player;
      const uint64_t weight = is_player ? kWeightOfPlayer : std::max(use.times, 1U);
      weights[use.user] = std::max(weights[use.user], weight);
    }
  }
  uint64_t total = 0;
  for (const auto& [user, weight] : weights) total += weight;
  return total;
}

std::string_view folder_to_blame(const Trace& trace) {
  return trace.missing_folder.empty() ? folder_of(trace.missing) : std::string_view(trace.missing_folder);
}

std::vector<Group> groups_of(const CheckReport& report) {
  std::vector<size_t> met;
  std::map<std::pair<Severity, std::string_view>, std::set<std::string_view>> missing;  // By folder.
  for (size_t i = 0; i < report.findings.size(); ++i) {
    if (!is_met(report, i)) continue;
    met.push_back(i);
    const Trace& trace = report.traces[i];
    if (!trace.missing.empty()) missing[{report.findings[i].severity, folder_to_blame(trace)}].insert(trace.missing);
  }

  std::map<std::pair<std::string, std::string>, Group> groups;
  for (const size_t i : met) {
    const Diagnostic& finding = report.findings[i];
    const Trace& trace = report.traces[i];
    std::string place = trace.missing;
    std::string likeness;
    if (place.empty()) {
      likeness = finding.severity == Severity::Error ? finding.code + ' ' + finding.file : finding.code;
    } else if (const std::string_view folder = folder_to_blame(trace); !folder.empty()) {
      const size_t least = trace.missing_folder.empty() ? kLeastForFolder : 2;
      if (missing[{finding.severity, folder}].size() >= least) {
        place = join_name(folder, "");
        likeness = to_string(finding.severity);
      }
    }
    Group& group = groups[{place, likeness}];
    group.place = std::move(place);
    group.findings.push_back(i);
    group.harm = std::max(group.harm, harm_of(finding));
  }

  std::vector<Group> ranked;
  for (auto& [key, group] : groups) {
    group.weight = weight_of(report, group.findings);
    // A slip of the hand is the quickest to mend.
    std::ranges::stable_sort(group.findings, std::greater(), [&](size_t i) {
      const Diagnostic& finding = report.findings[i];
      return std::tuple(finding.severity, !kinds::suggestion_in(finding).empty(), report.traces[i].uses.size());
    });
    ranked.push_back(std::move(group));
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const Group& g) { return std::pair(g.harm, g.weight); });
  return ranked;
}

std::string title_of(const CheckReport& report, const Group& group) {
  const Diagnostic& first = report.findings[group.findings.front()];
  std::string title = fmt::format("{}: ", to_string(first.severity));
  if (group.place.empty()) {
    title += group.findings.size() == 1 ? first.file : count_of(group.findings.size(), "finding");
  } else if (!group.place.ends_with('/')) {
    title += group.place + " is missing";
  } else {
    std::set<std::string_view> files;
    for (const size_t finding : group.findings) files.insert(report.traces[finding].missing);
    // A monster's script may be in any of several folders.
    const std::string what =
        group.place.contains('*') ? "scripts of monsters are missing" : "files are missing from " + group.place;
    title += fmt::format("{} {}", files.size(), what);
  }
  return fmt::format("{} [{}]", title, first.code);
}

std::string users_of(const CheckReport& report, const Trace& trace) {
  std::vector<std::string> labels;
  for (const kinds::Use& use : trace.uses | std::views::take(kUsersShown)) labels.push_back(report.label_of(use));
  if (trace.uses.size() > labels.size()) {
    labels.push_back(fmt::format("and {} more", trace.uses.size() - labels.size()));
  }
  return join(labels, "; ");
}

std::string without_search(std::string line) {
  const size_t start = line.find("; looked for ");
  if (start != std::string::npos) line.erase(start, line.find("; ", start + 1) - start);
  return line;
}

void add_group(std::vector<std::string>& lines, const CheckReport& report, const Group& group, bool all) {
  const size_t limit = report.has_baseline ? kNewFindingsShown : kFindingsShown;
  const size_t shown = all ? group.findings.size() : std::min(group.findings.size(), limit);
  for (const size_t finding : std::span(group.findings).first(shown)) {
    const std::string line = line_of(report.findings[finding]);
    lines.push_back("  " + (all ? line : without_search(line)));
    lines.push_back("    Met through: " + users_of(report, report.traces[finding]));
  }
  if (shown < group.findings.size()) {
    lines.push_back(fmt::format("  ... and {} more, which --all lists", group.findings.size() - shown));
  }
  lines.push_back("  Remedy: " + report.findings[group.findings.front()].remedy);
  lines.emplace_back();
}

}  // namespace

bool is_met(const CheckReport& report, size_t finding) {
  const Diagnostic& diagnostic = report.findings[finding];
  return report.traces[finding].reach == Reach::Used && !diagnostic.is(kShadowedFile) && !diagnostic.is(kIdenticalFile);
}

std::string line_of(const Diagnostic& finding) {
  const std::string line = finding.line == 0 ? "" : fmt::format(":{}", finding.line);
  return fmt::format("{}{}: {}", finding.file, line, finding.message);
}

std::vector<bool> add_opening(std::vector<std::string>& lines, const CheckReport& report, bool all) {
  std::vector<bool> covered(report.findings.size());
  const std::vector<Group> groups = groups_of(report);
  if (groups.empty()) return covered;
  const size_t limit = report.has_baseline ? kNewGroupsShown : kGroupsShown;
  const size_t shown = all ? groups.size() : std::min(groups.size(), limit);
  if (shown == groups.size()) {
    lines.emplace_back("What players can meet, the worst first:");
  } else {
    lines.push_back(fmt::format("What players can meet, the worst {} of {}:", shown, groups.size()));
  }
  lines.emplace_back();
  for (size_t i = 0; i < shown; ++i) {
    lines.push_back(fmt::format("{}. {}", i + 1, title_of(report, groups[i])));
    add_group(lines, report, groups[i], all);
    for (const size_t finding : groups[i].findings) covered[finding] = true;
  }
  return covered;
}

}  // namespace granary::tasks
