#include "tasks/mod/mod.hpp"

#include <memory>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"
#include "tasks/check/summary.hpp"

namespace granary::cli {
namespace {

constexpr size_t kLinesShown = 20;

struct ModFlags {
  std::string mod;
  ClientFlags client;
  std::string config;
  bool strict = false;
  bool json = false;
};

Result<tasks::ModReport> examine(const ModFlags& flags, Diagnostics& warnings) {
  if (flags.client.roots.empty()) return fail(kUsage, "name the client with --root");
  tasks::CheckOptions options;
  GRANARY_TRY(options.silence, tasks::silenced_codes(flags.client.roots.front(), flags.config));
  ProgressBar bar("Checking");
  options.progress = [&](size_t done, size_t total) { bar.update(done, total); };
  return tasks::examine_mod(to_path(flags.mod), flags.client.options(), options, warnings);
}

void print_as_json(const tasks::ModReport& mod, const Diagnostics& warnings) {
  JsonWriter json;
  json.object([&] {
    json.key("adds").values(mod.adds);
    json.key("replaces").values(mod.replaces);
    json.key("same").values(mod.same);
    json.key("needs").values(mod.needs);
    json.key("clashes").array([&] {
      for (const tasks::Clash& clash : mod.clashes) {
        json.object([&] {
          json.field("kind", clash.kind);
          json.field("number", clash.number);
          json.field("file", clash.file);
          json.field("message", clash.message);
        });
      }
    });
    json.key("fragments").array([&] {
      for (const tasks::Fragment& fragment : mod.fragments) {
        json.object([&] {
          json.field("file", fragment.path);
          json.field("target", fragment.target);
          json.field("entries", fragment.entries);
        });
      }
    });
    json.key("ignored").values(mod.ignored);
    tasks::write_findings(json.key("findings"), mod.check);
    json.key("diagnostics").values(warnings);
  });
  print_json(json);
}

void print_section(std::string_view title, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  print_line(fmt::format("{} ({}):", title, lines.size()));
  const size_t shown = lists_all() || lines.size() <= kLinesShown + 1 ? lines.size() : kLinesShown;
  for (const std::string& line : std::span(lines).first(shown)) print_line("  " + line);
  if (shown < lines.size()) print_line(fmt::format("  ... and {} more, which --all lists", lines.size() - shown));
  print_line("");
}

void print_as_text(const tasks::ModReport& mod) {
  std::vector<std::string> fragments;
  for (const tasks::Fragment& fragment : mod.fragments) {
    if (fragment.target.empty()) continue;
    fragments.push_back(
        fmt::format("{}: {} for {}", fragment.path, count_of(fragment.entries, "entry", "entries"), fragment.target));
  }
  std::vector<std::string> clashes;
  clashes.reserve(mod.clashes.size());
  for (const tasks::Clash& clash : mod.clashes) clashes.push_back(clash.message);

  print_section("Adds", mod.adds);
  print_section("Replaces, with other bytes", mod.replaces);
  print_section("The client has these already, with the same bytes", mod.same);
  print_section("To add by hand", fragments);
  print_section("Not for the game", mod.ignored);
  print_section("Needs, and neither it nor the client has", mod.needs);
  print_section("Clashes", clashes);
  for (const std::string& line : tasks::list_findings(mod.check, lists_all())) print_line(line);
  print_line(fmt::format("The mod adds {} and replaces {}; {} missing, {}; {}", count_of(mod.adds.size(), "file"),
                         mod.replaces.size(), mod.needs.size(), count_of(mod.clashes.size(), "clash", "clashes"),
                         mod.check.findings.empty() ? "no findings" : tasks::verdict_of(mod.check)));
}

Exit run(const ModFlags& flags) {
  Diagnostics warnings;
  const Result<tasks::ModReport> mod = examine(flags, warnings);
  report(warnings);
  if (!mod) return give_up(mod.error(), flags.json);
  if (flags.json) {
    print_as_json(*mod, warnings);
  } else {
    print_as_text(*mod);
  }
  const size_t failures =
      flags.strict ? mod->check.findings.size() + mod->clashes.size() : mod->check.count(Severity::Error);
  return failures == 0 ? Exit::Done : Exit::Failed;
}

}  // namespace

void add_mod_command(Command& program) {
  const auto flags = std::make_shared<ModFlags>();
  Command command{.name = "mod",
                  .summary = "Say what installing a mod would add, replace, need and clash with",
                  .examples = {"granary mod downloads/dragon-swords --root client",
                               "granary mod downloads/dragon-swords --root client --keys keys.toml --json"},
                  .options = {{.names = "MOD",
                               .target = &flags->mod,
                               .help = "The download, unpacked into a folder of any shape",
                               .required = true},
                              {"--json", &flags->json, "Print the result as JSON"},
                              {"--strict", &flags->strict, "Fail on warnings and clashes too"},
                              config_option(&flags->config)},
                  .run = [flags] { return run(*flags); }};
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
