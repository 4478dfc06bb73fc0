#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "cli/draw_options.hpp"
#include "cli/output.hpp"
#include "sample/sample.hpp"
#include "viewer/viewer.hpp"

namespace granary::cli {
namespace {

struct ViewFlags {
  std::string input;
  DrawFlags draw;
  bool no_panels = false;
};

// The sample, in a folder of its own for as long as the window is open.
class SampleFolder {
 public:
  ~SampleFolder() {
    std::error_code ignored;
    if (!root_.empty()) std::filesystem::remove_all(root_, ignored);
  }

  // Gives the path of its actor.
  Result<Path> write() {
    std::error_code problem;
    const Path root =
        std::filesystem::temp_directory_path(problem) / fmt::format("granary-sample-{:08x}", std::random_device()());
    if (!std::filesystem::create_directory(root, problem)) {
      return fail(kFileUnwritable, "cannot make {} for the sample: {}", to_text(root), problem.message());
    }
    root_ = root;
    for (const sample::File& file : sample::files()) GRANARY_CHECK(write_file(root_ / to_path(file.path), file.bytes));
    return root_ / to_path(sample::kKeeperActor);
  }

 private:
  Path root_;
};

Result<> view(const ViewFlags& flags) {
  const DrawFlags& draw = flags.draw;
  GRANARY_TRY(const render::Series series, draw.series());
  viewer::ViewerOptions options{.request = {to_path(flags.input), draw.exhibit_options(), series.shot, draw.time},
                                .client = draw.client.options(),
                                .style = series.style,
                                .panels = !flags.no_panels,
                                .software = draw.software,
                                .on_started =
                                    [&](const std::string& adapter) {
                                      if (draw.verbose) print_note("adapter: " + adapter);
                                    },
                                .on_loaded = [](const Diagnostics& problems) { report(problems); }};
  options.size = series.size.value_or(options.size);

  SampleFolder sample;
  if (flags.input.empty() && !draw.client.roots.empty()) {
    options.request.input = to_path(draw.client.roots.front());
  } else if (flags.input.empty()) {
    GRANARY_TRY(options.request.input, sample.write());
  }
  return viewer::run_viewer(options);
}

}  // namespace

void add_view_command(Command& program) {
  const auto flags = std::make_shared<ViewFlags>();
  Command command{.name = "view",
                  .summary = "Open a model, actor, map, texture or client in a window",
                  .examples = {"granary view", "granary view wolf.msm --motion run", "granary view client"},
                  .options = {{"INPUT", &flags->input, "What to open (default: the sample)"},
                              {"--no-panels", &flags->no_panels, "Start with the picture alone; H brings the panels"}},
                  .run = [flags] {
                    const Result<> viewed = view(*flags);
                    return viewed ? Exit::Done : give_up(viewed.error());
                  }};
  flags->draw.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
