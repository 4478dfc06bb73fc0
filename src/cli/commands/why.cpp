#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/project.hpp"
#include "tasks/cooking.hpp"

namespace granary::cli {
namespace {

struct WhyFlags {
  std::string package;
  std::string output;
  std::vector<std::string> platforms;
  bool json = false;
};

std::string_view last_cook_of(const cook::Explanation& why) {
  if (why.record.work.failed()) return "failed";
  if (why.spared) return "spared";
  return to_string(why.cooks_ago == 0 ? why.record.history.outcome : cook::Outcome::Kept);
}

void write_explanation(JsonWriter& json, const cook::Explanation& why) {
  const cook::Record& record = why.record;
  json.field("package", record.name);
  json.field("kind", to_string(record.kind));
  json.field("recipe", record.recipe);
  json.field("last_cook", last_cook_of(why));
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

Exit run_why(const WhyFlags& flags) {
  auto found = tasks::explain_package(flags.output, flags.package, flags.platforms);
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
  program.subcommands.push_back({.name = "why",
                                 .summary = "Explain why a package was cooked, kept or shipped",
                                 .examples = {"granary why 'ymir work/pc/keeper/keeper.gr2' -o cooked",
                                              "granary why farm/000000 -o cooked --json"},
                                 .options = {{.names = "PACKAGE",
                                              .target = &flags->package,
                                              .help = "The package's name, or that of its output",
                                              .value_name = "NAME",
                                              .required = true},
                                             cook_output_option(&flags->output),
                                             platform_option(&flags->platforms),
                                             {"--json", &flags->json, "Print the result as JSON"}},
                                 .run = [flags] { return run_why(*flags); }});
}

}  // namespace granary::cli
