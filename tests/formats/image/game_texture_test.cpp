#include "formats/image/game_texture.hpp"

#include <gmock/gmock.h>

#include "asset/block_codec.hpp"
#include "formats/image/codes.hpp"
#include "formats/image/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::image {
namespace {

using test::must;

Texture plain(uint32_t width, uint32_t height, uint8_t alpha) {
  Image image{.width = width, .height = height};
  for (uint32_t i = 0; i < width * height; ++i) image.data.insert(image.data.end(), {200, 100, 48, alpha});
  return {.levels = {image}};
}

std::string summary_of(const Bytes& file) {
  const Description about = must(describe_image(file));
  return fmt::format("{} {}x{}, {} levels", about.encoding, about.width, about.height, about.levels);
}

TEST(GameDds, HasAlphaOnlyWhereItIsWantedAndThere) {
  Diagnostics warnings;
  EXPECT_EQ(summary_of(write_game_dds(plain(16, 8, 255), true, warnings)), "DXT1 16x8, 5 levels");
  EXPECT_EQ(summary_of(write_game_dds(plain(16, 8, 30), true, warnings)), "DXT5 16x8, 5 levels");
  const Texture solid = must(read_image(write_game_dds(plain(16, 8, 30), false, warnings), warnings));
  EXPECT_EQ(solid.levels[0].format, PixelFormat::Bc1);
  const Bytes pixels = decode_image(solid.levels[0]).data;
  EXPECT_NEAR(pixels[0], 200, 3);
  EXPECT_EQ(pixels[3], 255);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST(GameDds, StretchesOtherSizesToTheNearestPowerOfTwoAndSaysSo) {
  Diagnostics warnings;
  EXPECT_EQ(summary_of(write_game_dds(plain(100, 70, 255), true, warnings)), "DXT1 128x64, 8 levels");
  EXPECT_EQ(summary_of(write_game_dds(plain(1, 5000, 255), true, warnings)), "DXT1 4x2048, 12 levels");
  EXPECT_THAT(test::codes_of(warnings), testing::ElementsAre(kResizedForGame.id, kResizedForGame.id));
}

TEST(GameDds, SaysThatACubeMapLosesFiveFaces) {
  Texture cube = plain(4, 4, 255);
  cube.other_faces.assign(5, cube.levels);
  Diagnostics warnings;
  EXPECT_EQ(must(describe_image(write_game_dds(cube, true, warnings))).faces, 1);
  EXPECT_THAT(test::codes_of(warnings), testing::ElementsAre(kOneFaceForGame.id));
}

TEST(GameDds, NeverHasAFormatThatTheGameLacks) {
  Diagnostics warnings;
  for (const PixelFormat format : {PixelFormat::Bc4, PixelFormat::Bc5, PixelFormat::Bc7, PixelFormat::Etc2Rgb}) {
    const Bytes file = write_game_dds(convert_texture(plain(8, 8, 255), format), true, warnings);
    EXPECT_THAT(summary_of(file), testing::AnyOf("DXT1 8x8, 4 levels", "DXT5 8x8, 4 levels")) << to_string(format);
  }
}

TEST(GameDds, KeepsTheBlocksAndTheHeaderOfTheGamesOwnTextures) {
  REQUIRE_CORPUS();
  size_t count = 0;
  for (const Path& path : test::files_below(test::corpus("metin2/ymir work/pc"), ".dds")) {
    Diagnostics warnings;
    const Bytes stock = test::read_bytes(path);
    const Texture source = must(read_image(stock, warnings));
    const Bytes ours = write_game_dds(source, true, warnings);
    const Texture read = must(read_image(ours, warnings));
    if (source.levels.size() == 1 || read.levels[0].format != source.levels[0].format) continue;
    ++count;
    EXPECT_TRUE(std::ranges::equal(source.levels, std::span(read.levels).first(source.levels.size()))) << path;
    // The flags, the sides, the linear size, the format and the capabilities.
    for (const size_t at : {8, 12, 16, 20, 80, 84, 108}) {
      EXPECT_EQ(load<uint32_t>(&ours[at]), load<uint32_t>(&stock[at])) << path << " at " << at;
    }
  }
  EXPECT_GT(count, 5);
}

TEST(GameTga, Has32BitsEvenIfItIsOpaque) {
  Diagnostics warnings;
  const Image icon = plain(32, 96, 255).levels[0];
  const Bytes file = write_game_tga(icon);
  EXPECT_EQ(file.at(16), 32);
  EXPECT_EQ(must(read_image(file, warnings)).levels[0], icon);
}

}  // namespace
}  // namespace granary::image
