#include "cli/command.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/os/console.hpp"
#include "base/parallel.hpp"
#include "base/result.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

constexpr int kMaxJobs = 1024;

struct Choice {
  const Command* command = nullptr;
  int jobs = 0;
  bool lists_all = false;
};

CLI::Validator number_within(double least, double most) {
  const auto problem_with = [=](const std::string& text) -> std::string {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(static_cast<float>(number))) return text + " is not a number";
    return number < least || number > most ? fmt::format("{} is not from {} to {}", text, least, most) : "";
  };
  return {problem_with, ""};
}

void describe(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          return app.add_flag(option.names, *target, option.help);
        } else {
          CLI::Option* value = app.add_option(option.names, *target, option.help);
          if constexpr (std::is_convertible_v<float, T> || std::is_same_v<T, std::vector<int>>) {
            const auto [least, most] = option.range.value_or(std::pair(-HUGE_VAL, HUGE_VAL));
            value->check(number_within(least, most));
          }
          // `--root a b` must leave b to the positional arguments.
          if (!value->get_positional()) value->allow_extra_args(false);
          return value->type_name(option.value_name);
        }
      },
      option.target);
  if (option.required) added->required();
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

// Describing all commands would take longer than the rest of starting, so one that no argument names gets only a name.
void describe(CLI::App& app, const Command& command, std::span<const std::string> arguments, Choice& choice) {
  for (const Option& option : command.options) describe(app, option);
  if (!command.examples.empty()) app.footer("EXAMPLES:\n  " + join(command.examples, "\n  "));
  if (command.run) {
    describe(app,
             {.names = "--all", .target = &choice.lists_all, .help = "List every problem, however many are alike"});
    describe(app, {.names = "-j,--jobs",
                   .target = &choice.jobs,
                   .help = "Threads to use (default: all cores)",
                   .value_name = "N",
                   .range = {{1, kMaxJobs}}});
    app.callback([&] { choice.command = &command; });
  } else {
    app.require_subcommand(1);
  }
  for (const Command& subcommand : command.subcommands) {
    CLI::App& inner = *app.add_subcommand(subcommand.name, subcommand.summary);
    if (std::ranges::contains(arguments, subcommand.name)) describe(inner, subcommand, arguments, choice);
  }
}

// CLI11 would say only that a command is required.
std::string unknown_command(const Command& program, std::string_view word) {
  std::vector<std::string_view> names(program.subcommands.size());
  std::ranges::transform(program.subcommands, names.begin(), [](const Command& c) { return std::string_view(c.name); });
  if (word.starts_with('-') || std::ranges::contains(names, word)) return {};
  const std::string_view match = nearest_match(word, names);
  std::string message = fmt::format("there is no command '{}'", word);
  if (!match.empty()) message += did_you_mean(fmt::format("'{}'", match));
  return message;
}

// Of the positional arguments that are paths. Others, such as the patterns of --only, keep their wildcards.
Result<> expand_wildcards(const Command& command) {
  constexpr auto kPaths = std::to_array<std::string_view>({"INPUT", "FILE", "MODEL", "MOD", "ROOT", "DIR"});
  for (const Option& option : command.options) {
    if (!std::ranges::contains(kPaths, option.names)) continue;
    if (const auto* many = std::get_if<std::vector<std::string>*>(&option.target)) {
      for (const std::string& given : std::exchange(**many, {})) (*many)->append_range(os::expand_wildcards(given));
    } else if (const auto* one = std::get_if<std::string*>(&option.target)) {
      const std::vector<std::string> paths = os::expand_wildcards(**one);
      if (paths.size() > 1) return fail(kUsage, "{} is one path, but {} matches {}", option.names, **one, paths.size());
      **one = paths.front();
    }
  }
  return {};
}

}  // namespace

Exit run_program(const Command& program, const std::string& version, int argc, char** argv) {
  CLI::App app(program.summary, program.name);
  app.set_version_flag("--version", program.name + " " + version);
  app.allow_windows_style_options(false);  // It would take //server/share for a flag.
  app.get_formatter()->enable_footer_formatting(false);
  Choice choice;
  const std::vector<std::string> arguments = os::arguments(argc, argv);
  describe(app, program, arguments, choice);
  if (arguments.empty()) {
    os::print(os::Stream::Errors, app.help());
    return Exit::Usage;
  }

  const bool json = std::ranges::contains(arguments, "--json");
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    os::print(os::Stream::Output, text.view());
    return Exit::Done;
  } catch (const CLI::ParseError& problem) {
    const std::string unknown = unknown_command(program, arguments.front());
    return give_up(error(kUsage, "{}", unknown.empty() ? problem.what() : unknown), json);
  }
  if (const Result<> expanded = expand_wildcards(*choice.command); !expanded) return give_up(expanded.error(), json);

  set_lists_all(choice.lists_all);
  Exit exit = Exit::Done;
  try {
    with_jobs(choice.jobs, [&] { exit = choice.command->run(); });
  } catch (const std::bad_alloc&) {
    exit = give_up(error(kOutOfMemory, "there is not enough memory"), json);
  }
  sum_up_warnings();
  if (os::has_lost_output()) {
    return give_up(error(kFileUnwritable, "cannot write to standard output"));
  }
  return exit;
}

}  // namespace granary::cli
