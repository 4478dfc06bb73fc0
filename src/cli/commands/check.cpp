#include "tasks/check/check.hpp"

#include <memory>

#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"
#include "tasks/check/baseline.hpp"
#include "tasks/check/summary.hpp"

namespace granary::cli {
namespace {

struct CheckFlags {
  std::string root;
  ClientFlags client;
  std::string config;
  std::string baseline;
  tasks::CheckOptions check;
  bool strict = false;
  bool json = false;
};

Result<tasks::CheckReport> check(const CheckFlags& flags) {
  tasks::CheckOptions options = flags.check;
  GRANARY_TRY(options.silence, tasks::silenced_codes(flags.root, flags.config));
  std::optional<tasks::Baseline> baseline;
  if (!flags.baseline.empty()) {
    GRANARY_TRY(baseline, in_file(flags.baseline, read_file(to_path(flags.baseline)).and_then(tasks::Baseline::read)));
  }
  ProgressBar bar("Checking");
  options.progress = [&](size_t done, size_t total) { bar.update(done, total); };
  GRANARY_TRY(tasks::CheckReport report, tasks::check_client(flags.client.options(flags.root, flags.config), options));
  if (baseline) baseline->apply(report);
  return report;
}

Exit run(const CheckFlags& flags) {
  const Result<tasks::CheckReport> report = check(flags);
  if (!report) return give_up(report.error(), flags.json);
  if (flags.json) {
    JsonWriter json;
    tasks::write_report(json, *report);
    print_json(json);
  } else {
    for (const std::string& line : tasks::summarise(*report, lists_all())) print_line(line);
  }
  const size_t failures = flags.strict ? report->findings.size() : report->count(Severity::Error);
  return failures == 0 ? Exit::Done : Exit::Failed;
}

}  // namespace

void add_check_command(Command& program) {
  const auto flags = std::make_shared<CheckFlags>();
  Command command{
      .name = "check",
      .summary = "Report every broken file and reference in a client",
      .examples = {"granary check client", "granary check client --keys keys.toml --strict --json",
                   "granary check client --baseline yesterday.json",
                   "granary check patch --root client --unused --identical"},
      .options = {{.names = "ROOT", .target = &flags->root, .help = "The client's folder", .required = true},
                  {"--json", &flags->json, "Print every finding as JSON"},
                  {"--strict", &flags->strict, "Fail on warnings too"},
                  {"--baseline", &flags->baseline, "An earlier --json report: list only what is new since then",
                   "FILE"},
                  {"--unused", &flags->check.unused, "Also report assets that no file names"},
                  {"--identical", &flags->check.identical, "Also report files with the same bytes"},
                  config_option(&flags->config)},
      .run = [flags] { return run(*flags); }};
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
