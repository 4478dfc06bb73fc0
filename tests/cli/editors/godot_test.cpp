// The sample in Godot 3, against three.js.

#include <csignal>
#include <thread>

#include "base/text.hpp"
#include "busy_sample.hpp"
#include "cli/export/readers.hpp"

namespace granary::test {
namespace {

using nlohmann::json;

// Godot 3.2 spells "Bip01 L UpperArm" as "bip_1_l_upper_arm". This is the same for both.
std::string plain_spelling(std::string_view bone) {
  std::string plain;
  for (const char letter : bone) {
    if (letter != ' ' && letter != '_' && letter != '0') plain += to_lower(letter);
  }
  return plain;
}

void wait_until(Process& process, const std::function<bool()>& is_done) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  for (bool ran = true; !is_done(); ran = process.running()) {
    if (!ran || std::chrono::steady_clock::now() > limit) throw std::runtime_error(process.out() + process.err());
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

// What play.gd finds in the actor.glb in `project`. Godot 3.2 often hangs or crashes while it shuts down, so each run
// is ended from here once its work is there.
json import_and_play(const Path& project) {
  write_text(project / "project.godot", "config_version=4\n");
  write_text(project / "play.gd", read_text(project_folder() / "tests/cli/editors/play.gd"));
  std::filesystem::create_directories(project / ".import");
  // Without -noreset the server restarts when the editor has gone, and refuses the game if that comes meanwhile.
  Process screen({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"});
  wait_until(screen, [&] { return screen.out().ends_with('\n'); });

  const TempFolder home;
  const std::vector<std::string> environment{"DISPLAY=:" + std::string(trim(screen.out())),
                                             "HOME=" + to_text(home.path()), "XDG_CONFIG_HOME", "XDG_DATA_HOME"};
  const auto godot = [&](std::initializer_list<std::string> arguments) {
    std::vector<std::string> command{"godot3", "--path", to_text(project), "--resolution", "64x64"};
    command.append_range(std::array{"--audio-driver", "Dummy", "--video-driver", "GLES2"});
    command.append_range(arguments);
    return Process(command, environment);
  };
  Process editor = godot({"--editor"});
  wait_until(editor, [&] { return !files_below(project / ".import", ".md5").empty(); });  // It is written last.
  editor.signal(SIGKILL);
  Process game = godot({"--script", "play.gd"});
  wait_until(game, [&] { return std::filesystem::exists(project / "found.json"); });
  game.signal(SIGKILL);
  screen.signal(SIGTERM);
  screen.wait();
  return json::parse(read_text(project / "found.json"));
}

using Godot = BusySample;

TEST_F(Godot, TheSamplePlaysLoopsAndKeepsItsEvents) {
  if (!has_program("godot3") || !has_program("Xvfb")) GTEST_SKIP() << "no godot3, or no Xvfb";
  const Path glb = outside("game/actor.glb");
  must_export(at(sample::kKeeperActor), glb, {"--godot"});
  expect_valid({glb});
  const json found = import_and_play(outside("game"));
  EXPECT_EQ(found["markers"], json({{"walk-loop 1 event dust", {0.25, 0.75, 10}},
                                    {"walk-loop 2 hit hand", {0.5, 0.625, 0}},
                                    {"walk-loop 3 mark left step", {0, 0, 0}},
                                    {"walk-loop 4 mark right step", {0.5, 0.5, 0}}}));

  const json file = json_of_glb(glb);
  ASSERT_EQ(found["clips"].size(), 2U);
  for (const std::string name : {"wait-loop", "walk-loop"}) {
    const json& clip = found["clips"].at(name);
    const json wanted = play(glb, name, {clip["time"].get<float>()});
    EXPECT_EQ(clip["loops"], true);
    EXPECT_NEAR(clip["length"], wanted["duration"], 1e-4);
    std::map<std::string, vec3> nodes;
    for (const size_t joint : file["skins"][0]["joints"]) {
      const std::string bone = file["nodes"][joint]["name"];
      nodes[plain_spelling(bone)] = to_vec3(wanted["poses"][0]["nodes"].at(bone));
    }
    EXPECT_EQ(clip["bones"].size(), nodes.size());
    for (const auto& [bone, place] : clip["bones"].items()) {
      EXPECT_LT(glm::distance(to_vec3(place), nodes.at(plain_spelling(bone))), 0.001f) << bone << " in " << name;
    }
  }
}

}  // namespace
}  // namespace granary::test
