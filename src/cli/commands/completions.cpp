// Shell completions, written from the commands' own descriptions so that they cannot fall behind.

#include <memory>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

// Calls visit("pack list", command) for every command below `parent`, the deepest first.
void for_each_command(const Command& parent, const std::string& path,
                      const std::function<void(const std::string&, const Command&)>& visit) {
  for (const Command& command : parent.subcommands) {
    for_each_command(command, path.empty() ? command.name : path + " " + command.name, visit);
  }
  visit(path, parent);
}

std::vector<std::string> flags_of(const Command& command) {
  std::vector<std::string> flags{"--help"};
  if (command.run) flags.insert(flags.end(), {"--all", "--jobs"});
  for (const Option& option : command.options) {
    for (const std::string_view name : split(option.names, ',')) {
      if (name.starts_with('-')) flags.emplace_back(name);
    }
  }
  return flags;
}

std::string subcommands_of(const Command& command) {
  std::vector<std::string> names;
  names.reserve(command.subcommands.size());
  for (const Command& subcommand : command.subcommands) names.push_back(subcommand.name);
  return join(names, " ");
}

// With no match, the shell falls back to file names.
void print_bash(const Command& program) {
  print_line("_granary() {");
  print_line(R"(  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} flags= words=)");
  print_line(R"(  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in)");
  for_each_command(program, "", [](const std::string& path, const Command& command) {
    print_line(path.empty() ? "    *)" : fmt::format("    '{} '*)", path));
    print_line(fmt::format("      flags='{}' words='{}'", join(flags_of(command), " "), subcommands_of(command)));
    for (const Option& option : command.options) {
      if (option.choices.empty()) continue;
      const std::string_view name = split(option.names, ',').back();
      const std::string after = name.starts_with('-') ? fmt::format("[ \"$before\" = {} ] && ", name) : "";
      print_line(fmt::format("      {}words='{}'", after, join(option.choices, " ")));
    }
    print_line("      ;;");
  });
  print_line("  esac");
  print_line(R"(  case $word in -*) words=$flags ;; esac)");
  print_line(R"(  COMPREPLY=($(compgen -W "$words" -- "$word")))");
  print_line("}");
  print_line("complete -o default -F _granary granary");
}

// What fish is to offer after the option's name.
std::string fish_value_of(const Option& option) {
  if (!option.choices.empty()) return fmt::format(" -x -a '{}'", join(option.choices, " "));
  return std::holds_alternative<bool*>(option.target) ? "" : " -r";
}

void print_fish(const Command& program) {
  for_each_command(program, "", [](const std::string& path, const Command& command) {
    const std::string when = path.empty() ? "__fish_use_subcommand" : "__fish_seen_subcommand_from " + command.name;
    const std::string start = fmt::format("complete -c granary -n '{}'", when);
    if (!command.subcommands.empty()) print_line(fmt::format("{} -f -a '{}'", start, subcommands_of(command)));
    for (const Option& option : command.options) {
      const std::string_view name = split(option.names, ',').back();
      if (!name.starts_with("--")) continue;
      print_line(fmt::format("{} -l {}{}", start, name.substr(2), fish_value_of(option)));
    }
  });
}

}  // namespace

void add_completions_command(Command& program) {
  const auto shell = std::make_shared<std::string>();
  program.subcommands.push_back(
      {.name = "completions",
       .summary = "Prints a script that completes commands and flags in a shell",
       .examples = {"source <(granary completions bash)", "granary completions fish | source"},
       .options = {{.names = "SHELL",
                    .target = shell.get(),
                    .help = "The shell",
                    .required = true,
                    .choices = {"bash", "zsh", "fish"}}},
       .run = [shell, &program] {
         if (*shell == "zsh") print_line("autoload -U +X bashcompinit && bashcompinit");
         if (*shell == "fish") {
           print_fish(program);
         } else {
           print_bash(program);
         }
         return Exit::Done;
       }});
}

}  // namespace granary::cli
