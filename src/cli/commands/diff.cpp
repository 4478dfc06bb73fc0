#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"

namespace granary::cli {
namespace {

struct DiffFlags : ProjectFlags {
  bool no_recurse = false;
};

void write_platform(JsonWriter& json, const cook::PlatformDiff& diff) {
  json.key("packages").object([&] {
    for (const auto& [name, state] : diff.packages) json.field(name, to_string(state));
  });
  json.key("generated").object([&] {
    for (const auto& [generator, parts] : diff.generated) json.key(generator).values(parts);
  });
}

void print_platform(const cook::PlatformDiff& diff) {
  std::map<std::string, size_t> counts;
  for (const auto& [name, state] : diff.packages) {
    ++counts[to_string(state)];
    print_line(fmt::format("{}  {:29}  {}", diff.platform, to_string(state), name));
  }
  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [state, count] : counts) totals.push_back(fmt::format("{} {}", count, state));
  print_line(fmt::format("{}: {}", diff.platform, join(totals, ", ")));
}

Exit run_diff(const DiffFlags& flags) {
  Result<tasks::OpenProject> opened = tasks::open_project(flags.options());
  if (!opened) return give_up(std::move(opened.error()), flags.json);
  auto diffs = cook::diff(opened->project, !flags.no_recurse, opened->problems);
  report(opened->problems);
  if (!diffs) return give_up(std::move(diffs.error()), flags.json);
  if (flags.json) {
    JsonWriter json;
    json.object([&] {
      json.key("platforms").object([&] {
        for (const cook::PlatformDiff& diff : *diffs) {
          json.key(diff.platform).object([&] { write_platform(json, diff); });
        }
      });
    });
    print_json(json);
  } else {
    std::ranges::for_each(*diffs, print_platform);
  }
  return has_errors(opened->problems) ? Exit::Failed : Exit::Done;
}

}  // namespace

void add_diff_command(Command& program) {
  const auto flags = std::make_shared<DiffFlags>();
  Command command{.name = "diff",
                  .summary = "List how each package differs from the last cook",
                  .examples = {"granary diff client -o cooked", "granary diff client -o cooked --no-recurse --json"},
                  .run = [flags] { return run_diff(*flags); }};
  flags->add_to(command);
  command.options.push_back({"--no-recurse", &flags->no_recurse, "Do not mark what refers to a changed package"});
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
