#include <fstream>

#include "base/virtual_path.hpp"
#include "readers.hpp"

namespace granary::test {
namespace {

using nlohmann::json;

Bounds in_display_space(const json& box) {
  Bounds bounds;
  for (const json& corner : box) bounds.add(transform_point(kMetin2Basis, to_vec3(corner)));
  return bounds;
}

TEST(ExportCorpus, ThreeJsPlaysEveryMetin2PairWithinAMillimetre) {
  REQUIRE_CORPUS();
  const TempFolder out;
  std::ifstream lines(shared_folder() / "expected/poses.jsonl");
  std::vector<Path> files;
  float worst = 0;
  for (std::string line; std::getline(lines, line);) {
    const json pair = json::parse(line);
    const std::string model = pair["model"];
    const std::string clip = pair["animation"];
    if (!model.starts_with("metin2/")) continue;
    files.push_back(out / (std::to_string(files.size()) + ".glb"));
    must_export(corpus(model), files.back(), {"--motion", to_text(corpus(clip))});

    std::vector<float> times;
    for (const json& sample : pair["samples"]) times.push_back(sample["time"]);
    const json played = play(files.back(), std::string(stem_of(package_name(clip))), times);
    EXPECT_NEAR(played["duration"], pair["duration"], 1e-6) << clip;
    for (size_t i = 0; i < times.size(); ++i) {
      const float distance =
          distance_between(played["poses"][i]["bounds"], in_display_space(pair["samples"][i]["bbox"]));
      EXPECT_LT(distance, 0.001f) << clip << " at " << times[i];
      worst = std::max(worst, distance);
    }
  }
  RecordProperty("worst_micrometres", static_cast<int>(worst * 1e6f));
  expect_valid(files);
}

// Its arms swing so fast that tracing one piece of a curve takes all the steps that it is allowed.
TEST(ExportCorpus, ALongJitteryClipStaysWithinItsTolerance) {
  REQUIRE_CORPUS();
  const TempFolder out;
  const Outcome outcome = must_export(corpus("metin2/ymir work/pc/warrior/action/dance_5.gr2"), out / "dance.glb");
  EXPECT_FALSE(outcome.err.contains("gltf-inexact")) << outcome.err;
}

TEST(ExportCorpus, TheValidatorFindsNothingInAFixedPart) {
  REQUIRE_CORPUS();
  const TempFolder out;
  for (const char* folder : {"other/aoe3de", "other/bg3", "other/civ6", "other/nwn2", "other/opengr2-samples",
                             "metin2/ymir work/item/etc", "metin2/ymir work/monster2/gnoll_hellhound"}) {
    must_export(corpus(folder), out / folder);
  }
  for (const std::string map : {"metin2_map_duel", "metin2_map_monkeydungeon", "metin2_map_t2"}) {
    must_export(corpus("metin2/" + map), out / (map + ".glb"));
  }
  must_export(corpus("metin2/ymir work/zone/dungeon/monkey_dungeon/monkey_dungeon01.gr2"), out / "lightmaps.glb");
  must_export(corpus("metin2/warrior_m.msm"), out / "warrior.glb",
              {"--weapon", "00010", "--shine", "80", "--motion", "onehand_sword/combo_05"});
  const std::vector<Path> files = files_below(out.path(), ".glb");
  EXPECT_GT(files.size(), 30U);
  expect_valid(files);
}

}  // namespace
}  // namespace granary::test
