#include "cli/command.hpp"
#include "program_facts.hpp"

namespace granary::cli {
#define DECLARE(name) void add_##name##_command(Command& program);
GRANARY_COMMANDS(DECLARE)
}  // namespace granary::cli

int main(int argc, char** argv) {
  using namespace granary::cli;
  Command program{.name = "granary",
                  .summary = "Opens, checks, draws, exports and cooks Granny 3D (.gr2) content, above all Metin2's."};
#define ADD(name) add_##name##_command(program);
  GRANARY_COMMANDS(ADD)
  return static_cast<int>(run_program(program, GRANARY_VERSION, argc, argv));
}
