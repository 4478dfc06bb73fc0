#include "cook/why.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/project.hpp"
#include "cook/codes.hpp"
#include "platforms/platforms.hpp"

namespace granary::cli {
namespace {

struct WhyFlags {
  std::string package;
  std::string output;
  std::vector<std::string> platforms;
  bool json = false;
};

using Explanations = std::vector<std::pair<std::string, cook::Explanation>>;

void write_explanation(JsonWriter& json, const cook::Explanation& why) {
  const cook::Record& record = why.record;
  json.field("package", record.name);
  json.field("kind", to_string(record.kind));
  json.field("recipe", record.recipe);
  const cook::Outcome last = why.cooks_ago == 0 ? record.history.outcome : cook::Outcome::Kept;
  json.field("last_cook", record.work.failed() ? "failed" : why.spared ? "spared" : to_string(last));
  json.key("causes").array([&] {
    for (const cook::Step& step : why.steps) {
      json.object([&] {
        json.field("package", step.package);
        json.field("outcome", to_string(step.outcome));
        json.field("cause", to_string(step.cause));
        json.field("subject", step.subject);
      });
    }
  });
  json.field("root", why.root);
  json.key("shipped_through").values(why.shipped_through);
  json.key("needs").values(record.work.hard_edges);
  json.key("reads").array([&] {
    for (const cook::Read& read : record.work.reads) {
      json.object([&] {
        json.field("kind", to_string(read.kind));
        json.field("name", read.name);
        if (read.kind == cook::ReadKind::Result) json.field("part", read.part);
        json.field("found", read.answer != Hash{});
      });
    }
  });
  json.key("diagnostics").values(record.work.diagnostics);
  json.key("explanation").values(describe(why));
}

// With no --platform, for each that has cooked the package.
Result<Explanations> explain_all(const WhyFlags& flags) {
  GRANARY_TRY(std::vector<cook::Platform> platforms, choose_platforms(flags.platforms));
  if (platforms.empty()) platforms = platforms::all();
  Explanations found;
  std::optional<Diagnostic> problem;
  for (const cook::Platform& platform : platforms) {
    auto why = cook::explain(real_disk(), to_text(to_path(flags.output)), platform.name, flags.package);
    if (why) found.emplace_back(platform.name, std::move(*why));
    if (!why && !flags.platforms.empty()) return Failure(std::move(why.error()));
    // That a cooked platform lacks the package says more than that another was never cooked.
    if (!why && (!problem || (problem->file == flags.output && why.error().file != flags.output)))
      problem = std::move(why.error());
  }
  if (found.empty()) return Failure(std::move(*problem));
  return found;
}

Exit run_why(const WhyFlags& flags) {
  Result<Explanations> found = explain_all(flags);
  if (!found) return give_up(std::move(found.error()), flags.json);
  if (flags.json) {
    JsonWriter json;
    json.object([&] {
      json.key("platforms").object([&] {
        for (const auto& [platform, why] : *found) json.key(platform).object([&] { write_explanation(json, why); });
      });
    });
    print_json(json);
    return Exit::Done;
  }
  for (const auto& [platform, why] : *found) {
    print_line(fmt::format("{}: {}", platform, why.record.name));
    for (const std::string& line : describe(why)) print_line("  " + line);
  }
  return Exit::Done;
}

}  // namespace

void add_why_command(Command& program) {
  const auto flags = std::make_shared<WhyFlags>();
  program.subcommands.push_back(
      {.name = "why",
       .summary = "Explain why a package was cooked, kept or shipped",
       .examples = {"granary why 'ymir work/pc/keeper/keeper.gr2' -o cooked",
                    "granary why farm/000000 -o cooked --json"},
       .options = {{"PACKAGE", &flags->package, "The package's name, or that of its output", "NAME", true},
                   {"-o,--output", &flags->output, "The cook's output folder", "OUT", true},
                   platform_option(&flags->platforms),
                   {"--json", &flags->json, "Print the result as JSON"}},
       .run = [flags] { return run_why(*flags); }});
}

}  // namespace granary::cli
