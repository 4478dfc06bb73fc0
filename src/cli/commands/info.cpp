#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "tasks/describe.hpp"

namespace granary::cli {
namespace {

struct InfoFlags {
  std::string input;
  std::string dump_folder;
  bool tree = false;
  bool json = false;
  ClientFlags client;
  ActorFlags actor;
};

Exit run_info(const InfoFlags& flags) {
  tasks::DescribeRequest request{.input = to_path(flags.input),
                                 .outfit = flags.actor.outfit(),
                                 .dump_folder = to_path(flags.dump_folder),
                                 .tree = flags.tree};
  if (!flags.json) request.on_tree_line = print_line;
  tasks::Opener opener(flags.client.options());
  Diagnostics warnings;
  const Result<kinds::Description> description = tasks::describe(opener, request, warnings);
  report(warnings);
  if (!description) return give_up(description.error(), flags.json);
  if (flags.json) {
    print_json(description->json);
  } else {
    for (const std::string& line : description->lines) print_line(line);
  }
  return has_errors(warnings) ? Exit::Failed : Exit::Done;
}

}  // namespace

void add_info_command(Command& program) {
  const auto flags = std::make_shared<InfoFlags>();
  Command command{
      .name = "info",
      .summary = "Describe a model, clip, actor, texture, map or cooked file",
      .examples = {"granary info wolf.gr2", "granary info warrior_m.msm --json", "granary info wolf.gr2 --tree",
                   "granary info item:11209 --root client"},
      .options = {{"FILE", &flags->input,
                   "A .gr2, .msm, .msa, .mse, .spt, texture, map, cooked file, item:VNUM or mob:VNUM", "", true},
                  {"--json", &flags->json, "Print the result as JSON"},
                  {"--tree", &flags->tree, "Print a Granny file's raw object tree"},
                  {"--dump-sections", &flags->dump_folder,
                   "Write a Granny file's sections, decompressed, as 0.bin, 1.bin, ...", "DIR"}},
      .run = [flags] { return run_info(*flags); }};
  flags->actor.add_to(command);
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
