#include "tasks/pose.hpp"

#include <fmt/format.h>

#include "cli/input_options.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

struct PoseFlags {
  std::string input;
  std::string motion;
  float time = 0;
  bool root_motion = false;
  bool json = false;
  ClientFlags client;
  ActorFlags actor;
};

void print_as_json(const tasks::PosedModel& posed) {
  JsonWriter json;
  const auto point = [&](std::string_view key, vec3 value) {
    json.key(key).values(std::array{value.x, value.y, value.z});
  };
  json.object([&] {
    json.field("model", posed.model->name);
    json.key("bones").array([&] {
      for (size_t i = 0; i < posed.pose.size(); ++i) {
        json.object([&] {
          json.field("name", posed.model->skeleton.bones[i].name);
          json.field("parent", posed.model->skeleton.bones[i].parent);
          point("position", posed.pose[i][3]);
        });
      }
    });
    if (posed.bounds.empty()) {
      json.key("bounds").null();
      return;
    }
    json.key("bounds").object([&] {
      point("min", posed.bounds.min);
      point("max", posed.bounds.max);
    });
  });
  print_json(json);
}

void print_as_text(const tasks::PosedModel& posed) {
  const auto row = [](vec3 point, std::string_view name) {
    print_line(fmt::format("{:12.4f} {:12.4f} {:12.4f}  {}", point.x, point.y, point.z, name));
  };
  print_line(fmt::format("{:>12} {:>12} {:>12}  {}", "x", "y", "z", "bone"));
  for (size_t i = 0; i < posed.pose.size(); ++i) row(posed.pose[i][3], posed.model->skeleton.bones[i].name);
  if (posed.bounds.empty()) return;
  print_line("");
  row(posed.bounds.min, "bounds: min");
  row(posed.bounds.max, "bounds: max");
}

Exit run_pose(const PoseFlags& flags) {
  const tasks::PoseRequest request{.input = to_path(flags.input),
                                   .outfit = flags.actor.outfit(),
                                   .motion = flags.motion,
                                   .time = flags.time,
                                   .playback = flags.root_motion ? Playback::WithRootMotion : Playback::InPlace};
  tasks::Opener opener(flags.client.options());
  Diagnostics warnings;
  const Result<tasks::PosedModel> posed = tasks::pose_input(opener, request, warnings);
  report(warnings);
  if (!posed) return give_up(posed.error(), flags.json);
  if (posed->model_count > 1) {
    print_note(fmt::format("This is '{}', one of {} models; --model chooses another.", posed->model->name,
                           posed->model_count));
  }
  if (flags.json) {
    print_as_json(*posed);
  } else {
    print_as_text(*posed);
  }
  return Exit::Done;
}

}  // namespace

void add_pose_command(Command& program) {
  const auto flags = std::make_shared<PoseFlags>();
  Command command{
      .name = "pose",
      .summary = "Print bone positions and bounds, in the file's own units and axes",
      .examples = {"granary pose wolf.gr2", "granary pose wolf.gr2 --motion run.gr2 --time 0.25 --json"},
      .options = {{"MODEL", &flags->input, "A .gr2, .msm, .msa, cooked file, item:VNUM or mob:VNUM", "", true},
                  motion_option(&flags->motion),
                  {"--time", &flags->time, "The moment in the clip, which loops (default 0)", "SECONDS"},
                  {"--root-motion", &flags->root_motion, "Let the clip travel; by default it plays in place"},
                  {"--json", &flags->json, "Print the result as JSON"}},
      .run = [flags] { return run_pose(*flags); }};
  flags->actor.add_to(command);
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
