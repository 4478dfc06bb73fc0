#include "cli/output.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/os/console.hpp"
#include "base/text.hpp"
#include "tasks/silence.hpp"

namespace granary::cli {
namespace {

// So many warnings of a code are printed as they come. If no more than as many again follow, so are those in the end.
constexpr size_t kExamples = 2;

// The warnings of one code since the last summing up.
struct Tally {
  size_t count = 0;
  std::set<std::string> files;
  Diagnostics waiting;  // At most kExamples.
};

// Standard error, and what is on it.
struct Terminal {
  const os::TerminalAbilities abilities = os::terminal_abilities();
  std::mutex mutex;
  size_t bar_width = 0;
  std::set<std::string> explained_codes;
  std::set<std::string> reported_once;
  bool lists_all = false;
  std::map<std::string, Tally> tallies;            // By code.
  std::map<std::string, tasks::Silence> silenced;  // By the file that says so.

  void erase_bar() {
    if (bar_width != 0) os::print(os::Stream::Errors, fmt::format("\r{:{}}\r", "", bar_width));
    bar_width = 0;
  }

  void write_line(std::string_view line, std::string_view colour = {}) {
    erase_bar();
    const bool coloured = abilities.colours && !colour.empty();
    const std::string text = coloured ? fmt::format("\x1b[{}m{}\x1b[0m\n", colour, line) : fmt::format("{}\n", line);
    os::print(os::Stream::Errors, text);
  }

  void write(const Diagnostic& diagnostic) {
    write_line(to_string(diagnostic), diagnostic.severity == Severity::Error ? "31" : "33");
    if (!diagnostic.remedy.empty() && explained_codes.insert(diagnostic.code).second) {
      write_line("  " + printable(diagnostic.remedy));
    }
  }
};

Terminal& terminal() {
  static Terminal instance;
  return instance;
}

void write_result(std::string_view text) {
  const std::scoped_lock lock(terminal().mutex);
  terminal().erase_bar();
  os::print(os::Stream::Output, fmt::format("{}\n", text));
}

}  // namespace

void print_line(std::string_view line) { write_result(printable(line)); }

void print_json(const JsonWriter& json) { write_result(json.text()); }

void print_note(std::string_view line) {
  const std::scoped_lock lock(terminal().mutex);
  terminal().write_line(printable(line));
}

void report(const Diagnostic& diagnostic) {
  if (is_silenced(diagnostic)) return;
  const std::scoped_lock lock(terminal().mutex);
  if (diagnostic.severity == Severity::Error || terminal().lists_all) {
    terminal().write(diagnostic);
    return;
  }
  Tally& tally = terminal().tallies[diagnostic.code];
  tally.files.insert(diagnostic.file);
  if (++tally.count <= kExamples) {
    terminal().write(diagnostic);
  } else if (tally.waiting.size() < kExamples) {
    tally.waiting.push_back(diagnostic);
  }
}

void report(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) report(diagnostic);
  sum_up_warnings();
}

void report_once(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    std::unique_lock lock(terminal().mutex);
    if (!terminal().reported_once.insert(to_string(diagnostic)).second) continue;
    lock.unlock();
    report(diagnostic);
  }
}

void sum_up_warnings() {
  const std::scoped_lock lock(terminal().mutex);
  for (const auto& [code, tally] : std::exchange(terminal().tallies, {})) {
    if (tally.count <= kExamples + tally.waiting.size()) {
      for (const Diagnostic& diagnostic : tally.waiting) terminal().write(diagnostic);
      continue;
    }
    const std::string message = fmt::format("{} warnings in {}; --all lists the other {}", tally.count,
                                            count_of(tally.files.size(), "file"), tally.count - kExamples);
    terminal().write({.code = code, .severity = Severity::Warning, .message = message});
  }
}

void set_lists_all(bool all) { terminal().lists_all = all; }

bool lists_all() { return terminal().lists_all; }

void silence(const std::string& settings, const std::vector<std::string>& rules) {
  const std::scoped_lock lock(terminal().mutex);
  terminal().silenced[settings] = tasks::Silence(rules);
}

bool is_silenced(const Diagnostic& diagnostic) {
  if (diagnostic.severity == Severity::Error) return false;
  const std::scoped_lock lock(terminal().mutex);
  return std::ranges::any_of(terminal().silenced, [&](const auto& entry) { return entry.second.covers(diagnostic); });
}

Exit give_up(Diagnostic diagnostic, bool json) {
  diagnostic.severity = Severity::Error;
  report(diagnostic);
  if (json) {
    JsonWriter writer;
    writer.object([&] { writer.field("error", diagnostic); });
    print_json(writer);
  }
  return diagnostic.is(kUsage) ? Exit::Usage : Exit::Failed;
}

ProgressBar::~ProgressBar() {
  const std::scoped_lock lock(terminal().mutex);
  terminal().erase_bar();
}

void ProgressBar::update(size_t done, size_t total) {
  constexpr size_t kCells = 30;
  constexpr auto kInterval = std::chrono::milliseconds(80);
  if (!terminal().abilities.redraws || total == 0) return;
  const std::scoped_lock lock(terminal().mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now - drawn_at_ < kInterval) return;
  drawn_at_ = now;
  const std::string filled(std::min(done, total) * kCells / total, '#');
  const std::string bar = fmt::format("{} [{:.<{}}] {}/{}", label_, filled, kCells, done, total);
  os::print(os::Stream::Errors, fmt::format("\r{:{}}", bar, std::max(terminal().bar_width, bar.size())));
  terminal().bar_width = bar.size();
}

}  // namespace granary::cli
