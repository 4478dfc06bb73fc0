// Stands in for commands/view.cpp where there is no viewer.

#include "base/codes.hpp"
#include "cli/draw_options.hpp"
#include "cli/output.hpp"

namespace granary::cli {

void add_view_command(Command& program) {
  // The viewer's own arguments are taken, so that a command from the manual gets this answer too.
  struct Flags {
    std::string input;
    DrawFlags draw;
    bool no_panels = false;
  };
  const auto flags = std::make_shared<Flags>();
  Command command{.name = "view",
                  .summary = "Not on Windows; use `catalogue --serve` or `render`",
                  .options = {{"INPUT", &flags->input, "Not used"}, {"--no-panels", &flags->no_panels, "Not used"}},
                  .run = [flags] {
                    Diagnostic absent = error(kUsage, "the Windows program has no viewer");
                    absent.remedy = "Use `granary catalogue --serve` and a browser, or `granary render` for a picture.";
                    return give_up(absent);
                  }};
  flags->draw.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
