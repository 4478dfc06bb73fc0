#include <memory>

#include <fmt/format.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "cli/cook_report.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "client/keys.hpp"
#include "client/pack_file.hpp"
#include "client/root_layout.hpp"
#include "tasks/create_pack.hpp"
#include "tasks/project.hpp"

namespace granary::cli {
namespace {

using client::PackFile;
using metin2::PackEntry;

struct PackFlags {
  std::string file;
  std::string keys;
  std::string output;
  int code_page = 0;
  bool json = false;
};

// A pack lies in a client's pack/, so its granary.toml is two folders up.
Path keys_file(const PackFlags& flags, const std::string& pack) {
  if (!flags.keys.empty()) return to_path(flags.keys);
  return tasks::keys_named_in(to_text(client::normal_path(to_path(pack)).parent_path().parent_path()), {});
}

Result<PackFile> open_pack(const PackFlags& flags, Diagnostics& problems) {
  GRANARY_TRY(const client::Keys keys, client::load_keys(keys_file(flags, flags.file)));
  GRANARY_TRY(PackFile pack, in_file(flags.file, PackFile::open(to_path(flags.file), keys.packs)));
  append(problems, pack.locks(), flags.file);
  return pack;
}

std::string_view storage_of(const PackEntry& entry) {
  if (entry.needs_server()) return "server-key";
  if (entry.needs_key()) return "encrypted";
  return entry.storage == metin2::Storage::Plain ? "stored" : "compressed";
}

void print_entries_as_json(const PackFile& pack, const Diagnostics& problems) {
  JsonWriter json;
  json.object([&] {
    json.key("entries").array([&] {
      for (const PackEntry& entry : pack.entries()) {
        json.object([&] {
          json.field("name", repair_file_name(entry.path));
          json.field("stored_size", entry.stored_size);
          json.field("storage", storage_of(entry));
          json.field("locked", pack.is_locked(entry));
        });
      }
    });
    json.key("diagnostics").values(problems);
  });
  print_json(json);
}

Exit list(const PackFlags& flags) {
  Diagnostics problems;
  const Result<PackFile> pack = open_pack(flags, problems);
  if (!pack) return give_up(pack.error(), flags.json);
  if (flags.json) {
    print_entries_as_json(*pack, problems);
  } else {
    for (const PackEntry& entry : pack->entries()) {
      print_line(fmt::format("{:>10}  {:<10}  {}", entry.stored_size, storage_of(entry), repair_file_name(entry.path)));
    }
  }
  report(problems);
  return Exit::Done;
}

Exit extract(const PackFlags& flags) {
  Diagnostics problems;
  const Result<PackFile> pack = open_pack(flags, problems);
  if (!pack) return give_up(pack.error(), flags.json);
  ProgressBar bar("Extracting");
  const client::Extraction totals = client::extract_pack(*pack, to_path(flags.output), problems,
                                                         [&](size_t done, size_t total) { bar.update(done, total); });
  report(problems);
  if (flags.json) {
    JsonWriter json;
    json.object([&] {
      json.field("written", totals.written);
      json.field("locked", totals.locked);
      json.field("failed", totals.failed);
      json.key("diagnostics").values(problems);
    });
    print_json(json);
  } else {
    std::string summary = fmt::format("Wrote {} to {}", count_of(totals.written, "file"), flags.output);
    if (totals.locked != 0) {
      summary += fmt::format("; {} more {} a key", totals.locked, totals.locked == 1 ? "needs" : "need");
    }
    if (totals.failed != 0) summary += fmt::format("; {} failed", totals.failed);
    print_line(summary);
  }
  return totals.failed != 0 || (totals.written == 0 && totals.locked != 0) ? Exit::Failed : Exit::Done;
}

Result<tasks::CreatedPack> create_with_bar(const PackFlags& flags, Diagnostics& problems) {
  ProgressBar bar("Packing");
  const tasks::PackRequest request{.folder = to_path(flags.file),
                                   .output = to_path(flags.output),
                                   .keys = keys_file(flags, flags.output),
                                   .code_page = flags.code_page,
                                   .progress = [&](size_t done, size_t total) { bar.update(done, total); }};
  return tasks::create_pack(request, problems);
}

Exit create(const PackFlags& flags) {
  Diagnostics problems;
  const Result<tasks::CreatedPack> pack = create_with_bar(flags, problems);
  report(problems);
  if (flags.json) {
    JsonWriter json;
    json.object([&] {
      if (pack) {
        json.field("entries", pack->entries);
        json.field("size", pack->data_size);
        json.field("index_encrypted", pack->index_encrypted);
        json.key("left_out").values(pack->left_out);
      } else {
        json.field("error", pack.error());
      }
      json.key("diagnostics").values(problems);
    });
    print_json(json);
  }
  if (!pack) return give_up(pack.error());
  if (flags.json) return Exit::Done;
  print_line(
      fmt::format("Packed {} into {} and {}", count_of(pack->entries, "file"), pack->index_path, pack->data_path));
  if (!pack->index_encrypted) print_line("The index is not encrypted, since no index key was given");
  if (!pack->left_out.empty()) print_line("Left out " + some_files(pack->left_out));
  return Exit::Done;
}

Command create_command(const std::shared_ptr<PackFlags>& flags) {
  return {.name = "create",
          .summary = "Pack a folder",
          .examples = {"granary pack create unpacked/item -o pack/item.eix",
                       "granary pack create unpacked/root -o pack/root.eix --keys keys.toml"},
          .options = {{.names = "DIR", .target = &flags->file, .help = "The folder to pack", .required = true},
                      {.names = "-o,--output",
                       .target = &flags->output,
                       .help = "The .eix to write; its .epk goes beside it",
                       .value_name = "FILE",
                       .required = true},
                      keys_option(flags->keys),
                      {.names = "--code-page",
                       .target = &flags->code_page,
                       .help = "The Windows code page for names that are neither ASCII nor Korean, such as 1250",
                       .value_name = "N",
                       .range = std::pair(437, 65001)},
                      {"--json", &flags->json, "Print the result as JSON"}},
          .run = [flags] { return create(*flags); }};
}

std::vector<Option> common_options(PackFlags& flags) {
  return {{.names = "FILE", .target = &flags.file, .help = "The pack's .eix or .epk", .required = true},
          keys_option(flags.keys),
          {"--json", &flags.json, "Print the result as JSON"}};
}

}  // namespace

void add_pack_command(Command& program) {
  const auto flags = std::make_shared<PackFlags>();
  const Command lister{
      .name = "list",
      .summary = "List a pack's entries, with their stored sizes",
      .examples = {"granary pack list pack/item.eix", "granary pack list pack/root.eix --keys keys.toml --json"},
      .options = common_options(*flags),
      .run = [flags] { return list(*flags); }};
  Command extractor{.name = "extract",
                    .summary = "Unpack a pack's entries into a folder",
                    .examples = {"granary pack extract pack/item.eix -o unpacked/item",
                                 "granary pack extract pack/root.eix -o unpacked/root --keys keys.toml"},
                    .options = common_options(*flags),
                    .run = [flags] { return extract(*flags); }};
  extractor.options.push_back({.names = "-o,--output",
                               .target = &flags->output,
                               .help = "The folder to write to",
                               .value_name = "DIR",
                               .required = true});
  program.subcommands.push_back({.name = "pack",
                                 .summary = "List, unpack or create an .eix/.epk pair",
                                 .examples = {lister.examples[0], extractor.examples[1]},
                                 .subcommands = {lister, extractor, create_command(flags)}});
}

}  // namespace granary::cli
