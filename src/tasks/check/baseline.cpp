#include "tasks/check/baseline.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/metin2/lines.hpp"
#include "tasks/check/codes.hpp"

namespace granary::tasks {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxBaselineSize = size_t{512} << 20;  // In bytes.

// A message may name another line of its file.
std::string without_line_numbers(std::string text) {
  constexpr std::string_view kWord = "line ";
  for (size_t at = text.find(kWord); at != std::string::npos; at = text.find(kWord, at)) {
    at += kWord.size();
    text.erase(at, text.find_first_not_of("0123456789", at) - at);
  }
  return text;
}

// As JSON holds it, so that a finding has the same key after it has been written and read.
std::string key_of(std::string_view code, std::string_view file, std::string_view message) {
  const std::string text = to_utf8(message);
  const size_t end = std::min(text.find("; "), text.find(", which "));
  std::string clause = without_line_numbers(to_lower(std::string_view(text).substr(0, end)));
  std::ranges::replace(clause, '\\', '/');
  return fmt::format("{}\n{}\n{}", code, to_utf8(file), clause);
}

std::string key_of(const Diagnostic& finding) { return key_of(finding.code, finding.file, finding.message); }

std::string_view text_in(const Json& object, const char* key) {
  const auto value = object.find(key);
  if (value == object.end() || !value->is_string()) return {};
  return value->get_ref<const std::string&>();
}

uint32_t number_in(const Json& object, const char* key, uint32_t otherwise) {
  const auto value = object.find(key);
  return value != object.end() && value->is_number_unsigned() ? value->get<uint32_t>() : otherwise;
}

Result<Json> parse(ByteView bytes) {
  // PowerShell saves what it redirects as UTF-16.
  Diagnostics none;
  metin2::Lines text(none);
  if (const Result<> opened = text.open(bytes, kMaxBaselineSize); !opened) {
    return fail(kBadBaseline, "{}", opened.error().message);
  }
  // Findings lie at depth 2, and nothing below their own values is needed.
  constexpr int kDeepest = 3;
  const auto is_needed = [](int depth, Json::parse_event_t event, const Json& /*value*/) {
    return depth < kDeepest ||
           (event != Json::parse_event_t::array_start && event != Json::parse_event_t::object_start);
  };
  Json report = Json::parse(to_utf8(text.rest()), is_needed, /*allow_exceptions=*/false);
  if (report.is_discarded()) return fail(kBadBaseline, "it is not JSON, or is cut short");
  return report;
}

}  // namespace

Result<Baseline> Baseline::read(ByteView json) {
  GRANARY_TRY(const Json report, parse(json));
  const auto findings = report.find("findings");
  if (findings == report.end() || !findings->is_array()) return fail(kBadBaseline, "it has no list of findings");
  Baseline baseline;
  for (const Json& finding : *findings) {
    if (text_in(finding, "code").empty()) return fail(kBadBaseline, "one of its findings has no code");
    const std::string_view reach = text_in(finding, "reach");
    const std::string key = key_of(text_in(finding, "code"), text_in(finding, "file"), text_in(finding, "message"));
    baseline.known_[key].push_back({.line = number_in(finding, "line", 0),
                                    .users = number_in(finding, "users", UINT32_MAX),
                                    .is_error = text_in(finding, "severity") == to_string(Severity::Error),
                                    .may_be_used = reach.empty() || reach == to_string(Reach::Used)});
  }
  return baseline;
}

Baseline Baseline::of(const CheckReport& report) {
  Baseline baseline;
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const Diagnostic& finding = report.findings[i];
    baseline.known_[key_of(finding)].push_back({.line = finding.line,
                                                .users = static_cast<uint32_t>(report.traces[i].uses.size()),
                                                .is_error = finding.severity == Severity::Error,
                                                .may_be_used = report.traces[i].reach == Reach::Used});
  }
  return baseline;
}

std::vector<bool> Baseline::knows(const CheckReport& report) const {
  std::map<std::string, std::vector<Known>> left = known_;
  std::vector<bool> is_known(report.findings.size());
  // Among findings that read alike, those that have not moved are paired first.
  for (const bool on_its_line : {true, false}) {
    for (size_t i = 0; i < report.findings.size(); ++i) {
      if (is_known[i]) continue;
      const Diagnostic& finding = report.findings[i];
      const auto alike = left.find(key_of(finding));
      if (alike == left.end()) continue;
      const auto match = std::ranges::find_if(alike->second, [&](const Known& known) {
        if (finding.severity == Severity::Error && !known.is_error) return false;
        if (report.traces[i].reach == Reach::Used && !known.may_be_used) return false;
        // One finding stands for all the rows that name a path.
        if (report.traces[i].uses.size() > known.users && std::ranges::contains(report.tables, finding.file)) {
          return false;
        }
        return !on_its_line || known.line == finding.line;
      });
      if (match == alike->second.end()) continue;
      alike->second.erase(match);
      is_known[i] = true;
    }
  }
  return is_known;
}

void Baseline::apply(CheckReport& report) const {
  std::map<std::string, size_t> present;
  for (const Diagnostic& finding : report.findings) ++present[key_of(finding)];
  for (const auto& [key, known] : known_) report.fixed += known.size() - std::min(known.size(), present[key]);

  const std::vector<bool> is_known = knows(report);
  report.has_baseline = true;
  report.known = report.remove_if([&](size_t i) { return is_known[i]; });
}

}  // namespace granary::tasks
