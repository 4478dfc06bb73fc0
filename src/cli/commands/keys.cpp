#include <memory>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "tasks/find_keys.hpp"

namespace granary::cli {
namespace {

using tasks::KeyOutcome;
using tasks::KeyState;

struct KeyFlags {
  std::vector<std::string> files;
  std::vector<std::string> roots;
  std::string locale;
  std::string output;
  bool json = false;
};

std::string line_for(const KeyOutcome& key) {
  switch (key.state) {
    case KeyState::Found: return fmt::format("found in {}; it opens {}", key.found_in, key.opens);
    case KeyState::Known: return fmt::format("known already; it opens {}", key.opens);
    case KeyState::Missing: return "not found";
    case KeyState::NotNeeded: break;
  }
  return "nothing that could be opened needs it";
}

void print_as_json(const std::vector<KeyOutcome>& keys, const Diagnostics& problems) {
  const auto names_that_are = [&](std::initializer_list<KeyState> states) {
    std::vector<std::string_view> names;
    for (const KeyOutcome& key : keys) {
      if (std::ranges::contains(states, key.state)) names.push_back(key.name);
    }
    return names;
  };
  JsonWriter json;
  json.object([&] {
    json.key("found").values(names_that_are({KeyState::Found, KeyState::Known}));
    json.key("missing").values(names_that_are({KeyState::Missing}));
    json.key("not_needed").values(names_that_are({KeyState::NotNeeded}));
    json.key("diagnostics").values(problems);
  });
  print_json(json);
}

void print_as_text(const std::vector<KeyOutcome>& keys, const std::string& output) {
  if (std::ranges::count(keys, KeyState::NotNeeded, &KeyOutcome::state) == std::ssize(keys)) {
    print_line("No pack or table of this client is encrypted, so it needs no keys. Is --root the client's folder?");
    return;
  }
  for (const KeyOutcome& key : keys) print_line(fmt::format("{:<5} key: {}", key.name, line_for(key)));
  if (std::ranges::contains(keys, KeyState::Found, &KeyOutcome::state)) {
    print_line(fmt::format("Wrote {}. Give it to other commands with --keys, and keep it secret.", output));
  }
}

Exit run(const KeyFlags& flags) {
  tasks::KeySearch search{.client = {.locale = flags.locale}, .output = to_path(flags.output)};
  for (const std::string& file : flags.files) search.files.push_back(to_path(file));
  for (const std::string& root : flags.roots) search.client.roots.push_back(to_path(root));
  Diagnostics problems;
  const Result<std::vector<KeyOutcome>> keys = tasks::find_keys(search, problems);
  if (!keys) {
    report(problems);
    return give_up(keys.error(), flags.json);
  }
  if (flags.json) {
    print_as_json(*keys, problems);
  } else {
    print_as_text(*keys, flags.output);
  }
  report(problems);
  return has_errors(problems) ? Exit::Failed : Exit::Done;
}

}  // namespace

void add_keys_command(Command& program) {
  const auto flags = std::make_shared<KeyFlags>();
  const Command finder{
      .name = "find",
      .summary = "Find the keys of a client's packs and tables in your own files",
      .examples = {"granary keys find client/metin2.exe --root client -o keys.toml",
                   "granary keys find packer/settings.json packer/packer.exe --root client -o keys.toml"},
      .options = {{.names = "FILE",
                   .target = &flags->files,
                   .help = "Where to look: the game's program, a packer, or its settings. They are never run",
                   .required = true},
                  {.names = "-o,--output",
                   .target = &flags->output,
                   .help = "The file of keys to write, or to add to",
                   .value_name = "KEYS",
                   .required = true},
                  {"--root", &flags->roots, "The client (default: the one around the first FILE)", "DIR"},
                  {"--locale", &flags->locale, "Whose tables to open: a folder of locale/, such as de", "NAME"},
                  {"--json", &flags->json, "Print which keys were found as JSON; never their values"}},
      .run = [flags] { return run(*flags); }};
  program.subcommands.push_back({.name = "keys",
                                 .summary = "Find the keys of a client's packs and tables",
                                 .examples = {finder.examples[0]},
                                 .subcommands = {finder}});
}

}  // namespace granary::cli
