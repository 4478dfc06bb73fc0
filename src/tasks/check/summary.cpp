#include "tasks/check/summary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::tasks {
namespace {

constexpr size_t kWarningsShown = 4;
constexpr size_t kErrorsShown = 40;

using Group = std::vector<const Diagnostic*>;

// Each file's first finding comes before any file's second.
Group sample_of(const Group& group, size_t count) {
  std::vector<std::pair<size_t, size_t>> order;
  order.reserve(group.size());
  for (size_t i = 0; i < group.size(); ++i) {
    const bool same_file = i > 0 && group[i]->file == group[i - 1]->file;
    const size_t rank_in_file = same_file ? order.back().first + 1 : 0;
    order.emplace_back(rank_in_file, i);
  }
  std::ranges::sort(order);
  order.resize(std::min(count, order.size()));
  std::ranges::sort(order, {}, &std::pair<size_t, size_t>::second);
  Group sample;
  for (const auto& [rank, index] : order) sample.push_back(group[index]);
  return sample;
}

void add_group(std::vector<std::string>& lines, const Group& group, bool all) {
  const Diagnostic& first = *group.front();
  size_t files = 1;
  for (size_t i = 1; i < group.size(); ++i) files += group[i]->file != group[i - 1]->file;
  lines.push_back(fmt::format("{}: {} in {}", first.code, count_of(group.size(), to_string(first.severity)),
                              count_of(files, "file")));

  const size_t limit = first.severity == Severity::Error ? kErrorsShown : kWarningsShown;
  const Group shown = all || group.size() <= limit + 1 ? group : sample_of(group, limit);
  for (const Diagnostic* finding : shown) {
    const std::string line = finding->line == 0 ? "" : fmt::format(":{}", finding->line);
    lines.push_back(fmt::format("  {}{}: {}", finding->file, line, finding->message));
  }
  if (shown.size() < group.size()) {
    lines.push_back(fmt::format("  ... and {} more, which --all lists", group.size() - shown.size()));
  }
  lines.push_back("  Remedy: " + first.remedy);
  lines.emplace_back();
}

}  // namespace

std::vector<std::string> summarise(const CheckReport& report, bool all) {
  std::map<std::pair<Severity, std::string_view>, Group> groups;
  for (const Diagnostic& finding : report.findings) groups[{finding.severity, finding.code}].push_back(&finding);
  std::vector<std::string> lines;
  for (const auto& [key, group] : groups) add_group(lines, group, all);

  for (const client::RootSummary& root : report.roots) {
    lines.push_back(fmt::format("Layout: {} is read as {}", to_text(root.path), root.description));
  }
  const auto is_lock = [](const Diagnostic& d) { return d.is(metin2::kPackNoKey) || d.is(metin2::kPackWrongKey); };
  if (!report.likely_cause.empty()) {
    lines.push_back("Likely cause: " + report.likely_cause);
  } else if (report.count(Severity::Error) != 0 && std::ranges::any_of(report.findings, is_lock)) {
    lines.emplace_back("Files that seem to be missing may be in the packs that could not be opened.");
  }
  const std::string verdict = report.findings.empty()
                                  ? "nothing to report"
                                  : fmt::format("{}, {}", count_of(report.count(Severity::Error), "error"),
                                                count_of(report.count(Severity::Warning), "warning"));
  lines.push_back(fmt::format("Checked {}: {}{}", count_of(report.files, "file"), verdict,
                              report.silenced == 0 ? "" : fmt::format(" ({} silenced)", report.silenced)));
  return lines;
}

}  // namespace granary::tasks
