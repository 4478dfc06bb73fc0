#include "tasks/check/summary.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "tasks/check/opening.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

constexpr size_t kWarningsShown = 4;
constexpr size_t kErrorsShown = 40;
constexpr size_t kLargestShown = 10;
// With more findings than this after the opening, their warnings are only counted, to keep the opening in sight.
constexpr size_t kMostAfterOpening = 20;

// Places among the report's findings, which have one code and one severity.
using Indices = std::vector<size_t>;

bool has_sizes(const Diagnostic& finding) { return finding.is(kUnusedFile) || finding.is(kIdenticalFile); }

// The largest files; or else each file's first finding before any file's second.
Indices sample_of(const CheckReport& report, Indices group, size_t count) {
  if (has_sizes(report.findings[group.front()])) {
    std::ranges::stable_sort(group, std::greater(), [&](size_t finding) { return report.traces[finding].size; });
    group.resize(count);
    return group;
  }
  std::vector<std::pair<size_t, size_t>> order;
  order.reserve(group.size());
  for (size_t i = 0; i < group.size(); ++i) {
    const bool same_file = i > 0 && report.findings[group[i]].file == report.findings[group[i - 1]].file;
    const size_t rank_in_file = same_file ? order.back().first + 1 : 0;
    order.emplace_back(rank_in_file, group[i]);
  }
  std::ranges::sort(order);
  Indices sample;
  for (const auto& [rank, finding] : std::span(order).first(count)) sample.push_back(finding);
  std::ranges::sort(sample);
  return sample;
}

std::string heading_of(const CheckReport& report, const Indices& group) {
  const Diagnostic& first = report.findings[group.front()];
  std::set<std::string_view> files;
  size_t met = 0;
  size_t unused = 0;
  for (const size_t finding : group) {
    files.insert(report.findings[finding].file);
    met += is_met(report, finding);
    unused += report.traces[finding].reach == Reach::Unused;
  }
  std::string heading = fmt::format("{}: {} in {}", first.code, count_of(group.size(), to_string(first.severity)),
                                    count_of(files.size(), "file"));
  if (has_sizes(first)) return heading;
  if (met != 0) heading += fmt::format("; players can meet {}", met);
  if (unused != 0) heading += fmt::format("; nothing uses {}", unused);
  return heading;
}

size_t count_shown(const Diagnostic& first, size_t size, bool is_brief) {
  size_t limit = first.severity == Severity::Error ? kErrorsShown : kWarningsShown;
  if (is_brief) limit = kWarningsShown;
  if (has_sizes(first)) limit = kLargestShown;
  return size <= limit + 1 ? size : limit;
}

void add_group(std::vector<std::string>& lines, const CheckReport& report, const Indices& group, size_t shown) {
  lines.push_back(heading_of(report, group));
  for (const size_t finding : sample_of(report, group, shown)) {
    lines.push_back("  " + line_of(report.findings[finding]));
  }
  if (shown < group.size()) lines.push_back(fmt::format("  ... and {} more, which --all lists", group.size() - shown));
  lines.push_back("  Remedy: " + report.findings[group.front()].remedy);
  lines.emplace_back();
}

bool is_lock(const Diagnostic& finding) { return finding.is(metin2::kPackNoKey) || finding.is(metin2::kPackWrongKey); }

// It limits what the whole report can say, or it was asked for.
bool is_always_listed(const Diagnostic& finding) {
  return finding.severity == Severity::Error || has_sizes(finding) || finding.is(metin2::kTableNoKey) ||
         finding.is(kUnknownCode);
}

void add_total(std::vector<std::string>& lines, std::string_view what, FileTotal total) {
  if (total.files == 0) return;
  lines.push_back(fmt::format("{}: {}, {}", what, count_of(total.files, "file"), size_text(total.bytes)));
}

}  // namespace

std::vector<std::string> list_findings(const CheckReport& report, bool all) {
  std::vector<std::string> lines;
  const std::vector<bool> covered = add_opening(lines, report, all);
  std::map<std::pair<Severity, std::string_view>, Indices> groups;
  for (size_t i = 0; i < report.findings.size(); ++i) {
    if (!covered[i]) groups[{report.findings[i].severity, report.findings[i].code}].push_back(i);
  }
  const bool has_opening = !lines.empty();
  const bool is_brief = has_opening && !all && std::cmp_greater(std::ranges::count(covered, false), kMostAfterOpening);
  if (has_opening && !groups.empty()) {
    lines.emplace_back(is_brief ? "The rest, which --all lists:" : "The rest:");
    lines.emplace_back();
  }
  std::vector<std::string> listed;
  for (const auto& [key, group] : groups) {
    const Diagnostic& first = report.findings[group.front()];
    if (is_brief && !is_always_listed(first)) {
      lines.push_back(heading_of(report, group));
    } else {
      add_group(listed, report, group, all ? group.size() : count_shown(first, group.size(), is_brief));
    }
  }
  if (!lines.empty() && !lines.back().empty()) lines.emplace_back();
  lines.append_range(listed);
  return lines;
}

std::string verdict_of(const CheckReport& report) {
  if (report.findings.empty()) return "nothing to report";
  return fmt::format("{}, {}", count_of(report.count(Severity::Error), "error"),
                     count_of(report.count(Severity::Warning), "warning"));
}

std::vector<std::string> summarise(const CheckReport& report, bool all) {
  std::vector<std::string> lines = list_findings(report, all);
  for (const client::RootSummary& root : report.roots) {
    lines.push_back(fmt::format("Layout: {} is read as {}", to_text(root.path), root.description));
  }
  if (!report.tables.empty()) lines.push_back("Tables: " + join(report.tables, ", "));
  if (report.lacks_records) {
    lines.emplace_back("item_proto was not read, so every item in the list counts as used, and none chooses a shape.");
  }
  add_total(lines, "Unused", report.total(kUnusedFile));
  add_total(lines, "Identical copies", report.total(kIdenticalFile));
  if (!report.likely_cause.empty() && !report.findings.empty()) {
    lines.push_back("Likely cause: " + report.likely_cause);
  } else if (report.count(Severity::Error) != 0 && std::ranges::any_of(report.findings, is_lock)) {
    lines.emplace_back("Files that seem to be missing may be in the packs that could not be opened.");
  }
  if (report.has_baseline) {
    lines.push_back(fmt::format("Baseline: {} known and left out, {} fixed", report.known, report.fixed));
  }
  lines.push_back(fmt::format("Checked {}: {}{}", count_of(report.files, "file"), verdict_of(report),
                              report.silenced == 0 ? "" : fmt::format(" ({} silenced)", report.silenced)));
  return lines;
}

}  // namespace granary::tasks
