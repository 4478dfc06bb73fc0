#include "tasks/check/check.hpp"

#include <memory>

#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"
#include "tasks/check/summary.hpp"

namespace granary::cli {
namespace {

struct CheckFlags {
  std::string root;
  ClientFlags client;
  std::string config;
  tasks::CheckOptions check;
  bool strict = false;
  bool json = false;
};

Result<tasks::CheckReport> check(const CheckFlags& flags) {
  tasks::CheckOptions options = flags.check;
  GRANARY_TRY(options.silence, tasks::silenced_codes(flags.root, flags.config));
  ProgressBar bar("Checking");
  options.progress = [&](size_t done, size_t total) { bar.update(done, total); };
  return tasks::check_client(flags.client.options(flags.root, flags.config), options);
}

void print_as_json(const tasks::CheckReport& report) {
  JsonWriter json;
  json.object([&] {
    json.key("findings").values(report.findings);
    json.field("files", report.files);
    json.field("errors", report.count(Severity::Error));
    json.field("warnings", report.count(Severity::Warning));
    json.field("silenced", report.silenced);
    json.field("layout", report.roots.front().layout);
    if (report.likely_cause.empty()) {
      json.key("likely_cause").null();
    } else {
      json.field("likely_cause", report.likely_cause);
    }
  });
  print_json(json);
}

Exit run(const CheckFlags& flags) {
  const Result<tasks::CheckReport> report = check(flags);
  if (!report) return give_up(report.error(), flags.json);
  if (flags.json) {
    print_as_json(*report);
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
                   "granary check patch --root client --unused --identical"},
      .options = {{.names = "ROOT", .target = &flags->root, .help = "The client's folder", .required = true},
                  {"--json", &flags->json, "Print every finding as JSON"},
                  {"--strict", &flags->strict, "Fail on warnings too"},
                  {"--unused", &flags->check.unused, "Also report assets that no file names"},
                  {"--identical", &flags->check.identical, "Also report files with the same bytes"},
                  config_option(&flags->config)},
      .run = [flags] { return run(*flags); }};
  flags->client.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
