#include "asset/mips.hpp"
#include "formats/image/codes.hpp"
#include "formats/image/toy.hpp"

namespace granary::image {
namespace {

using namespace test;
using testing::ElementsAre;

// Offsets in the header.
constexpr size_t kFlags = 8, kPitch = 20, kDepth = 24, kLevels = 28, kFormat = 80, kCaps2 = 112, kData = 128;

Texture toy_texture(PixelFormat format) {
  return convert_texture(complete_mips({.levels = {toy_picture(true)}}), format);
}

// `format` is the flags, the code, the bits in a pixel, and four masks.
Bytes header(uint32_t width, uint32_t height, std::array<uint32_t, 7> format) {
  Bytes bytes = write_dds({.levels = {{PixelFormat::Rgba8, width, height, {}}}});
  return patched(bytes, kFormat, format);
}

Bytes dx10_header(uint32_t width, uint32_t format, uint32_t layers = 1) {
  return header(width, 1, {4, 0x30315844}) + to_bytes(memory_of(std::array<uint32_t, 5>{format, 3, 0, layers, 0}));
}

TEST(Dds, EveryFormatKeepsItsLevelsAndFaces) {
  using enum PixelFormat;
  for (const PixelFormat format : {Rgba8, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7}) {
    Texture texture = toy_texture(format);
    EXPECT_TRUE(must(try_read(write_dds(texture))) == texture) << to_string(format);
    for (uint8_t face = 0; face < 5; ++face) texture.other_faces.emplace_back(texture.levels).back().data[0] = face;
    EXPECT_TRUE(must(try_read(write_dds(texture))) == texture) << to_string(format);
  }
  const Texture mobile = toy_texture(Etc2Rgba);
  EXPECT_TRUE(must(try_read(write_dds(mobile))) == convert_texture(mobile, Rgba8));
}

TEST(Dds, AFileCutWithinItsMipsKeepsTheWholeOnes) {
  Bytes file = write_dds(toy_texture(PixelFormat::Bc1));
  file.pop_back();
  Diagnostics warnings;
  EXPECT_EQ(must(read_image(file, warnings)).levels.size(), 3u);
  EXPECT_THAT(codes_of(warnings), ElementsAre(kMissingLevels.id));
}

TEST(Dds, LevelsClaimedBeyondOneTexelAreIgnored) {
  const Texture texture = toy_texture(PixelFormat::Bc3);
  Diagnostics warnings;
  EXPECT_TRUE(must(read_image(patched(write_dds(texture), kLevels, UINT32_MAX), warnings)) == texture);
  EXPECT_TRUE(warnings.empty());
}

TEST(Dds, MasksGiveTheLayoutAndItsName) {
  struct Case {
    std::string name;
    std::array<uint32_t, 7> format;
    Bytes stored, expected;
  };
  const std::vector<Case> cases{
      {"A1R5G5B5", {0x41, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000}, {0x10, 0x7c}, {255, 0, 132, 0}},
      {"X1R5G5B5", {0x40, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000}, {0x10, 0x7c}, {255, 0, 132, 255}},
      {"R5G6B5", {0x40, 0, 16, 0xf800, 0x7e0, 0x1f}, {0x00, 0x04}, {0, 130, 0, 255}},
      {"A4R4G4B4", {0x41, 0, 16, 0xf00, 0xf0, 0xf, 0xf000}, {0x21, 0x43}, {51, 34, 17, 68}},
      {"R8G8B8", {0x40, 0, 24, 0xff0000, 0xff00, 0xff}, {1, 2, 3}, {3, 2, 1, 255}},
      // These two as D3DX writes them.
      {"A2R10G10B10", {0x41, 0, 32, 0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}, {255, 3, 0, 0x60}, {128, 0, 255, 85}},
      {"A2B10G10R10", {0x41, 0, 32, 0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}, {255, 3, 0, 0x60}, {255, 0, 128, 85}},
      {"L16", {0x20000, 0, 16, 0xffff}, {0x34, 0x12}, {0x12, 0x12, 0x12, 255}},
      {"A4L4", {0x20001, 0, 8, 0x0f, 0, 0, 0xf0}, {0x21}, {17, 17, 17, 34}},
      {"A8", {0x2, 0, 8, 0, 0, 0, 0xff}, {9}, {0, 0, 0, 9}},
  };
  for (const Case& each : cases) {
    const Bytes file = header(1, 1, each.format) + each.stored;
    EXPECT_EQ(must(describe_image(file)).encoding, each.name);
    EXPECT_EQ(pixels_of(file), each.expected) << each.name;
  }
}

TEST(Dds, TenBitColourIsNotSwappedUnderADx10Header) {
  EXPECT_EQ(pixels_of(dx10_header(1, 24) + Bytes{255, 3, 0, 0x60}), (Bytes{255, 0, 128, 85}));
}

TEST(Dds, AHeaderThatContradictsItselfGoesByItsMasksAndTheSizeOfItsData) {
  constexpr uint32_t kDxt1 = 0x31545844, kRed = 0xff0000, kGreen = 0xff00, kBlue = 0xff, kAlpha = 0xff000000;
  struct Case {
    const char* fault;
    std::array<uint32_t, 7> loose, sound;
    size_t size;
  };
  const std::vector<Case> cases{
      {"a code with no flags", {0, kDxt1}, {4, kDxt1}, 8},
      {"a code under the flag of masks", {0x40, kDxt1, 32, kRed, kGreen, kBlue}, {4, kDxt1}, 8},
      {"masks with a stale code", {0x40, kDxt1, 24, kRed, kGreen, kBlue}, {0x40, 0, 24, kRed, kGreen, kBlue}, 48},
      {"masks under the flag of a code", {4, kDxt1, 24, kRed, kGreen, kBlue}, {0x40, 0, 24, kRed, kGreen, kBlue}, 48},
      {"masks with an unknown code", {0x44, 20, 24, kRed, kGreen, kBlue}, {0x40, 0, 24, kRed, kGreen, kBlue}, 48},
      {"alpha of 0 bits", {2, 0, 0, 0, 0, 0, 0xff}, {2, 0, 8, 0, 0, 0, 0xff}, 16},
      {"alpha with no mask", {2, 0, 8}, {2, 0, 8, 0, 0, 0, 0xff}, 16},
      {"0 bits with a spare byte", {0x40, 0, 0, kRed, kGreen, kBlue}, {0x40, 0, 32, kRed, kGreen, kBlue}, 64},
      {"15 bits", {0x40, 0, 15, 0x7c00, 0x3e0, 0x1f}, {0x40, 0, 16, 0x7c00, 0x3e0, 0x1f}, 32},
      {"too few bits", {0x41, 0, 24, kRed, kGreen, kBlue, kAlpha}, {0x41, 0, 32, kRed, kGreen, kBlue, kAlpha}, 64},
      {"no flags", {0, 0, 32, kRed, kGreen, kBlue, kAlpha}, {0x41, 0, 32, kRed, kGreen, kBlue, kAlpha}, 64},
      {"colour called grey", {0x20000, 0, 24, kRed, kGreen, kBlue}, {0x40, 0, 24, kRed, kGreen, kBlue}, 48},
  };
  for (const Case& each : cases) {
    Bytes data(each.size);
    for (size_t i = 0; i < data.size(); ++i) data[i] = static_cast<uint8_t>(37 * i + 5);
    SCOPED_TRACE(each.fault);
    EXPECT_EQ(pixels_of(header(4, 4, each.loose) + data), pixels_of(header(4, 4, each.sound) + data));
  }
}

TEST(Dds, ASoundHeaderWithTooLittleDataIsStillTruncated) {
  EXPECT_EQ(code_of(try_read(header(4, 4, {0x40, 0, 32, 0xff0000, 0xff00, 0xff}) + Bytes(48))), kTruncated.id);
}

TEST(Dds, ReadsAPalette) {
  const Bytes palette = patched(Bytes(1024), 8, 0x80030201u);
  EXPECT_EQ(pixels_of(header(1, 1, {0x20, 0, 8}) + palette + Bytes{2}), (Bytes{1, 2, 3, 0x80}));
}

TEST(Dds, RowsArePaddedOnlyIfThePitchAndTheSizeSaySo) {
  const Bytes start = patched(header(1, 2, {0x40, 0, 24, 0xff, 0xff00, 0xff0000}), kPitch, 4u);
  const Bytes expected{1, 2, 3, 255, 4, 5, 6, 255};
  EXPECT_EQ(pixels_of(start + Bytes{1, 2, 3, 0, 4, 5, 6, 0}), expected);
  EXPECT_EQ(pixels_of(start + Bytes{1, 2, 3, 4, 5, 6}), expected);
  EXPECT_EQ(pixels_of(patched(start, kFlags, 0x1007u) + Bytes{1, 2, 3, 4, 5, 6, 0, 0}), expected);
}

TEST(Dds, SignedChannelsSpanTheByte) {
  // Ends of +1 and -1; the texels take the first, then the second.
  const Bytes block{0x7f, 0x81, 0b001'000, 0, 0, 0, 0, 0};
  EXPECT_EQ(pixels_of(dx10_header(2, 81) + block), (Bytes{255, 255, 255, 255, 0, 0, 0, 255}));
}

TEST(Dds, ArraysVolumesAndPartCubesGiveTheirFirstPictureAndAWarning) {
  const Bytes plain = write_dds({.levels = {{PixelFormat::Rgba8, 1, 1, {1, 2, 3, 4}}}}) + Bytes(4);
  for (const Bytes& file : {dx10_header(1, 28, 2) + Bytes(plain.begin() + kData, plain.end()),
                            patched(patched(plain, kDepth, 2u), kCaps2, 0x200000u), patched(plain, kCaps2, 0xe00u)}) {
    Diagnostics warnings;
    EXPECT_EQ(must(read_image(file, warnings)).levels[0].data, (Bytes{1, 2, 3, 4}));
    EXPECT_THAT(codes_of(warnings), ElementsAre(kPartlyRead.id));
  }
  EXPECT_EQ(code_of(try_read(patched(plain, kCaps2, 0xfe00u))), kTruncated.id);
}

TEST(Dds, OtherFormatsAreRefusedByName) {
  const std::vector<std::pair<Bytes, std::string>> cases{
      {dx10_header(1, 2), "32-bit float"}, {dx10_header(1, 103), "DXGI 103"}, {header(1, 1, {4, 0x32595559}), "YUY2"}};
  for (const auto& [file, name] : cases) {
    const Result<Texture> read = try_read(file + Bytes(16));
    ASSERT_EQ(code_of(read), kUnsupported.id);
    EXPECT_THAT(read.error().message, testing::HasSubstr(name));
  }
  EXPECT_EQ(code_of(try_read(header(1, 1, {0x40, 0, 32}) + Bytes(4))), kCorrupt.id);
}

TEST(DdsCorpus, ACubeMapHasSixFacesWithAllTheirLevels) {
  REQUIRE_CORPUS();
  const Bytes file = read_bytes(corpus("dds/cube/DXT1 Pretoria Gardens DX9.dds"));
  const Texture cube = must(try_read(file));
  ASSERT_EQ(cube.other_faces.size(), 5u);
  EXPECT_EQ(cube.other_faces[4].size(), 8u);
  EXPECT_EQ(cube.other_faces[4].back().data, Bytes(file.end() - 8, file.end()));
}

// Each of these shows the same lettering in its top half.
TEST(DdsCorpus, LayoutsOfOnePictureAgree) {
  REQUIRE_CORPUS();
  const auto top_half = [](const std::string& name) {
    Image image = load_image(corpus("dds/pfim/dds_" + name + ".dds"));
    image.height /= 2;
    image.data.resize(image.data.size() / 2);
    return image;
  };
  for (const char* name : {"R5G6B5", "A4R4G4B4", "A8B8G8R8"}) {
    EXPECT_GT(psnr(top_half(name), top_half("R8G8B8")), 28) << name;
  }
}

}  // namespace
}  // namespace granary::image
