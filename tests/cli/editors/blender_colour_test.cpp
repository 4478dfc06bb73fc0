// What Blender draws of an export, against `granary render --unlit`.

#include "cli/export/readers.hpp"
#include "support/blender.hpp"
#include "support/images.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using nlohmann::json;

constexpr uint32_t kSide = 256;
constexpr uint32_t kPatch = 8;  // The two filter textures differently, so patches are compared and not pixels.

struct Subject {
  Path input;
  std::vector<std::string> flags;
  int pitch = 0;
};

// The mean colour of a patch, if the picture covers all of it.
std::optional<vec3> patch_of(const Image& picture, uint32_t left, uint32_t top) {
  vec3 sum(0);
  for (uint32_t i = 0; i < kPatch * kPatch; ++i) {
    const uint8_t* pixel = &picture.data.at(size_t{4} * ((top + i / kPatch) * picture.width + left + i % kPatch));
    if (pixel[3] < 250) return std::nullopt;
    sum += vec3(pixel[0], pixel[1], pixel[2]);
  }
  return sum / float{kPatch * kPatch};
}

void expect_same_colours(const Image& drawn, const Image& wanted) {
  int covered = 0;
  int compared = 0;
  vec3 difference(0);
  vec3 brightness(0);
  for (uint32_t top = 0; top < kSide; top += kPatch) {
    for (uint32_t left = 0; left < kSide; left += kPatch) {
      const std::optional<vec3> ours = patch_of(wanted, left, top);
      const std::optional<vec3> theirs = patch_of(drawn, left, top);
      if (ours) ++covered;
      if (!ours || !theirs) continue;
      ++compared;
      difference += glm::abs(*ours - *theirs);
      brightness += *ours;
    }
  }
  ASSERT_GT(covered, 40);
  EXPECT_GT(compared, covered * 0.9) << "the outlines differ";
  const float worst = std::max({difference.r, difference.g, difference.b}) / static_cast<float>(compared);
  EXPECT_LT(worst, 4) << "of 255";
  EXPECT_LT(glm::length(difference), 0.15f * glm::length(brightness)) << "a dark subject must match too";
}

void expect_blender_draws_alike(const std::vector<Subject>& subjects) {
  const TempFolder out;
  json jobs;
  for (const Subject& subject : subjects) {
    const std::string stem = to_text(out / std::to_string(jobs.size()));
    std::vector<std::string> flags = subject.flags;
    flags.emplace_back("--no-motions");
    must_export(subject.input, stem + ".glb", flags);
    jobs.push_back({{"file", stem + ".glb"}, {"picture", stem + ".png"}, {"side", kSide}, {"pitch", subject.pitch}});

    // Cycles draws back faces, whatever the material says.
    std::vector<std::string> command{"render", to_text(subject.input), "-o", stem + ".wanted.png", "--unlit"};
    command.append_range(std::array{"--cull", "off", "--background", "transparent", "--yaw", "0"});
    command.append_range(std::array{"--pitch=" + std::to_string(subject.pitch), fmt::format("--size={0}x{0}", kSide)});
    command.append_range(subject.flags);
    const Outcome rendered = run_granary(command);
    ASSERT_EQ(rendered.status, 0) << rendered.err;
  }
  run_blender("tests/cli/editors/draw.py", jobs);
  for (size_t i = 0; i < subjects.size(); ++i) {
    SCOPED_TRACE(to_text(subjects[i].input));
    expect_same_colours(load_image(out / fmt::format("{}.png", i)), load_image(out / fmt::format("{}.wanted.png", i)));
  }
}

using BlenderColours = SampleClient;

TEST_F(BlenderColours, TheSampleLooksAsItIsRendered) {
  REQUIRE_BLENDER();
  expect_blender_draws_alike({{.input = at(sample::kKeeperModel)}});
}

// Blender has crossed cards where Granary has one that faces the camera, so the two are alike only as a whole.
TEST_F(BlenderColours, ATreeHasItsColourAndTheGapsBetweenItsLeaves) {
  REQUIRE_BLENDER();
  const Path oak = at("ymir work/tree/farm/oak.spt");
  must_export(oak, outside("oak.glb"));
  expect_valid({outside("oak.glb")});
  run_blender("tests/cli/editors/draw.py",
              json::array({{{"file", outside("oak.glb")}, {"picture", outside("a.png")}, {"side", 96}, {"pitch", 0}}}));
  ASSERT_EQ(run_granary({"render", oak, "-o", outside("b.png"), "--unlit", "--background", "transparent", "--yaw", "0",
                         "--pitch", "0", "--size", "96x96"})
                .status,
            0);
  // The mean colour of the solid pixels, and their number.
  const auto summary = [](const Image& picture) {
    vec4 sum(0);
    for (size_t i = 0; i < picture.data.size(); i += 4) {
      if (picture.data[i + 3] == 255) sum += vec4(load<glm::u8vec3>(&picture.data[i]), 1);
    }
    return vec4(vec3(sum) / sum.a, sum.a);
  };
  const vec4 theirs = summary(load_image(outside("a.png")));
  const vec4 ours = summary(load_image(outside("b.png")));
  EXPECT_LT(glm::distance(vec3(theirs), vec3(ours)), 8);
  EXPECT_NEAR(theirs.a / ours.a, 1, 0.12);
}

TEST_F(BlenderColours, ThreeArmoursAMonsterAndADungeonBlockLookAsTheyAreRendered) {
  REQUIRE_BLENDER();
  REQUIRE_CORPUS();
  expect_blender_draws_alike(
      {{.input = corpus("metin2/warrior_m.msm"), .flags = {"--shape", "9"}},
       {.input = corpus("metin2/sura_m.msm"), .flags = {"--shape", "6"}},
       {.input = corpus("metin2/shaman_w.msm"), .flags = {"--shape", "9"}},
       {.input = corpus("metin2/ymir work/monster2/naga_warrior/naga_warrior.gr2")},
       {.input = corpus("metin2/ymir work/zone/dungeon/monkey_dungeon/monkey_dungeon01.gr2"), .pitch = 50}});
}

}  // namespace
}  // namespace granary::test
