#include "asset/block_codec.hpp"
#include "formats/image/codes.hpp"
#include "formats/image/texture_png.hpp"
#include "formats/image/toy.hpp"

namespace granary::image {
namespace {

using namespace test;
using testing::HasSubstr;

Path fixtures() { return project_folder() / "tests/formats/image/fixtures"; }
Bytes fixture(std::string_view name) { return read_bytes(fixtures() / name); }

Bytes tga(uint8_t type, uint8_t width, uint8_t height, uint8_t bits, uint8_t descriptor) {
  return {0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, height, 0, bits, descriptor};
}

// With a palette whose entry i is the grey i.
Bytes bmp(int32_t width, int32_t height, uint32_t bits, uint32_t compression) {
  const uint32_t colours = bits <= 8 ? 1 << bits : 0;
  std::vector<uint32_t> words{0,
                              0,
                              54 + 4 * colours,
                              40,
                              std::bit_cast<uint32_t>(width),
                              std::bit_cast<uint32_t>(height),
                              1 | bits << 16,
                              compression,
                              0,
                              0,
                              0,
                              0,
                              0};
  for (uint32_t i = 0; i < colours; ++i) words.push_back(i * 0x010101);
  return Bytes{'B', 'M'} + to_bytes(memory_of(words));
}

Bytes greys(std::initializer_list<uint8_t> values) {
  Bytes pixels;
  for (const uint8_t value : values) pixels = pixels + Bytes{value, value, value, 255};
  return pixels;
}

TEST(Images, ReadsWhatAnotherProgramWrote) {
  const std::vector<Path> files = files_below(fixtures());
  ASSERT_GE(files.size(), 18u);
  for (const Path& file : files) {
    const Image expected = toy_picture(file.stem().string().starts_with("alpha"));
    EXPECT_LE(max_difference(load_image(file), expected), file.extension() == ".jpg" ? 4 : 0) << file;
    const Description description = must(describe_image(read_bytes(file)));
    EXPECT_EQ(std::pair(description.width, description.height), std::pair(13u, 7u)) << file;
  }
}

TEST(Images, AFileCutShortIsRefusedOrWhole) {
  for (const Path& file : files_below(fixtures())) {
    const Bytes whole = read_bytes(file), expected = pixels_of(whole);
    for (size_t size = 0; size < whole.size(); ++size) {
      const Bytes cut(whole.begin(), whole.begin() + static_cast<ptrdiff_t>(size));
      const Result<Texture> read = try_read(cut);
      if (read) {
        ASSERT_EQ(read->levels[0].data, expected) << file << " at " << size;
      } else {
        ASSERT_EQ(read.error().code, size > 0 && size < 18 && !is_image(cut) ? kUnknownFormat.id : kTruncated.id)
            << file << " at " << size;
      }
    }
  }
}

TEST(Images, WrittenFilesReadBack) {
  for (const bool with_alpha : {false, true}) {
    const Image picture = toy_picture(with_alpha);
    EXPECT_EQ(pixels_of(write_png(picture)), picture.data);
    EXPECT_EQ(pixels_of(write_tga(picture)), picture.data);
    EXPECT_EQ(must(describe_image(write_png(picture))).encoding, with_alpha ? "8-bit RGBA" : "8-bit RGB");
  }
  const Image smooth{PixelFormat::Rgba8, 2, 1, {200, 100, 50, 255, 202, 102, 52, 255}};
  EXPECT_LE(max_difference(must(try_read(write_jpeg(smooth))).levels[0], smooth), 3);
}

TEST(Images, PngKeepsEveryByteValue) {
  Image noise{PixelFormat::Rgba8, 61, 67, Bytes(size_t{61} * 67 * 4)};
  std::ranges::generate(noise.data, std::mt19937(1));
  EXPECT_EQ(pixels_of(write_png(noise)), noise.data);
}

TEST(Images, ATexturesPngHoldsTheChannelsThatWereAskedFor) {
  for (const PixelFormat format : {PixelFormat::Rgba8, PixelFormat::Bc3}) {
    Image noise{format, 13, 7, Bytes(image_size(format, 13, 7))};
    std::ranges::generate(noise.data, std::mt19937(1));
    const Bytes all = decode_image(noise).data;
    Bytes colour = all;
    Bytes grey = all;
    for (size_t i = 0; i < all.size(); i += 4) {
      std::fill_n(&grey[i], 3, all[i + 3]);
      colour[i + 3] = grey[i + 3] = 255;
    }
    EXPECT_EQ(pixels_of(write_texture_png(noise, PngChannels::All)), all);
    EXPECT_EQ(pixels_of(write_texture_png(noise, PngChannels::Colour)), colour);
    EXPECT_EQ(pixels_of(write_texture_png(noise, PngChannels::AlphaAsGrey)), grey);
  }
}

TEST(Images, NamesOtherFormats) {
  const Result<Texture> photoshop = try_read(to_bytes("8BPS, as artists leave them in a client"));
  ASSERT_EQ(code_of(photoshop), kUnsupported.id);
  EXPECT_TRUE(photoshop.error().unsupported);
  EXPECT_THAT(photoshop.error().message, HasSubstr("Photoshop"));
  EXPECT_EQ(code_of(try_read(to_bytes("ScriptType RaceDataScript\r\n"))), kUnknownFormat.id);
  EXPECT_EQ(code_of(try_read(Bytes(100))), kUnknownFormat.id);
}

TEST(Images, SmallFilesCannotClaimHugePictures) {
  constexpr uint16_t kSide = 16000;
  const Bytes jpeg = fixture("opaque_progressive.jpg");
  const size_t frame = as_text(jpeg).find("\xff\xc2");
  const std::array<Bytes, 5> files{
      patched(fixture("alpha_runs.tga"), 12, std::array{kSide, kSide}),
      patched(fixture("opaque_palette_runs.bmp"), 18, std::array<uint32_t, 2>{kSide, kSide}),
      patched(fixture("alpha.dds"), 12, std::array<uint32_t, 2>{kSide, kSide}),
      patched(fixture("alpha.png"), 16, std::array{std::byteswap(uint32_t{kSide}), std::byteswap(uint32_t{kSide})}),
      patched(jpeg, frame + 5, std::array{std::byteswap(kSide), std::byteswap(kSide)})};
  for (const Bytes& file : files) EXPECT_EQ(code_of(try_read(file)), kTruncated.id);
  EXPECT_EQ(code_of(try_read(patched(fixture("alpha.tga"), 12, uint16_t{16385}))), kTooLarge.id);
  EXPECT_EQ(code_of(try_read(patched(fixture("alpha.tga"), 12, uint16_t{0}))), kCorrupt.id);
}

TEST(Png, DamageIsReported) {
  const Bytes png = fixture("alpha.png");
  EXPECT_EQ(code_of(try_read(patched(png, as_text(png).find("IDAT") + 12, uint32_t{0}))), kCorrupt.id);
  EXPECT_THAT(try_read(patched(png, 4, '\n')).error().message, HasSubstr("as text"));
}

TEST(Jpeg, OnlyTheEndMarkerMayBeMissing) {
  Bytes jpeg = fixture("opaque.jpg");
  jpeg.resize(jpeg.size() - 2);
  EXPECT_EQ(pixels_of(jpeg), pixels_of(fixture("opaque.jpg")));
}

TEST(Tga, StartsAtAnyCorner) {
  const Bytes stored{1, 2, 3, 4};
  EXPECT_EQ(pixels_of(tga(3, 2, 2, 8, 0x00) + stored), greys({3, 4, 1, 2}));
  EXPECT_EQ(pixels_of(tga(3, 2, 2, 8, 0x10) + stored), greys({4, 3, 2, 1}));
  EXPECT_EQ(pixels_of(tga(3, 2, 2, 8, 0x20) + stored), greys({1, 2, 3, 4}));
  EXPECT_EQ(pixels_of(tga(3, 2, 2, 8, 0x30) + stored), greys({2, 1, 4, 3}));
}

TEST(Tga, RunsCrossRowsAndStopAtTheLastPixel) {
  EXPECT_EQ(pixels_of(tga(11, 2, 3, 8, 0x20) + Bytes{0x82, 7, 0x00, 8, 0xff, 9}), greys({7, 7, 7, 8, 9, 9}));
}

TEST(Tga, UndeclaredAlphaCountsUnlessItIsAllZero) {
  EXPECT_EQ(pixels_of(tga(2, 2, 1, 32, 0) + Bytes{1, 1, 1, 0, 2, 2, 2, 0}), greys({1, 2}));
  EXPECT_EQ(pixels_of(tga(2, 2, 1, 32, 0) + Bytes{1, 1, 1, 0, 2, 2, 2, 9}), (Bytes{1, 1, 1, 0, 2, 2, 2, 9}));
  EXPECT_EQ(pixels_of(tga(2, 1, 1, 32, 8) + Bytes{1, 2, 3, 0}), (Bytes{3, 2, 1, 0}));
}

TEST(Tga, AnExtensionAreaMaySayThatThereIsNoAlpha) {
  const auto alpha_under = [](uint8_t meaning, uint32_t extension_offset = 22) {
    const Bytes extension = patched(patched(Bytes(495), 0, uint16_t{495}), 494, meaning);
    const Bytes footer = patched(Bytes(8), 0, extension_offset) + to_bytes("TRUEVISION-XFILE.") + Bytes{0};
    return pixels_of(tga(2, 1, 1, 32, 8) + Bytes{1, 2, 3, 9} + extension + footer).at(3);
  };
  EXPECT_EQ(alpha_under(0), 255);
  EXPECT_EQ(alpha_under(1), 255);
  EXPECT_EQ(alpha_under(3), 9);
  for (const uint32_t nowhere : {0U, 23U, UINT32_MAX}) EXPECT_EQ(alpha_under(0, nowhere), 9);
}

TEST(Tga, ReadsSixteenBitPixels) {
  EXPECT_EQ(pixels_of(tga(2, 2, 1, 16, 1) + Bytes{0x00, 0xfc, 0x1f, 0x00}), (Bytes{255, 0, 0, 255, 0, 0, 255, 0}));
  EXPECT_EQ(pixels_of(tga(3, 1, 1, 16, 8) + Bytes{10, 20}), (Bytes{10, 10, 10, 20}));
}

TEST(Bmp, ANegativeHeightStartsAtTheTop) {
  const Bytes rows{0b1000'0000, 0, 0, 0, 0b0100'0000};
  EXPECT_EQ(pixels_of(bmp(2, 2, 1, 0) + rows), greys({0, 1, 1, 0}));
  EXPECT_EQ(pixels_of(bmp(2, -2, 1, 0) + rows), greys({1, 0, 0, 1}));
}

TEST(Bmp, FourBitRunsAlternateJumpAndQuote) {
  const Bytes runs{3, 0x12, 0, 2, 0, 1, 1, 0x90, 0, 0, 0, 3, 0x45, 0x60, 0, 1};
  EXPECT_EQ(pixels_of(bmp(4, 3, 4, 2) + runs), greys({4, 5, 6, 0, 0, 0, 0, 9, 1, 2, 1, 0}));
}

TEST(Bmp, RefusesEmbeddedJpegByName) { EXPECT_EQ(code_of(try_read(bmp(1, 1, 24, 4) + Bytes(4))), kUnsupported.id); }

TEST(ImageCorpus, EveryMetin2ImageDecodesWithoutWarning) {
  REQUIRE_CORPUS();
  int count = 0, misnamed = 0;
  for (const Path& file : files_below(corpus("metin2"))) {
    if (!has_image_extension(to_text(file))) continue;
    const Bytes bytes = read_bytes(file);
    Diagnostics warnings;
    const Texture texture = must(in_file(to_text(file), read_image(bytes, warnings)));
    const Description description = must(describe_image(bytes));
    EXPECT_THAT(warnings, testing::IsEmpty()) << file;
    EXPECT_EQ(texture.levels.size(), description.levels) << file;
    EXPECT_EQ(decode_image(texture.levels[0]).data.size(), size_t{description.width} * description.height * 4) << file;
    ++count;
    misnamed += description.container == "JPEG" && file.extension() == ".dds";
  }
  EXPECT_GT(count, 500);
  EXPECT_EQ(misnamed, 4);
}

TEST(ImageCorpus, FormatTestsMatchThePicturesBesideThem) {
  REQUIRE_CORPUS();
  int compared = 0;
  for (const Path& file : files_below(corpus("dds"), ".dds")) {
    if (file.filename() == "16-bit-float.dds") {
      EXPECT_THAT(try_read(read_bytes(file)).error().message, HasSubstr("R16F"));
      continue;
    }
    const Image image = load_image(file);
    const Path reference = Path(file).replace_extension(".png");
    if (!exists(reference)) continue;
    EXPECT_LE(max_difference(image, load_image(reference)), 2) << file;
    ++compared;
  }
  EXPECT_EQ(compared, 8);
}

}  // namespace
}  // namespace granary::image
