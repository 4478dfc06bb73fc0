#include "cli/draw_options.hpp"
#include "cli/output.hpp"
#include "sample/sample.hpp"
#include "sample/temporary_client.hpp"
#include "viewer/viewer.hpp"

namespace granary::cli {
namespace {

struct ViewFlags {
  std::string input;
  DrawFlags draw;
  bool no_panels = false;
};

Result<> view(const ViewFlags& flags) {
  const DrawFlags& draw = flags.draw;
  GRANARY_TRY(const pictures::Series series, draw.series());
  GRANARY_TRY(const pictures::Appearance appearance, draw.appearance());
  viewer::ViewerOptions options{.request = {.input = to_path(flags.input), .appearance = appearance, .time = draw.time},
                                .client = draw.client.options(),
                                .style = series.style,
                                .panels = !flags.no_panels,
                                .software = draw.software,
                                .on_started =
                                    [&](const std::string& adapter) {
                                      if (draw.client.verbose) print_note("adapter: " + adapter);
                                    },
                                .on_loaded = [](const Diagnostics& problems) { report(problems); }};
  options.size = series.size.value_or(options.size);

  std::optional<sample::TemporaryClient> sample_client;
  options.last_words = [&](const Diagnostic& failure) {
    give_up(failure);
    sample_client.reset();
  };
  if (flags.input.empty() && !draw.client.roots.empty()) {
    options.request.input = to_path(draw.client.roots.front());
  } else if (flags.input.empty()) {
    GRANARY_TRY(const Path root, sample_client.emplace().write());
    options.request.input = root / to_path(sample::kKeeperActor);
  }
  return viewer::run_viewer(options);
}

}  // namespace

void add_view_command(Command& program) {
  const auto flags = std::make_shared<ViewFlags>();
  Command command{.name = "view",
                  .summary = "Open a model, actor, map, texture or client in a window",
                  .examples = {"granary view", "granary view wolf.msm --motion run", "granary view client"},
                  .options = {{"INPUT", &flags->input, "A file, a folder, item:VNUM or mob:VNUM (default: the sample)"},
                              {"--no-panels", &flags->no_panels, "Start with the picture alone; H brings the panels"}},
                  .run = [flags] {
                    const Result<> viewed = view(*flags);
                    return viewed ? Exit::Done : give_up(viewed.error());
                  }};
  flags->draw.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
