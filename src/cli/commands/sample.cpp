#include <memory>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "sample/writing.hpp"

namespace granary::cli {
namespace {

struct Arguments {
  std::string folder;
  bool force = false;
};

Exit run(const Arguments& arguments) {
  if (arguments.folder.empty()) return give_up(error(kUsage, "the folder's name is empty"));
  Diagnostics conflicts;
  const Result<size_t> written = sample::write_to(to_path(arguments.folder), arguments.force, conflicts);
  report(conflicts);
  if (has_errors(conflicts)) return Exit::Failed;
  if (!written) return give_up(written.error());
  if (*written == 0) {
    print_line("The sample is in " + arguments.folder + " already");
  } else {
    print_line("Wrote " + count_of(*written, "file") + " to " + arguments.folder);
  }
  return Exit::Done;
}

}  // namespace

void add_sample_command(Command& program) {
  const auto arguments = std::make_shared<Arguments>();
  program.subcommands.push_back({
      .name = "sample",
      .summary = "Write the sample client",
      .examples = {"granary sample client", "granary sample client --force"},
      .options = {{.names = "DIR", .target = &arguments->folder, .help = "The folder to write into", .required = true},
                  {.names = "--force",
                   .target = &arguments->force,
                   .help = "Replace files that differ from the sample's"}},
      .run = [arguments] { return run(*arguments); },
  });
}

}  // namespace granary::cli
