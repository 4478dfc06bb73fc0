#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/draw_options.hpp"
#include "cli/output.hpp"
#include "viewer/batch.hpp"

namespace granary::cli {
namespace {

struct RenderFlags {
  std::vector<std::string> inputs;
  std::string output;
  DrawFlags draw;
  int frames = 1;
  bool sheet = false;
};

Result<viewer::BatchSummary> draw_all(const RenderFlags& flags) {
  viewer::Batch batch{.output = to_path(flags.output), .options = flags.draw.exhibit_options(), .sheet = flags.sheet};
  GRANARY_TRY(batch.series, flags.draw.series());
  batch.series.frames = static_cast<uint32_t>(flags.frames);
  for (const std::string& input : flags.inputs) batch.inputs.push_back(to_path(input));

  GRANARY_TRY(const auto device, gpu::Device::open({.software = flags.draw.software}));
  const auto mention = [&](std::string_view what, std::string_view text) {
    if (flags.draw.verbose) print_note(fmt::format("{}: {}", what, text));
  };
  mention("adapter", device->adapter_name());

  content::Workspace workspace(flags.draw.client.options());
  ProgressBar progress("Drawing");
  return viewer::draw_batch(*device, workspace, batch,
                            {.on_problems = [](const Diagnostics& problems) { report_once(problems); },
                             .on_source = [&](const Path& path) { mention("source", to_text(path)); },
                             .on_written = [](const Path& path) { print_line(to_text(path)); },
                             .on_progress = [&](size_t done, size_t total) { progress.update(done, total); }});
}

Exit run_render(const RenderFlags& flags) {
  const Result<viewer::BatchSummary> summary = draw_all(flags);
  if (!summary) return give_up(summary.error());
  if (summary->drawn + summary->skipped + summary->failed.size() > 1) {
    print_note(
        fmt::format("{} drawn, {} skipped, {} failed", summary->drawn, summary->skipped, summary->failed.size()));
    for (const std::string& name : summary->failed) print_note("  failed: " + name);
  }
  return summary->failed.empty() ? Exit::Done : Exit::Failed;
}

}  // namespace

void add_render_command(Command& program) {
  const auto flags = std::make_shared<RenderFlags>();
  Command command{
      .name = "render",
      .summary = "Draw models, actors, maps or textures to PNG files",
      .examples = {"granary render wolf.gr2 -o wolf.png --yaw 30",
                   "granary render wolf.msm -o run.png --motion run --frames 8 --sheet",
                   "granary render \"client/ymir work/monster\" -o icons --size 256x256 --background transparent"},
      .options = {{"INPUT", &flags->inputs, "A .gr2, .msm, .msa, texture, map, cooked file, or folder of them", "",
                   true},
                  {"-o,--output", &flags->output, "The PNG; for several pictures, their folder", "PATH", true},
                  {.names = "--frames",
                   .target = &flags->frames,
                   .help = "Pictures spread over the clip, or round a turntable",
                   .value_name = "N",
                   .range = {{1, 10000}}},
                  {"--sheet", &flags->sheet, "Put the pictures on labelled contact sheets; --size is a cell's"}},
      .run = [flags] { return run_render(*flags); }};
  flags->draw.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
