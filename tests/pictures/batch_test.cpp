#include "pictures/batch.hpp"

#include <cstdlib>
#include <sstream>

#include "base/codes.hpp"
#include "formats/granny/writer.hpp"
#include "kinds/codes.hpp"
#include "pictures/codes.hpp"
#include "sample/effects.hpp"
#include "support/images.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"
#include "tasks/codes.hpp"

namespace granary::test {
namespace {

using namespace sample;
using Names = std::vector<std::string>;

gpu::Device& device() {
  // Never destroyed: at exit the driver may have gone first.
  static gpu::Device* const shared = [] {
    setenv("MESA_SHADER_CACHE_DIR", to_text(build_folder() / "shader-cache").c_str(), 1);
    return must(gpu::Device::open({.software = true})).release();
  }();
  return *shared;
}

class Pictures : public SampleClient {
 protected:
  // Into outside("out"), unless the request says otherwise.
  Result<tasks::BatchSummary> draw(pictures::DrawRequest request) {
    if (request.output.empty()) request.output = outside("out");
    request.series.size = gpu::Size{32, 32};
    problems.clear();
    written.clear();
    const tasks::BatchListener listener{
        .on_problems = [&](const Diagnostics& found) { problems.append_range(found); },
        .on_written = [&](const Path& path) { written.push_back(to_text(path.filename())); }};
    tasks::Opener opener;
    Result<tasks::BatchSummary> summary = pictures::draw_batch(device(), opener, request, listener);
    std::ranges::sort(written);
    return summary;
  }

  void write_model(std::string_view package, const Model& model) const {
    write_bytes(at(package), must(granny::write_granny({&model, 1}, {}, "")));
  }

  Diagnostics problems;
  Names written;
};

Model bare_bones() { return {.name = "bones", .skeleton = {.bones = {{.name = "root"}}}}; }

TEST_F(Pictures, AFolderSkipsClipsAndBareBonesWithoutAWord) {
  write_bytes(at("zoo/keeper/keeper.gr2"), read_bytes(at(kKeeperModel)));
  write_bytes(at("zoo/keeper/walk.gr2"), read_bytes(at(kKeeperWalk)));
  write_model("zoo/bones/bones.gr2", bare_bones());
  const tasks::BatchSummary summary = must(draw({.inputs = {at("zoo")}}));
  EXPECT_EQ(written, Names{"keeper.png"});
  EXPECT_EQ(summary.done, 1u);
  EXPECT_EQ(summary.skipped, 2u);
  EXPECT_EQ(codes_of(problems), Names{});
}

TEST_F(Pictures, ANamedClipIsDrawnAndNamedBareBonesFail) {
  write_model("zoo/bones.gr2", bare_bones());
  const tasks::BatchSummary summary = must(draw({.inputs = {at(kKeeperWalk), at("zoo/bones.gr2")}}));
  EXPECT_EQ(written, Names{"walk.png"});
  EXPECT_EQ(summary.failed, Names{"bones.gr2"});
  EXPECT_EQ(codes_of(problems), Names{std::string(kinds::kNothingToShow.id)});
}

TEST_F(Pictures, AnActorWithNoTrianglesIsAWarningInAFolderAndAnErrorIfNamed) {
  write_model("models/bones.gr2", bare_bones());
  write_text(at("zoo/ghost.msm"), "ScriptType RaceDataScript\nBaseModelFileName \"../models/bones.gr2\"\n");
  write_bytes(at("zoo/pitchfork.gr2"), read_bytes(at(kKeeperWeapon)));

  const tasks::BatchSummary listed = must(draw({.inputs = {at("zoo")}}));
  EXPECT_EQ(listed.skipped, 1u);
  EXPECT_FALSE(listed.has_errors);
  EXPECT_EQ(codes_of(problems), Names{std::string(pictures::kNoTriangles.id)});

  EXPECT_TRUE(must(draw({.inputs = {at("zoo/ghost.msm")}})).has_errors);
  EXPECT_EQ(codes_of(problems), Names{std::string(pictures::kNoTriangles.id)});
}

TEST_F(Pictures, AnActorAMapAndATextureGoThroughOneBatch) {
  const tasks::BatchSummary summary = must(draw({.inputs = {at(kKeeperActor), at("farm"), at(kKeeperFaceTexture)}}));
  EXPECT_EQ(summary.done, 3u);
  EXPECT_EQ(written, (Names{"farm.png", "keeper.png", "keeper_face.png"}));
}

TEST_F(Pictures, AnInputThatIsNotThereKeepsItsPlaceOnASheet) {
  const tasks::BatchSummary summary = must(draw({.inputs = {at("gone.gr2"), at(kKeeperWeapon)}, .sheet = true}));
  EXPECT_EQ(summary.failed.size(), 1u);
  EXPECT_EQ(codes_of(problems), Names{std::string(kFileNotFound.id)});
  const Image sheet = load_image(outside("out/sheet.png"));
  ASSERT_EQ(sheet.width, 64u);
  const auto red_of_label = [&](size_t column) { return sheet.data[(32 * size_t{sheet.width} + column * 32) * 4]; };
  EXPECT_GT(red_of_label(0), 100);
  EXPECT_LT(red_of_label(1), 50);
}

TEST_F(Pictures, AFoldersSheetShowsAMonsterOnceAsItsScript) {
  for (const char* model : {"zoo/fork.gr2", "zoo/stray.gr2"}) write_bytes(at(model), read_bytes(at(kKeeperWeapon)));
  write_text(at("zoo/fork.msm"), "ScriptType RaceDataScript\nBaseModelFileName \"fork.gr2\"\n");
  EXPECT_EQ(must(draw({.inputs = {at("zoo")}, .sheet = true})).done, 2u);
  EXPECT_EQ(must(draw({.inputs = {at("zoo/fork.msm"), at("zoo/fork.gr2")}, .sheet = true})).done, 2u);
  EXPECT_EQ(must(draw({.inputs = {at("zoo")}})).done, 3u);
}

TEST_F(Pictures, ASheetNeverReplacesOneOfItsInputs) {
  const Bytes png = image::write_png(load_image(at(kKeeperFaceTexture)));
  write_bytes(at("icons/face.png"), png);
  EXPECT_EQ(code_of(draw({.inputs = {at("icons")}, .output = at("icons/face.png"), .sheet = true})),
            tasks::kOutputIsSource.id);
  EXPECT_TRUE(read_bytes(at("icons/face.png")) == png);
}

constexpr const char* kSystemPython = "/usr/bin/python3";

// An animated PNG as Pillow, which is no code of ours, plays it.
struct Played {
  int loops = -1;
  int milliseconds = 0;
  std::vector<Image> frames;
};

Played play_animation(const Path& file) {
  constexpr std::string_view kScript = R"(import sys
from PIL import Image, ImageSequence
movie, total = Image.open(sys.argv[1]), 0
for i, frame in enumerate(ImageSequence.Iterator(movie)):
    total += frame.info["duration"]
    frame.convert("RGBA").save(f"{sys.argv[1]}.{i}.png")
print(movie.info["loop"], round(total), movie.n_frames))";
  const Outcome outcome = run({kSystemPython, "-c", std::string(kScript), to_text(file)});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  Played played;
  int count = 0;
  std::istringstream(outcome.out) >> played.loops >> played.milliseconds >> count;
  for (int i = 0; i < count; ++i)
    played.frames.push_back(load_image(to_path(fmt::format("{}.{}.png", to_text(file), i))));
  return played;
}

class MovingPictures : public Pictures {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kSystemPython) || run({kSystemPython, "-c", "import PIL"}).status != 0) {
      GTEST_SKIP() << "python3-pil is not installed";
    }
  }
};

