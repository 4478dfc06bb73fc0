// Drives the real window. With its panels hidden it must show exactly what `granary render` draws.

#include "asset/math.hpp"
#include "asset/mips.hpp"
#include "base/text.hpp"
#include "display.hpp"
#include "support/effect_scripts.hpp"

namespace granary::test {
namespace {

using namespace sample;

constexpr uint32_t kBackground = 0x32353c;
constexpr uint32_t kErrorText = 0xff7a6b;
constexpr uint32_t kPopup = 0x262930;
constexpr uint32_t kChosen = 0x7a5c22;
constexpr uint32_t kOutline = 0xffcc1a;

const Words kSmallWindow{"--size", "160x240"};
const Words kLarge{"--size", "800x500"};
const Words kBare = kSmallWindow + Words{"--no-panels"};

class View : public SampleClient {
 protected:
  void SetUp() override {
    if (!has_program("Xvfb") || !has_program("xdotool")) GTEST_SKIP() << "needs Xvfb and xdotool";
  }

  // Returns once the input has loaded.
  void open(const Words& arguments, int scale = 1) {
    viewer.reset();
    display.emplace(scale);
    viewer.emplace(Words{to_text(granary_program()), "view", "--software"} + arguments,
                   Words{display->setting(), "WAYLAND_DISPLAY", shader_cache_setting(), "TMPDIR=" + source()});
    eventually([&] {
      window = trim(act("search --onlyvisible --name .-.Granary"));
      return !window.empty() || !viewer->running();
    });
    if (window.empty()) throw std::runtime_error("no window: " + viewer->err());
    act("windowfocus --sync " + window + " mousemove 80 120");
  }

  std::string act(std::string_view words) const { return display->act(words); }

  // Does `again` before each look. A picture that never comes is kept in the build folder.
  testing::AssertionResult shows(const Image& expected, std::string_view again = {}) {
    Image seen;
    eventually([&] {
      if (!again.empty()) act(again);
      seen = display->screenshot(expected.width, expected.height);
      return max_difference(seen, expected) <= 2 || !viewer->running();
    });
    if (max_difference(seen, expected) <= 2) return testing::AssertionSuccess();
    write_bytes(build_folder() / "failures/window.png", image::write_png(seen));
    return testing::AssertionFailure() << "see failures/window.png in the build folder; " << viewer->err();
  }

  // Whether more than `count` pixels of that colour come into the top left `width` by `height`.
  bool gains(uint32_t colour, size_t count, uint32_t width, uint32_t height, int tolerance = 0) {
    return eventually([&] { return count_pixels(display->screenshot(width, height), colour, tolerance) > count; });
  }

  Image keeper(const Words& flags) const { return rendered(Words{source(kKeeperActor)} + flags); }

