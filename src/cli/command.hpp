#pragma once

// Commands as plain data. Only command.cpp includes the parser, CLI11, which takes seconds to compile; the same
// descriptions give --help and the shell completions.

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace granary::cli {

enum class Exit : int {
  Done = 0,    // Warnings are allowed.
  Failed = 1,  // Something in the input failed.
  Usage = 2,
};

// Where a parsed value goes. A bool makes a flag, and a vector an option that may repeat. Numbers are finite.
using Target = std::variant<bool*, int*, float*, std::string*, std::optional<int>*, std::optional<float>*,
                            std::vector<std::string>*, std::vector<int>*>;

struct Option {
  std::string names;  // "-o,--output"; a name with no dash is a positional argument.
  Target target;
  std::string help;
  std::string value_name;  // "DIR"
  bool required = false;
  std::vector<std::string> choices;
  std::optional<std::pair<double, double>> range;  // Inclusive.
};

// Each command also takes --jobs, which limits the parallel loops inside `run`, and --all, for cli/output.hpp.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;  // Their targets must outlive the command: let `run` own them.
  std::function<Exit()> run;    // Empty in a command that only groups others.
  std::vector<Command> subcommands;
};

// Parses the arguments and runs the command that they choose.
Exit run_program(const Command& program, const std::string& version, int argc, char** argv);

}  // namespace granary::cli