TEST_F(MovingPictures, AClipLoopsForItsLengthWithTheFramesOfItsStills) {
  pictures::DrawRequest request{.inputs = {at(kKeeperActor)},
                                .output = outside("walk.apng"),
                                .appearance = {.outfit = {.lod = 1}, .motion = "walk"},
                                .moving_frames = 7};
  must(draw(request));
  EXPECT_EQ(written, Names{"walk.apng"});
  const Played played = play_animation(request.output);
  EXPECT_EQ(played.loops, 0);
  EXPECT_EQ(played.milliseconds, 1000);
  ASSERT_EQ(played.frames.size(), 7u);
  request.output = outside("still.png");
  request.series.frames = 7;
  must(draw(request));
  for (const int frame : {0, 3, 6}) {
    EXPECT_TRUE(played.frames[frame] == load_image(outside(fmt::format("still_{:03}.png", frame)))) << frame;
  }
}

TEST_F(MovingPictures, AFlightHasThirtyFramesForEachSecond) {
  write_text(at("dart.msf"),
             "InitialVelocity 2400\nRange 990\nGroup AttachData\n{\nTailFlag 1\nTailColor 4294967295\n"
             "TailLength 0.085\nTailSize 90\n}\n");
  must(draw({.inputs = {at("dart.msf")}, .output = outside("dart.apng")}));
  EXPECT_EQ(play_animation(outside("dart.apng")).frames.size(), 15u) << "25 steps in the air, and its tail";
}

TEST_F(MovingPictures, AGlowShowsInEveryFrameOfATurntableOnATransparentBackground) {
  pictures::DrawRequest request{.inputs = {at(kKeeperWeapon)},
                                .output = outside("glow.apng"),
                                .appearance = {.outfit = {.effects = {"d:/" + std::string(kPitchforkGlow)}},
                                               .options = {.effects = kinds::EffectUse::Play}},
                                .series = {.style = {.background = vec4(0)}},
                                .moving_frames = 24};
  must(draw(request));
  const Played played = play_animation(request.output);
  EXPECT_EQ(played.milliseconds, 4000);
  ASSERT_EQ(played.frames.size(), 24u);
  for (const Image& frame : played.frames) {
    size_t amber = 0;
    for (size_t i = 0; i < frame.data.size(); i += 4)
      amber += frame.data[i + 3] > 60 && frame.data[i] > frame.data[i + 2] + 120;
    EXPECT_GT(amber, 8u);
    EXPECT_EQ(frame.data[3], 0);
  }
}

TEST_F(Pictures, AMovingPictureIsOfOneInputAndOfLimitedSize) {
  const Path output = outside("a.apng");
  EXPECT_EQ(code_of(draw({.inputs = {at(kKeeperActor), at(kKeeperWeapon)}, .output = output})), kUsage.id);
  EXPECT_EQ(code_of(draw({.inputs = {at(kKeeperActor)}, .output = output, .sheet = true})), kUsage.id);
  EXPECT_TRUE(must(draw({.inputs = {at(kKeeperActor)}, .output = output, .moving_frames = 2'000'000})).has_errors);
  EXPECT_FALSE(std::filesystem::exists(output));
}

}  // namespace
}  // namespace granary::test
