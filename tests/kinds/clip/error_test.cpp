// Clips, cooked by the program and played through the C API, against their sources' splines.

#include <atomic>
#include <random>

#include <gtest/gtest.h>

#include "asset/spline.hpp"
#include "base/folder_source.hpp"
#include "base/parallel.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/player.hpp"
#include "formats/granny/reader.hpp"
#include "kinds/clip/model_search.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

// The file's own models, or those that `granary view` would play the clip on.
std::vector<Model> models_for(const FileSource& files, const std::string& package, const granny::Document& document) {
  Diagnostics ignored;
  if (!document.meshes.empty()) return granny::make_models(document, granny::Rules::Metin2, ignored);
  return kinds::find_model_for(kinds::source_library(files), package, document.clips[0]).rigs;
}

// In metres, at times that the compressor did not look at.
float worst_error(const cooked::File& scene, const SplineMotion& source, const Model& model) {
  cooked::Player player = must(cooked::Player::bind(scene, 0, model));
  std::mt19937 random(3);
  float worst = 0;
  for (int i = 0; i < 300; ++i) {
    const float time = source.duration() * static_cast<float>(i < 2 ? i : (random() % 1000003) / 1000003.0);
    for (const float error :
         cooked::pose_errors(model, player.pose(time), source.pose(model, time, Playback::InPlace))) {
      if (!(error <= worst)) worst = error;
    }
  }
  return worst * cooked::metres_per_unit(model);
}

TEST(CookedClips, EveryMetin2ClipWithAModelStaysWithinAMillimetre) {
  REQUIRE_CORPUS();
  const TempFolder out;
  ASSERT_EQ(run_granary({"cook", corpus("metin2"), "-o", out.path(), "--only", "*.gr2"}).status, 0);
  const FolderSource files(to_text(corpus("metin2")));
  Diagnostics ignored;
  const std::vector<FileEntry> entries = must(files.list("", ignored));
  std::vector<float> errors(entries.size(), -1);
  parallel_for(entries.size(), [&](size_t i) {
    const std::string& package = entries[i].name;
    if (!package.ends_with(".gr2")) return;
    const cooked::File scene = must(cooked::open_file(read_bytes(out / "desktop" / (package + ".cooked"))));
    if (scene.view.clip_count == 0) return;
    Diagnostics warnings;
    const granny::Document document = must(kinds::read_with(granny::read_document, files, package, warnings));
    for (const Model& model : models_for(files, package, document)) {
      const float error = worst_error(scene, SplineMotion(document.clips.at(0)), model);
      EXPECT_LE(error, 0.001f) << package << " on " << model.name;
      EXPECT_EQ(granary_file_clip(&scene.view, 0).error, 0.001f) << package;
      errors[i] = std::max(errors[i], error);
    }
  });
  std::erase(errors, -1);
  EXPECT_GE(errors.size(), 400u);
  std::printf("%zu clips; the worst strays %.3f mm\n", errors.size(), std::ranges::max(errors) * 1000);
}

using CookedWalk = SampleClient;

TEST_F(CookedWalk, StraysAsFarAsTheSettingAllowsAndNoFarther) {
  Diagnostics ignored;
  const auto read = [&](std::string_view name) { return must(granny::read_document(read_bytes(at(name)), ignored)); };
  const Model model = granny::make_models(read(sample::kKeeperModel), granny::Rules::Metin2, ignored).at(0);
  const SplineMotion source(read(sample::kKeeperWalk).clips.at(0));

  // The default is 1 mm, so a cook that ignored the setting would miss both ranges.
  for (const auto& [least, millimetres] : {std::pair(0.0f, 0.1f), std::pair(1.0f, 8.0f)}) {
    write_text(at("granary.toml"), fmt::format("[settings]\nclip_tolerance = {}\n", millimetres));
    ASSERT_EQ(run_granary({"cook", root(), "-o", outside("out"), "--only", std::string(sample::kKeeperWalk)}).status,
              0);
    const Path path = outside("out/desktop") / (std::string(sample::kKeeperWalk) + ".cooked");
    const cooked::File walk = must(cooked::open_file(read_bytes(path)));
    const float measured = worst_error(walk, source, model) * 1000;
    fmt::println("clip_tolerance = {}: it strays {:.3f} mm", millimetres, measured);
    EXPECT_GT(measured, least);
    EXPECT_LE(measured, millimetres);
    EXPECT_FLOAT_EQ(granary_file_clip(&walk.view, 0).error * 1000, millimetres);
  }
}

}  // namespace
}  // namespace granary::test
