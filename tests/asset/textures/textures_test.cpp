#include "asset/mips.hpp"
#include "asset/texture_alpha.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "support/images.hpp"

namespace granary {
namespace {

using namespace test;
using enum PixelFormat;
using Texel = std::array<uint8_t, 4>;

constexpr std::array kBlockFormats{Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7, Etc2Rgb, Etc2Rgba};

Image drawn(uint32_t width, uint32_t height, const std::function<std::array<int, 4>(int, int)>& colour) {
  Image image{Rgba8, width, height, {}};
  for (uint32_t i = 0; i < width * height; ++i) {
    for (const int value : colour(i % width, i / width)) image.data.push_back(value);
  }
  return image;
}

Image flat(uint32_t width, uint32_t height, std::array<int, 4> colour) {
  return drawn(width, height, [&](int, int) { return colour; });
}

// Gradients, grain, and sharp edges between hues. In integers, so that it is the same picture everywhere.
Image scene(bool with_alpha) {
  std::mt19937 random(3);
  return drawn(198, 131, [&](int x, int y) {
    const int grain = y > 64 ? static_cast<int>(random() % 24) : 0, alpha = with_alpha ? x + grain : 255;
    if ((x + 2 * y) / 23 % 5 == 0) return std::array{30 + grain, 60 + grain, 200 + grain, alpha};
    return std::array{20 + x + grain, 40 + y + grain, 30 + grain, alpha};
  });
}

Image alpha_as_grey(const Image& image) {
  Image grey = decode_image(image);
  for (size_t i = 0; i < grey.data.size(); ++i) grey.data[i] = grey.data[i | 3];
  return grey;
}

Texel texel(const Image& image, size_t index = 0) { return load<Texel>(&decode_image(image).data.at(index * 4)); }

TEST(BlockEncoding, KeepsColoursClose) {
  const Image source = scene(false);
  for (const auto& [format, decibels] :
       {std::pair(Bc1, 38), {Bc2, 38}, {Bc3, 38}, {Bc6h, 28}, {Bc7, 40}, {Etc2Rgb, 35}}) {
    EXPECT_GT(psnr(encode_image(source, format), source), decibels) << to_string(format);
  }
}

TEST(BlockEncoding, KeepsAlphaClose) {
  const Image source = scene(true);
  for (const auto& [format, decibels] : {std::pair(Bc2, 34), {Bc3, 48}, {Bc7, 38}, {Etc2Rgba, 48}}) {
    EXPECT_GT(psnr(alpha_as_grey(encode_image(source, format)), alpha_as_grey(source)), decibels) << to_string(format);
  }
}

TEST(BlockEncoding, KeepsSingleChannelsClose) {
  const Image grey = alpha_as_grey(scene(true));
  EXPECT_GT(psnr(encode_image(grey, Bc4), grey), 48);
  EXPECT_EQ(texel(encode_image(flat(1, 1, {10, 200, 90, 7}), Bc5)), (Texel{10, 200, 0, 255}));
}

TEST(BlockEncoding, OpaqueStaysOpaqueAndCutOutsStayExact) {
  const Image holes = drawn(16, 16, [](int x, int y) { return std::array{x * 16, 90, 9, x * y % 3 == 0 ? 0 : 255}; });
  for (const PixelFormat format : kBlockFormats) {
    EXPECT_TRUE(is_opaque({.levels = {encode_image(scene(false), format)}})) << to_string(format);
  }
  for (const PixelFormat format : {Bc1, Bc2, Bc3, Etc2Rgba}) {
    EXPECT_EQ(max_difference(alpha_as_grey(encode_image(holes, format)), alpha_as_grey(holes)), 0) << to_string(format);
  }
}

TEST(BlockEncoding, FlatColoursAreNearlyExact) {
  for (int value = 0; value < 256; ++value) {
    const Image source = flat(3, 2, {value, 255 - value, value * 7 % 256, value});
    EXPECT_LE(max_difference(encode_image(source, Bc3), source), 1) << value;
    EXPECT_LE(max_difference(encode_image(source, Bc7), source), 1) << value;
    EXPECT_LE(max_difference(encode_image(source, Etc2Rgba), source), 4) << value;
    EXPECT_EQ(texel(encode_image(source, Etc2Rgba))[3], value);
  }
}

// Any pattern of two such colours is exact in mode T, and in no mode of ETC1.
TEST(BlockEncoding, Etc2KeepsTwoHuesApart) {
  std::mt19937 random(5);
  const Image source = drawn(
      32, 32, [&](int, int) { return random() % 2 == 0 ? std::array{255, 17, 0, 255} : std::array{0, 34, 238, 255}; });
  EXPECT_EQ(max_difference(encode_image(source, Etc2Rgb), source), 0);
}

// Shared caches rely on these bytes. If an encoder changes them on purpose, raise the texture recipe's version.
TEST(BlockEncoding, GivesTheSameBytesEverywhere) {
  for (const int jobs : {1, 4}) {
    Bytes all;
    with_jobs(jobs, [&] {
      for (const PixelFormat format : kBlockFormats) {
        const Texture texture = complete_mips({.levels = {encode_image(scene(true), format)}});
        for (const Image& level : texture.levels) all.insert(all.end(), level.data.begin(), level.data.end());
      }
    });
    EXPECT_EQ(to_string(hash_bytes(all)), "80d13e250090153ca82a970cba7db1b1");
  }
}

TEST(BlockEncoding, ABlockDoesNotDependOnThoseThatAreFittedBesideIt) {
  // Flat blocks, smooth ones, noisy ones and some with holes, side by side.
  const auto colour = [](int x, int y) {
    const int noise = (x * 37 + y * 101) * (x + 3 * y) % 256, strength = x / 4 % 5;
    return std::array{noise * strength / 4, 90 + x, 200 - y * strength, x / 4 % 3 == 1 ? noise : 255};
  };
  for (const PixelFormat format : {Bc1, Bc2, Bc3}) {
    Bytes alone;
    for (int left = 0; left < 60; left += 4) {
      alone.append_range(encode_image(drawn(4, 4, [&](int x, int y) { return colour(left + x, y); }), format).data);
    }
    EXPECT_EQ(encode_image(drawn(60, 4, colour), format).data, alone) << to_string(format);
  }
}

TEST(Mips, OwnLevelsStayAndTheRestFollowTheLastOfThem) {
  for (const PixelFormat format : kBlockFormats) {
    const Texture source{.levels = {encode_image(flat(20, 6, {0, 0, 0, 255}), format),
                                    encode_image(flat(10, 3, {255, 255, 255, 255}), format)}};
    const std::vector<Image> levels = complete_mips(source).levels;
    ASSERT_EQ(levels.size(), full_level_count(20, 6));
    EXPECT_TRUE(levels[0] == source.levels[0] && levels[1] == source.levels[1]);
    for (uint32_t i = 2; i < levels.size(); ++i) {
      EXPECT_EQ(std::tuple(levels[i].format, levels[i].width, levels[i].height), std::tuple(format, 20u >> i, 1u));
      EXPECT_GE(texel(levels[i])[0], 254) << to_string(format);
    }
  }
}

TEST(Mips, EveryTexelCountsByItsArea) {
  const Image row = drawn(5, 1, [](int x, int) { return std::array{x == 2 ? 250 : 0, x * 50, 0, 255}; });
  EXPECT_EQ(resize_image(row, 2, 1).data, (Bytes{50, 40, 0, 255, 50, 160, 0, 255}));
  const Image square = drawn(2, 2, [](int x, int y) { return std::array{x * 255, y * 10, x * y * 255, 100 + x}; });
  EXPECT_EQ(resize_image(square, 1, 1).data, (Bytes{128, 5, 64, 101}));
}

TEST(Mips, GlossDoesNotWeighColourButHolesDo) {
  const Image image =
      drawn(4, 4, [](int x, int) { return x == 0 ? std::array{0, 0, 0, 0} : std::array{255, 0, 0, 255}; });
  EXPECT_EQ(texel(complete_mips({.levels = {image}}).levels.back()), (Texel{192, 0, 0, 192}));
  EXPECT_EQ(texel(complete_mips({.levels = {encode_image(image, Bc1)}}).levels.back()), (Texel{255, 0, 0, 255}));
}

TEST(Mips, ASizeLimitDropsLevelsOnEveryFace) {
  Texture cube{.levels = {flat(64, 64, {1, 2, 3, 4}), flat(32, 32, {5, 6, 7, 8})}};
  cube.other_faces.assign(5, cube.levels);
  EXPECT_TRUE(limit_size(cube, 63).levels[0] == cube.levels[1]);
  const Texture small = limit_size(cube, 10);
  EXPECT_TRUE(small.levels[0] == flat(8, 8, {5, 6, 7, 8}));
  EXPECT_TRUE(small.levels.size() == 4 && small.other_faces[4] == small.levels);
}

TEST(TextureAlpha, ACutOutHasBothClearAndSolidTexels) {
  const auto cut_out = [](int clear, int solid) {
    return looks_cut_out({.levels = {drawn(100, 1, [&](int x, int) {
                            return std::array{0, 0, 0, x < clear ? 3 : x < clear + solid ? 250 : 128};
                          })}});
  };
  EXPECT_TRUE(cut_out(6, 21));
  EXPECT_FALSE(cut_out(5, 95));
  EXPECT_FALSE(cut_out(80, 20));
  EXPECT_FALSE(cut_out(100, 0));
}

TEST(TextureAlpha, OneTexelOnOneFaceSpoilsOpacity) {
  Texture cube{.levels = {flat(2, 2, {0, 0, 0, 255})}};
  cube.other_faces.assign(5, cube.levels);
  EXPECT_TRUE(is_opaque(cube));
  cube.other_faces[4][0].data.back() = 254;
  EXPECT_FALSE(is_opaque(cube));
}

TEST(TextureAlpha, AHoleInTheLastPartialRowOfBlocksSpoilsOpacity) {
  const Image picture = drawn(6, 10, [](int x, int y) { return std::array{9, 9, 9, x == 5 && y == 9 ? 0 : 255}; });
  EXPECT_FALSE(is_opaque({.levels = {encode_image(picture, Bc1)}}));
}

TEST(ImageMeasures, MatchValuesWorkedOutByHand) {
  const Image grey = flat(16, 16, {100, 100, 100, 255}), lighter = flat(16, 16, {110, 110, 110, 255});
  EXPECT_NEAR(psnr(grey, lighter), 28.13, 0.01);
  EXPECT_NEAR(ssim(grey, lighter), 22006.5025 / 22106.5025, 1e-6);
  const Image stripes =
      drawn(16, 16, [](int x, int) { return std::array{x % 2 * 200, x % 2 * 200, x % 2 * 200, 255}; });
  EXPECT_NEAR(ssim(grey, stripes), 58.5225 / 10058.5225, 1e-6);
  EXPECT_EQ(max_difference(grey, stripes), 100);
}

}  // namespace
}  // namespace granary
