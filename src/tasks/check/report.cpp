#include "tasks/check/report.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/diagnostic_json.hpp"
#include "base/json_or_null.hpp"
#include "base/text.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

// One effect may have thousands of users.
constexpr size_t kMostUsersListed = 100;

void write_total(JsonWriter& json, std::string_view key, FileTotal total) {
  json.key(key).object([&] {
    json.field("files", total.files);
    json.field("bytes", total.bytes);
  });
}

}  // namespace

std::string_view to_string(Reach reach) {
  if (reach == Reach::Unknown) return "unknown";
  return reach == Reach::Used ? "used" : "unused";
}

size_t CheckReport::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Diagnostic::severity);
}

FileTotal CheckReport::total(const Code& code) const {
  FileTotal total;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (!findings[i].is(code)) continue;
    ++total.files;
    total.bytes += traces[i].size;
  }
  return total;
}

std::string CheckReport::label_of(const kinds::Use& use) const {
  const kinds::User& user = users[use.user];
  if (user.kind == kinds::User::Kind::Player) return "every " + user.name;
  if (user.kind != kinds::User::Kind::Map) return user.name;
  if (use.times == 0) return "the map " + user.name;
  return fmt::format("placed {} on the map {}", count_of(use.times, "time"), user.name);
}

size_t CheckReport::remove_if(const std::function<bool(size_t)>& is_unwanted) {
  Diagnostics kept;
  std::vector<Trace> their_traces;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (is_unwanted(i)) continue;
    kept.push_back(std::move(findings[i]));
    their_traces.push_back(std::move(traces[i]));
  }
  const size_t removed = findings.size() - kept.size();
  findings = std::move(kept);
  traces = std::move(their_traces);
  return removed;
}

void write_findings(JsonWriter& json, const CheckReport& report) {
  json.array([&] {
    for (size_t i = 0; i < report.findings.size(); ++i) {
      const Trace& trace = report.traces[i];
      json.object([&] {
        write_fields(json, report.findings[i]);
        json.field("reach", to_string(trace.reach));
        json.key("used_by").array([&] {
          for (const kinds::Use& use : trace.uses | std::views::take(kMostUsersListed)) {
            json.value(report.label_of(use));
          }
        });
        json.field("users", trace.uses.size());
        write_or_null(json.key("missing"), trace.missing);
        if (report.findings[i].is(kUnusedFile) || report.findings[i].is(kIdenticalFile)) json.field("size", trace.size);
      });
    }
  });
}

void write_report(JsonWriter& json, const CheckReport& report) {
  json.object([&] {
    write_findings(json.key("findings"), report);
    json.key("tables").values(report.tables);
    write_total(json, "unused", report.total(kUnusedFile));
    write_total(json, "identical", report.total(kIdenticalFile));
    json.field("files", report.files);
    json.field("errors", report.count(Severity::Error));
    json.field("warnings", report.count(Severity::Warning));
    json.field("silenced", report.silenced);
    json.field("known", report.known);
    json.field("fixed", report.fixed);
    json.field("layout", report.roots.front().layout);
    write_or_null(json.key("likely_cause"), report.likely_cause);
  });
}

std::string size_text(uint64_t bytes) {
  if (bytes < 1000) return count_of(bytes, "byte");
  double size = static_cast<double>(bytes) / 1000;
  for (const std::string_view unit : {"kB", "MB"}) {
    if (size < 999.95) return fmt::format("{:.1f} {}", size, unit);
    size /= 1000;
  }
  return fmt::format("{:.1f} GB", size);
}

}  // namespace granary::tasks
