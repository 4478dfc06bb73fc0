#include "tasks/patch.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

struct PatchFlags {
  std::string folder;
  std::string output;
  std::string format{metin2::kPatchFormatNames[0]};
  bool json = false;
};

// "812 bytes", "3.4 MB"
std::string size_in_words(uint64_t bytes) {
  if (bytes < 1000) return count_of(bytes, "byte");
  auto size = static_cast<double>(bytes) / 1000;
  for (const char* unit : {"kB", "MB"}) {
    if (size < 1000) return fmt::format("{:.1f} {}", size, unit);
    size /= 1000;
  }
  return fmt::format("{:.2f} GB", size);
}

void print_as_json(const PatchFlags& flags, const tasks::PatchReport& patch, const Diagnostics& problems) {
  JsonWriter json;
  json.object([&] {
    json.field("format", flags.format);
    json.field("list", to_text(patch.list));
    json.field("files", patch.files);
    json.key("changed").values(patch.changed);
    json.key("removed").values(patch.removed);
    json.key("left_out").values(patch.left_out);
    json.field("download_bytes", patch.download_size);
    json.field("total_bytes", patch.total_size);
    json.key("diagnostics").values(problems);
  });
  print_json(json);
}

void print_some(std::string_view word, const std::vector<std::string>& names) {
  constexpr size_t kMaxNamed = 12;
  for (size_t i = 0; i < std::min(names.size(), kMaxNamed); ++i) print_line(fmt::format("{} {}", word, names[i]));
  if (names.size() > kMaxNamed) {
    print_line(fmt::format("{} {} more, which --json lists", word, names.size() - kMaxNamed));
  }
}

void print_as_text(const tasks::PatchReport& patch) {
  if (!patch.is_first) print_some("changed", patch.changed);
  print_some("removed", patch.removed);
  print_some("left out", patch.left_out);
  print_line(fmt::format("{} lists {}, {} in all", to_text(patch.list), count_of(patch.files, "file"),
                         size_in_words(patch.total_size)));
  if (patch.is_first) {
    print_line("A player will download all of that, less the files that they have already");
  } else if (patch.changed.empty()) {
    print_line("A player who is up to date will download nothing");
  } else {
    print_line(fmt::format("A player who is up to date will download {}, {}", count_of(patch.changed.size(), "file"),
                           size_in_words(patch.download_size)));
  }
}

Result<tasks::PatchReport> write_with_progress(const PatchFlags& flags, Diagnostics& problems) {
  const auto format = std::ranges::find(metin2::kPatchFormatNames, flags.format) - metin2::kPatchFormatNames.begin();
  ProgressBar bar("Patching");
  return tasks::write_patch({.folder = to_path(flags.folder),
                             .output = to_path(flags.output),
                             .format = static_cast<metin2::PatchFormat>(format),
                             .progress = [&](size_t done, size_t total) { bar.update(done, total); }},
                            problems);
}

Exit run_patch(const PatchFlags& flags) {
  Diagnostics problems;
  const Result<tasks::PatchReport> patch = write_with_progress(flags, problems);
  report(problems);
  if (!patch) return give_up(patch.error(), flags.json);
  if (flags.json) {
    print_as_json(flags, *patch, problems);
  } else {
    print_as_text(*patch);
  }
  return Exit::Done;
}

}  // namespace

void add_patch_command(Command& program) {
  const auto flags = std::make_shared<PatchFlags>();
  program.subcommands.push_back(
      {.name = "patch",
       .summary = "Write the list and the files that an autopatcher serves",
       .examples = {"granary patch cooked/game -o upload", "granary patch client -o upload --format json"},
       .options = {{"DIR", &flags->folder, "A client as players have it, or a cook's OUT/game", "", true},
                   {"-o,--output", &flags->output, "The folder to upload; use the same one each time", "OUT", true},
                   {.names = "--format",
                    .target = &flags->format,
                    .help = "Which patcher's list to write (default crclist)",
                    .value_name = "FORMAT",
                    .choices = {metin2::kPatchFormatNames.begin(), metin2::kPatchFormatNames.end()}},
                   {"--json", &flags->json, "Print the result as JSON"}},
       .run = [flags] { return run_patch(*flags); }});
}

}  // namespace granary::cli
