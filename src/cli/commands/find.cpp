#include <memory>

#include <fmt/format.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "tasks/tables.hpp"

namespace granary::cli {
namespace {

struct FindFlags {
  std::vector<std::string> words;
  ClientFlags client;
  bool json = false;
};

Result<kinds::Tables> read_tables(const client::ClientOptions& options, Diagnostics& warnings) {
  client::Locator locator(options);
  GRANARY_TRY(const client::Input client, tasks::locate_client(locator, options, warnings));
  Result<kinds::Tables> tables = tasks::read_tables(client, options, warnings);
  if (tables && tables->files.items.empty()) locator.mention_packs(warnings);
  if (!tables) return tables;
  for (const kinds::TableFault& fault : tables->faults) {
    const bool is_skipped_row = !fault.item && !fault.mob;
    if (is_skipped_row) warnings.push_back(fault.finding);
  }
  return tables;
}

std::string kind_of(const kinds::Item& item) {
  if (item.last_vnum != item.vnum) return fmt::format("up to {}", item.last_vnum);
  if (item.role == kinds::ItemRole::None) return {};
  return std::string(item.role == kinds::ItemRole::Weapon ? to_string(item.weapon) : to_string(item.role));
}

std::string kind_of(const kinds::Mob& mob) {
  if (mob.type == "MONSTER" && mob.level) return fmt::format("level {}", *mob.level);
  return mob.name.empty() ? mob.race : to_lower(mob.type);
}

template <class Entry>
void print_entries(std::string_view prefix, const std::vector<const Entry*>& entries) {
  for (const Entry* entry : entries) {
    const std::string kind = kind_of(*entry);
    const std::string line = fmt::format("{:<12} {}", fmt::format("{}:{}", prefix, entry->vnum), entry->name);
    print_line(kind.empty() ? std::string(trim(line)) : fmt::format("{} ({})", trim(line), kind));
  }
}

template <class Entry>
void write_entries(JsonWriter& json, const std::vector<const Entry*>& entries) {
  json.array([&] {
    for (const Entry* entry : entries) {
      json.object([&] {
        json.field("vnum", entry->vnum);
        json.field("name", entry->name);
      });
    }
  });
}

void mention_files(const kinds::TableFiles& files) {
  for (const std::string& file :
       {files.items, files.item_names, files.item_list, files.mobs, files.mob_names, files.race_list}) {
    if (!file.empty()) print_note("tables: read " + file);
  }
}

Exit run(const FindFlags& flags) {
  Diagnostics warnings;
  const Result<kinds::Tables> tables = read_tables(flags.client.options(), warnings);
  report(warnings);
  if (!tables) return give_up(tables.error(), flags.json);
  if (flags.client.verbose) mention_files(tables->files);
  const std::string text = to_utf8(join(flags.words, " "));
  const kinds::Matches found = kinds::TableSearch(*tables).find(text);
  if (flags.json) {
    JsonWriter json;
    json.object([&] {
      write_entries(json.key("items"), found.items);
      write_entries(json.key("mobs"), found.mobs);
      json.key("diagnostics").values(warnings);
    });
    print_json(json);
    return Exit::Done;
  }
  print_entries("item", found.items);
  print_entries("mob", found.mobs);
  if (found.items.empty() && found.mobs.empty()) {
    print_note(fmt::format("Nothing is called or numbered '{}', among {} and {}", text,
                           count_of(tables->items.size(), "item"), count_of(tables->mobs.size(), "monster")));
  }
  return Exit::Done;
}

}  // namespace

void add_find_command(Command& program) {
  const auto flags = std::make_shared<FindFlags>();
  Command command{
      .name = "find",
      .summary = "List the items and monsters with some words in their name, or with a number",
      .examples = {"granary find sword --root client --keys keys.toml", "granary find 11209 --root client --json"},
      .options = {{.names = "TEXT",
                   .target = &flags->words,
                   .help = "A number, or words in any order; case and accents do not matter",
                   .required = true},
                  {"--json", &flags->json, "Print the result as JSON"}},
      .run = [flags] { return run(*flags); }};
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
