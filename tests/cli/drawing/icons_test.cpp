// Pictures of numbers, of whole wardrobes, and with no margin.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "client.hpp"

namespace granary::test {
namespace {

using namespace sample;

class Icons : public SampleClient {};

const Words kSmallSquare{"--size", "96x96"};

// The columns and the rows that hold a pixel that is not clear.
struct Extent {
  uint32_t left = UINT32_MAX;
  uint32_t right = 0;
  uint32_t top = UINT32_MAX;
  uint32_t bottom = 0;
  uint32_t column_at_top = 0;
};

Extent extent_of(const Image& image) {
  Extent extent;
  for (uint32_t y = 0; y < image.height; ++y) {
    for (uint32_t x = 0; x < image.width; ++x) {
      if (image.data[(size_t{y} * image.width + x) * 4 + 3] == 0) continue;
      if (y < extent.top) extent.column_at_top = x;
      extent.left = std::min(extent.left, x);
      extent.right = std::max(extent.right, x);
      extent.top = std::min(extent.top, y);
      extent.bottom = y;
    }
  }
  return extent;
}

Words real_client() {
  return {"--root", to_text(corpus("metin2")), "--keys", to_text(corpus("tables/test-keys.toml"))};
}

TEST_F(Icons, RollLeansTheSubjectClockwiseAndKeepsItInThePicture) {
  const Words clear{source(kKeeperActor), "--background", "transparent", "--size", "64x128"};
  const Extent leaning = extent_of(rendered(clear + Words{"--roll", "30"}));
  EXPECT_GT(leaning.column_at_top, 36U);
  const Extent lying = extent_of(rendered(clear + Words{"--roll", "90"}));
  EXPECT_TRUE(lying.left > 0 && lying.left < 6 && lying.right < 63 && lying.right > 57);
}

TEST_F(Icons, CropLeavesNoMargin) {
  const Image picture = rendered({source(kKeeperActor), "--background", "transparent", "--crop"});
  const Extent extent = extent_of(picture);
  EXPECT_LT(picture.width, picture.height);
  EXPECT_TRUE(extent.left == 0 && extent.top == 0);
  EXPECT_TRUE(extent.right == picture.width - 1 && extent.bottom == picture.height - 1);
  EXPECT_EQ(render({source(kKeeperActor), "--crop", "--frames", "2", "-o", out("x.png")}).status, 2);
}

TEST_F(Icons, AnItemsIconHasTheSizeAndTheLeanOfTheGames) {
  REQUIRE_CORPUS();
  ASSERT_EQ(render(Words{"item:10", "item:1000", "item:3000", "--icon", "-o", out()} + real_client()).status, 0);
  for (const int vnum : {10, 1000, 3000}) {
    const Image ours = load_image(to_path(out(fmt::format("item_{}.png", vnum))));
    const Image games = load_image(corpus(fmt::format("metin2/icon/item/{:05}.tga", vnum)));
    EXPECT_TRUE(ours.width == games.width && ours.height == games.height) << vnum;
    const Extent extent = extent_of(ours);
    EXPECT_TRUE(extent.bottom - extent.top + 1 == ours.height || extent.right - extent.left + 1 == ours.width) << vnum;
    EXPECT_NEAR(extent.column_at_top, extent_of(games).column_at_top, 6) << vnum;
  }
}

TEST_F(Icons, AnItemWithNoModelIsItsIconOnTheBackground) {
  REQUIRE_CORPUS();
  const Image picture = rendered(Words{"item:27001", "--background", "transparent"} + kSmallSquare + real_client());
  const Extent potion = extent_of(picture);
  EXPECT_LT(2 * (potion.right - potion.left), potion.bottom - potion.top) << "the icon's square shows";
}

TEST_F(Icons, AnArmourIsItsWearerStandingIdleInItsShapeAndShine) {
  REQUIRE_CORPUS();
  const Words flags = real_client() + kSmallSquare + Words{"--no-effects"};
  const Words by_hand{"warrior_m.msm", "--shape", "3", "--shine", "100"};
  EXPECT_EQ(rendered(Words{"item:11209"} + flags), rendered(by_hand + Words{"--motion", "wait"} + flags));
  EXPECT_EQ(rendered(Words{"item:11209", "--rest"} + flags), rendered(by_hand + flags));
}

TEST_F(Icons, EveryShapeIsACellOfOneSheetInTheIdlePose) {
  const Image sheet = rendered(Words{source(kKeeperActor), "--every", "shape"} + kSmallSquare);
  const Image second = rendered(Words{source(kKeeperActor), "--shape", "1", "--motion", "wait"} + kSmallSquare);
  ASSERT_GE(sheet.width, 192U);
  Image cell{.width = 96, .height = 96};
  for (size_t y = 0; y < 96; ++y) cell.data.append_range(ByteView(sheet.data).subspan((y * sheet.width + 96) * 4, 384));
  EXPECT_EQ(max_difference(cell, second), 0);

  const Outcome none = render({source(kKeeperWeapon), "--every", "hair", "-o", out("none.png")});
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.err, testing::HasSubstr("it has no hair"));
}

}  // namespace
}  // namespace granary::test
