#include "tasks/export.hpp"

#include <fmt/format.h>

#include "base/codes.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

struct ExportFlags {
  std::string input;
  std::string output;
  std::string format;
  std::vector<std::string> motions;
  bool no_motions = false;
  bool root_motion = false;
  bool godot = false;
  bool no_baked_light = false;
  float tolerance = gltf::kDefaultTolerance * 1000;
  ClientFlags client;
  ActorFlags actor;
};

tasks::ExportRequest request_of(const ExportFlags& flags) {
  return {.input = to_path(flags.input),
          .output = to_path(flags.output),
          .format = flags.format,
          .outfit = flags.actor.outfit(),
          .alpha = flags.actor.options().alpha,
          .motions = flags.motions,
          .no_motions = flags.no_motions,
          .animation = {.playback = flags.root_motion ? Playback::WithRootMotion : Playback::InPlace,
                        .tolerance = flags.tolerance / 1000,
                        .for_godot = flags.godot},
          .bakes_light = !flags.no_baked_light,
          .trees = !flags.actor.no_trees,
          .collision = flags.actor.collision};
}

Result<tasks::Exported> export_with_progress(const ExportFlags& flags) {
  tasks::Opener opener(flags.client.options());
  ProgressBar progress("Exporting");
  const tasks::BatchListener listener{.on_problems = [](const Diagnostics& problems) { report_once(problems); },
                                      .on_written = [](const Path& path) { print_line(to_text(path)); },
                                      .on_progress = [&](size_t done, size_t total) { progress.update(done, total); }};
  return tasks::export_input(opener, request_of(flags), listener);
}

Exit run_export(const ExportFlags& flags) {
  if (flags.no_motions && !flags.motions.empty())
    return give_up(error(kUsage, "--no-motions cannot be used with --motion"));
  const Result<tasks::Exported> exported = export_with_progress(flags);
  sum_up_warnings();
  if (!exported) return give_up(exported.error());
  if (exported->is_misuse) return Exit::Usage;
  const tasks::BatchSummary& summary = exported->summary;
  if (exported->was_folder) {
    print_note(fmt::format("{} exported, {} skipped, {} failed", summary.done, summary.skipped, summary.failed.size()));
  }
  return summary.done > 0 && !summary.has_errors ? Exit::Done : Exit::Failed;
}

}  // namespace

void add_export_command(Command& program) {
  const auto flags = std::make_shared<ExportFlags>();
  Command command{
      .name = "export",
      .summary = "Write actors, models or maps as glTF, and textures as PNG, DDS or TGA",
      .examples = {"granary export wolf.msm -o wolf.glb",
                   "granary export warrior_m.msm -o warrior.gltf --shape 9 --weapon 00010 --motion general/run",
                   "granary export \"client/ymir work/monster\" -o monsters"},
      .options = {{"INPUT", &flags->input,
                   "A .gr2, .msm, .msa, .mse, .spt, texture, map, cooked file, folder of them, item:VNUM or mob:VNUM",
                   "", true},
                  {"-o,--output", &flags->output, "A .glb, .gltf, .png, .dds or .tga; for a folder, a folder", "PATH",
                   true},
                  {.names = "--format",
                   .target = &flags->format,
                   .help = "What to write into a folder (default glb)",
                   .value_name = "FORMAT",
                   .choices = {"glb", "gltf"}},
                  motion_option(&flags->motions),
                  {"--no-motions", &flags->no_motions, "Leave out every clip"},
                  {"--root-motion", &flags->root_motion, "Let clips travel; by default they play in place"},
                  {"--godot", &flags->godot, "Name clips so that Godot loops them, and add a node for each event"},
                  {"--no-baked-light", &flags->no_baked_light, "Keep a dungeon's own triangles, for editing"},
                  {.names = "--tolerance",
                   .target = &flags->tolerance,
                   .help = "How far keys may move a vertex from the source's curves (default 0.5)",
                   .value_name = "MM",
                   .range = {{0.01, 1000}}}},
      .run = [flags] { return run_export(*flags); }};
  flags->actor.add_to(command);
  flags->actor.add_material_flags_to(command);
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