  std::optional<Display> display;
  std::optional<Process> viewer;
  std::string window;
};

// Of everything that is not background.
vec2 centroid(const Image& image) {
  vec3 sum(0);
  for (uint32_t i = 0; i < image.width * image.height; ++i) {
    const uint32_t row = i / image.width;
    if (load<uint32_t>(&image.data[size_t{i} * 4]) != load<uint32_t>(image.data.data()))
      sum += vec3(i % image.width, row, 1);
  }
  return vec2(sum) / sum.z;
}

TEST(ViewWithNoDisplay, SaysSoAndSuggestsRender) {
  const Outcome outcome = run_granary({"view"}, {"DISPLAY", "WAYLAND_DISPLAY"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("no-display") && outcome.err.contains("granary render")) << outcome.err;
}

TEST_F(View, OpensTheSampleSwitchesModesAndQuitsCleanly) {
  const size_t file_count = files_below(source()).size();
  open(kBare);
  const Image textured = keeper(kSmallWindow);
  ASSERT_TRUE(shows(textured));
  for (const auto& [key, mode] : {std::pair("t", "white"), {"n", "normals"}, {"w", "wireframe"}}) {
    act(fmt::format("key {}", key));
    ASSERT_TRUE(shows(keeper(kSmallWindow + Words{"--mode", mode}))) << mode;
    act(fmt::format("key {}", key));
    ASSERT_TRUE(shows(textured)) << "after " << mode;
  }
  act("key g l b");
  ASSERT_TRUE(shows(keeper(kSmallWindow + Words{"--mode", "groups", "--look", "game", "--skeleton"})));

  act("key ctrl+q");
  const Outcome outcome = viewer->wait(std::chrono::seconds(60));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(files_below(source()).size(), file_count) << "the sample's folder is left behind";
}

TEST_F(View, ZoomsPansOrbitsFramesAndResizes) {
  open(Words{source(kKeeperActor)} + kBare);
  act("click --repeat 2 5");
  const Image far = keeper(kSmallWindow + Words{"--distance", std::to_string(1 / 0.85 / 0.85)});
  ASSERT_TRUE(shows(far));

  act("mousedown 3 mousemove 90 100 mouseup 3");
  EXPECT_TRUE(eventually(
      [&] { return glm::distance(centroid(display->screenshot(160, 240)), centroid(far) + vec2(10, -20)) < 2; }));

  act("mousedown 1 mousemove 15 125 mouseup 1 key f");
  const Words turned{"--yaw", "30", "--pitch", "20"};
  ASSERT_TRUE(shows(keeper(kSmallWindow + turned)));

  act("windowsize " + window + " 301 203");
  ASSERT_TRUE(shows(keeper(Words{"--size", "301x203"} + turned), "key f"));
}

TEST_F(View, PlaysAClip) {
  const Words paused{"--motion", "walk", "--time", "0.3", "--yaw", "70"};
  open(Words{source(kKeeperActor)} + kBare + paused);
  std::vector<Image> poses{keeper(kSmallWindow + paused)};
  ASSERT_TRUE(shows(poses[0]));
  act("key space");
  EXPECT_TRUE(eventually([&] {
    const Image seen = display->screenshot(160, 240);
    if (std::ranges::all_of(poses, [&](const Image& pose) { return max_difference(pose, seen) > 50; }))
      poses.push_back(seen);
    return poses.size() > 3;
  }));
}

TEST_F(View, DrawsNothingWhileMinimisedAndCatchesUpAfterwards) {
  open(Words{source(kKeeperActor)} + kBare);
  const Image before = keeper(kSmallWindow);
  ASSERT_TRUE(shows(before));
  display->set_minimised(std::stoul(window), true);

  // Each message shows that the window's loop has gone round.
  for (const std::string_view file : {kKeeperFaceTexture, kKeeperTexture}) {
    std::filesystem::remove(source(file));
    const std::string name = to_text(to_path(file).filename());
    ASSERT_TRUE(eventually([&] { return viewer->err().contains(name); })) << viewer->err();
  }
  const Image after = keeper(kSmallWindow);
  ASSERT_GT(max_difference(before, after), 50);
  EXPECT_LE(max_difference(display->screenshot(160, 240), before), 2);

  display->set_minimised(std::stoul(window), false);
  EXPECT_TRUE(shows(after));
}

TEST_F(View, ReloadsChangedFilesAndOutlivesBadOnes) {
  std::filesystem::remove(source(kKeeperFaceTexture));
  open(Words{source(kKeeperActor)} + kBare);
  ASSERT_TRUE(shows(keeper(kSmallWindow)));
  write_bytes(source(kKeeperFaceTexture), plain_dds(0x00ff00));
  ASSERT_TRUE(shows(keeper(kSmallWindow))) << "a texture that was missing";
  write_bytes(source(kKeeperTexture), plain_dds(0x0000ff));
  const Image repainted = keeper(kSmallWindow);
  ASSERT_TRUE(shows(repainted));

  const Bytes model = read_bytes(source(kKeeperModel));
  write_bytes(source(kKeeperModel), ByteView(model).first(600));
  EXPECT_TRUE(gains(kErrorText, 30, 160, 240, 40));
  EXPECT_TRUE(viewer->err().contains("gr2-truncated")) << viewer->err();
  write_bytes(source(kKeeperModel), model);
  ASSERT_TRUE(shows(repainted));
}

TEST_F(View, PlaysAnEffectReloadsItAndHidesAnEmitter) {
  const Words paused{source("a.mse"), "--time", "0.5"};
  write_bytes(source("dot.dds"), plain_dds(0xffffff));
  write_text(source("a.mse"), emitter("", "SrcBlendType 12\n" + constant("ColorBlue", 0)));
  open(paused + kBare);
  ASSERT_TRUE(shows(rendered(paused + kSmallWindow)));
  write_text(source("a.mse"), emitter("", "SrcBlendType 12\n" + constant("ColorRed", 0)));
  ASSERT_TRUE(shows(rendered(paused + kSmallWindow)));

  constexpr uint32_t kCyan = 0x00ffff;
  open(paused + kLarge);
  ASSERT_TRUE(gains(kCyan, 1000, 800, 500));
  act("mousemove 551 173 click 1");
  EXPECT_TRUE(eventually([&] { return count_pixels(display->screenshot(800, 500), kCyan) == 0; }));
}

TEST_F(View, ShowsWhatAWatchingCookHasJustCooked) {
  const Process cook({to_text(granary_program()), "cook", source(), "-o", out(), "--watch"});
  const std::string cooked = out(fmt::format("desktop/{}.cooked", kKeeperModel));
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(out("desktop/granary.manifest")); }));
  open(Words{cooked, "--unlit"} + kBare);
  ASSERT_TRUE(shows(rendered(Words{cooked, "--unlit"} + kSmallWindow)));
  write_bytes(source(kKeeperTexture), plain_dds(0x0000ff));
  EXPECT_TRUE(gains(0x0000ff, 2000, 160, 240, 4)) << cook.err();
}

