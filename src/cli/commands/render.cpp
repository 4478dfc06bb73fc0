#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/draw_options.hpp"
#include "cli/output.hpp"
#include "pictures/batch.hpp"

namespace granary::cli {
namespace {

struct RenderFlags {
  std::vector<std::string> inputs;
  std::string output;
  DrawFlags draw;
  std::optional<int> frames;
  bool sheet = false;
  std::string every;
  bool crop = false;
  bool icon = false;
};

Result<tasks::BatchSummary> draw_all(const RenderFlags& flags) {
  pictures::DrawRequest request{.output = to_path(flags.output), .sheet = flags.sheet};
  GRANARY_TRY(request.series, flags.draw.series());
  GRANARY_TRY(request.appearance, flags.draw.appearance());
  request.series.frames = static_cast<uint32_t>(flags.frames.value_or(1));
  if (flags.frames) request.moving_frames = request.series.frames;
  if (flags.every == "shape") request.every = pictures::Every::Shape;
  if (flags.every == "hair") request.every = pictures::Every::Hair;
  if (flags.crop) request.crop = pictures::Crop::Tight;
  if (flags.icon) request.crop = pictures::Crop::Icon;
  if (flags.icon && flags.draw.background.empty()) request.series.style.background = vec4(0);
  if (flags.icon && request.appearance.outfit.effects.empty()) {
    request.appearance.options.effects = kinds::EffectUse::Hide;
  }
  for (const std::string& input : flags.inputs) request.inputs.push_back(to_path(input));

  GRANARY_TRY(const auto device,
              gpu::Device::open({.software = flags.draw.software,
                                 .last_words = [](const Diagnostic& failure) { give_up(failure); }}));
  const auto mention = [&](std::string_view what, std::string_view text) {
    if (flags.draw.client.verbose) print_note(fmt::format("{}: {}", what, text));
  };
  mention("adapter", device->adapter_name());

  tasks::Opener opener(flags.draw.client.options());
  ProgressBar progress("Drawing");
  // It finds out whether standard error is a terminal, which it cannot while the device holds that back.
  progress.update(0, flags.inputs.size());
  return pictures::draw_batch(*device, opener, request,
                              {.on_problems = [](const Diagnostics& problems) { report_once(problems); },
                               .on_source = [&](const Path& path) { mention("source", to_text(path)); },
                               .on_written = [](const Path& path) { print_line(to_text(path)); },
                               .on_progress = [&](size_t done, size_t total) { progress.update(done, total); }});
}

Exit run_render(const RenderFlags& flags) {
  const Result<tasks::BatchSummary> summary = draw_all(flags);
  sum_up_warnings();
  if (!summary) return give_up(summary.error());
  if (summary->done + summary->skipped + summary->failed.size() > 1) {
    print_note(fmt::format("{} drawn, {} skipped, {} failed", summary->done, summary->skipped, summary->failed.size()));
    for (const std::string& name : summary->failed) print_note("  failed: " + name);
  }
  return summary->has_errors ? Exit::Failed : Exit::Done;
}

}  // namespace

void add_render_command(Command& program) {
  const auto flags = std::make_shared<RenderFlags>();
  Command command{
      .name = "render",
      .summary = "Draw models, actors, maps or textures to picture files",
      .examples = {"granary render wolf.gr2 -o wolf.png --yaw 30",
                   "granary render wolf.msm -o run.png --motion run --frames 8 --sheet",
                   "granary render wolf.msm -o run.apng --motion run",
                   "granary render item:11209 --race warrior_m --wear 19 --root client -o warrior.png",
                   "granary render item:19 --icon --root client -o 00010.tga",
                   "granary render \"client/ymir work/monster\" -o icons --size 256x256 --background transparent"},
      .options =
          {{.names = "INPUT",
            .target = &flags->inputs,
            .help = "A .gr2, .msm, .msa, .mse, .spt, texture, map, cooked file, folder of them, item:VNUM or mob:VNUM",
            .required = true},
           {.names = "-o,--output",
            .target = &flags->output,
            .help = "The .png, .tga, .dds, .jpg or moving .apng; for several pictures, their folder",
            .value_name = "PATH",
            .required = true},
           {.names = "--frames",
            .target = &flags->frames,
            .help = "Pictures spread over the clip, or round a turntable",
            .value_name = "N",
            .range = {{1, 10000}}},
           {"--sheet", &flags->sheet, "Put the pictures on labelled contact sheets; --size is a cell's"},
           {.names = "--every",
            .target = &flags->every,
            .help = "Draw every shape or every hair of a script, on a labelled sheet",
            .value_name = "WHAT",
            .choices = {"shape", "hair"}},
           {"--crop", &flags->crop, "Leave no margin; with --size, the subject is scaled to fit"},
           {"--icon", &flags->icon, "An inventory icon: cropped, transparent, 32 pixels wide and 32 a cell tall"}},
      .run = [flags] { return run_render(*flags); }};
  flags->draw.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
