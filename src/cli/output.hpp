#pragma once

// Results go to standard output; diagnostics and progress go to standard error.

#include <chrono>
#include <mutex>
#include <string>

#include "base/diagnostic.hpp"
#include "base/json_writer.hpp"
#include "cli/command.hpp"

namespace granary::cli {

// One line of results. Control characters in it are shown as escapes, so it may hold names from files.
void print_line(std::string_view line);
void print_json(const JsonWriter& json);

// One line on standard error, made safe in the same way.
void print_note(std::string_view line);

// Prints each problem, and its remedy the first time that its code appears. Every error is printed. A warning is left
// out if it is silenced, and waits for sum_up_warnings if its code has come several times. Any thread may call these.
void report(const Diagnostic& diagnostic);
// For all the problems of one piece of work: it sums up after them.
void report(const Diagnostics& diagnostics);
// For a batch, whose inputs share files and so their faults.
void report_once(const Diagnostics& diagnostics);

// Prints one line for each code whose warnings have waited, and starts counting anew. The end of a command does it too.
void sum_up_warnings();

// What --all asks for: that nothing is summed up.
void set_lists_all(bool all);
bool lists_all();

// Silences the warnings that those rules cover, in place of any that `settings`, the name of a file, silenced before.
void silence(const std::string& settings, const std::vector<std::string>& rules);
bool is_silenced(const Diagnostic& diagnostic);

// Reports what stopped a command, and with `json` also prints {"error": diagnostic} as its result. Gives Usage for
// kUsage, and Failed for anything else.
Exit give_up(Diagnostic diagnostic, bool json = false);

// A bar on standard error, drawn only on a terminal, and erased at the end. Any thread may update it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ~ProgressBar();

  void update(size_t done, size_t total);

 private:
  std::string label_;
  std::chrono::steady_clock::time_point drawn_at_ = std::chrono::steady_clock::now();
};

}  // namespace granary::cli