TEST_F(View, StartsOnABadFileAndOpensOneThatIsDropped) {
  write_text(source("bad.gr2"), "not a model");
  open(Words{source("bad.gr2")} + kBare);
  EXPECT_TRUE(gains(kErrorText, 30, 160, 240, 40));
  display->drop(std::stoul(window), source(kKeeperWeapon));
  EXPECT_TRUE(shows(rendered(Words{source(kKeeperWeapon)} + kSmallWindow)));
}

TEST_F(View, PicksAShapeAndSearchesForAFile) {
  open(Words{source(kKeeperActor), "--unlit", "--no-anisotropy"} + kLarge);
  const Words flags = kLarge + Words{"--unlit", "--no-anisotropy"};
  ASSERT_TRUE(gains(kChosen, 2500, 200, 500)) << "the open file in the tree";
  act("mousemove 700 117 click 1");
  ASSERT_TRUE(gains(kPopup, 2000, 800, 200));
  act("mousemove 700 162 click 1 key h");
  ASSERT_TRUE(shows(keeper(flags + Words{"--shape", "1"}), "key f"));

  // The name has letters that are shortcuts elsewhere.
  act("key h");
  ASSERT_TRUE(gains(kChosen, 2500, 200, 500));
  act("mousemove 100 57 click 1 type PITCHFORK.gr2");
  ASSERT_TRUE(
      eventually([&] { return act("mousemove 100 81 click 1 getwindowname " + window).starts_with("pitchfork.gr2"); }));
  act("key h");
  ASSERT_TRUE(shows(rendered(Words{source(kKeeperWeapon)} + flags), "key f"));
}

TEST_F(View, FindsAnItemByNameWearsItAndOpensIt) {
  write_bytes(source("ymir work/item/wing/goose_wings.dds"), plain_dds(0x00ff00));
  write_bytes(source("icon/item/85001.tga"), plain_dds(0xff00ff));
  write_bytes(source("icon/item/00010.tga"), plain_dds(0x00ffff));
  open(Words{source("warrior_m.msm"), "--unlit"} + kLarge);
  ASSERT_TRUE(gains(0x00ffff, 500, 50, 320, 4)) << "the first item's icon";
  act("mousemove 100 269 click 1 type WINGS");
  ASSERT_TRUE(gains(0xff00ff, 500, 50, 320, 4)) << "the icon of the match";
  EXPECT_EQ(count_pixels(display->screenshot(800, 500), 0x00ff00, 4), 0U);
  act("mousemove 167 301 click 1");
  EXPECT_TRUE(gains(0x00ff00, 200, 530, 500, 4)) << "the wings on his back";
  EXPECT_TRUE(
      eventually([&] { return act("mousemove 80 301 click 1 getwindowname " + window).starts_with("item:85001"); }));
}

TEST_F(View, FliesOverAMapMarksBlockedGroundAndPicksAnObject) {
  const Words street{source("farm"), "--eye", "251,285", "--no-anisotropy", "--time", "3"};
  open(street + kBare);
  const Image start = rendered(street + kSmallWindow);
  ASSERT_TRUE(shows(start));
  const auto differs = [&] { return max_difference(display->screenshot(160, 240), start) > 50; };
  act("key o");
  EXPECT_TRUE(eventually(differs));
  act("key o");
  ASSERT_TRUE(shows(start));
  act("mousedown 1 mousemove 130 120 mouseup 1");
  ASSERT_TRUE(shows(rendered(street + kSmallWindow + Words{"--yaw", "-10"})));
  act("mousedown 1 mousemove 80 120 mouseup 1");
  ASSERT_TRUE(shows(start));
  act("keydown Up");
  EXPECT_TRUE(eventually(differs));
  act("keyup Up");

  open(street + kLarge + Words{"--background", "blue"});
  ASSERT_TRUE(gains(0x0000ff, 1000, 800, 100)) << "in place of the sky";
  EXPECT_LT(count_pixels(display->screenshot(800, 500), kOutline, 8), 20U);
  act("mousemove 400 220 click 1");
  EXPECT_TRUE(gains(kOutline, 200, 800, 500, 8));
}

TEST_F(View, AMapMovesFromItsTimeWhenSpaceIsPressed) {
  const Words river{source("farm"), "--eye", "345,385,5", "--pitch", "30", "--no-anisotropy", "--time", "3"};
  open(river + kBare);
  const Image start = rendered(river + kSmallWindow);
  ASSERT_TRUE(shows(start));
  act("key space");
  EXPECT_TRUE(eventually([&] { return max_difference(display->screenshot(160, 240), start) > 20; }));
}

TEST_F(View, StandsAFigureOnAMapAndTurnsRoundIt) {
  const Words yard{"--on",     source("farm"), "--at",   "256,262", "--facing", "30", "--no-anisotropy",
                   "--motion", "walk",         "--time", "0.3"};
  open(Words{source(kKeeperActor)} + yard + kBare);
  const Image start = keeper(yard + kSmallWindow);
  ASSERT_TRUE(shows(start));
  act("mousedown 1 mousemove 130 120 mouseup 1");
  EXPECT_TRUE(eventually([&] { return max_difference(display->screenshot(160, 240), start) > 50; }));
}

TEST_F(View, AtAContentScaleOfTwoThePictureAndThePointerUseEveryPixel) {
  open(Words{source(kKeeperActor)} + kBare, 2);
  ASSERT_TRUE(shows(keeper({"--size", "320x480"})));
  act("mousedown 1 mousemove 230 120 mouseup 1 key f");
  ASSERT_TRUE(shows(keeper({"--size", "320x480", "--yaw", "-30"}))) << "150 pixels are 75 points";
}

TEST_F(View, AtAContentScaleOfTwoThePanelsAreTwiceAsLargeAndSharp) {
  const Words arguments = Words{source(kKeeperActor), "--mode", "white"} + kLarge;
  open(arguments);
  ASSERT_TRUE(gains(kChosen, 2500, 200, 500));
  const Image toolbar = display->screenshot(800, 38);
  const size_t picture_area = count_pixels(display->screenshot(800, 500), kBackground);

  open(arguments, 2);
  ASSERT_TRUE(gains(kChosen, 10000, 400, 1000));
  const Image doubled = display->screenshot(1600, 76);
  EXPECT_GT(ssim(resize_image(doubled, 800, 38), toolbar), 0.85);
  EXPECT_GT(count_pixels(doubled, 0xdfe2e8, 12), 2 * count_pixels(resize_image(toolbar, 1600, 76), 0xdfe2e8, 12));
  EXPECT_NEAR(count_pixels(display->screenshot(1600, 1000), kBackground), picture_area * 4, picture_area * 0.5);

  act("mousemove 360 38 click 1 key h");
  ASSERT_TRUE(shows(keeper({"--size", "1600x1000", "--mode", "normals"}), "key f")) << "a click on `normals`";
}

}  // namespace
}  // namespace granary::test
