#include "asset/mips.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/codes.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace granary {
namespace {

using namespace test;
using enum PixelFormat;
using testing::HasSubstr;

Image gradient(uint32_t width, uint32_t height, uint8_t alpha = 255) {
  Image image{Rgba8, width, height, Bytes(image_size(Rgba8, width, height))};
  for (uint32_t i = 0; i < width * height; ++i) {
    store(&image.data[size_t{i} * 4], std::array<uint8_t, 4>{static_cast<uint8_t>(i % width * 100 / width),
                                                             static_cast<uint8_t>(i / width * 30 / height), 90, alpha});
  }
  return image;
}

class TextureCook : public testing::Test {
 protected:
  void put(const std::string& name, ByteView bytes) { write_bytes(folder_ / ("client/" + name), bytes); }
  Outcome cook() {
    return run_granary(
        {"cook", to_text(folder_ / "client"), "-o", to_text(folder_ / "out"), "--platform", "desktop,mobile,gltf"});
  }
  Path output(const std::string& name) const { return folder_ / ("out/" + name); }
  Texture cooked(const std::string& name) const {
    return must(cooked::read_texture(read_bytes(output(name + ".cooked"))));
  }

 private:
  TempFolder folder_;
};

TEST_F(TextureCook, BlocksPassThroughAndTheChainIsCompleted) {
  const Texture source{.levels = {encode_image(gradient(32, 16), Bc2), encode_image(gradient(16, 8, 34), Bc2)}};
  put("Armour.DDS", image::write_dds(source));
  ASSERT_EQ(cook().status, 0);
  const Texture desktop = cooked("desktop/armour.dds");
  ASSERT_EQ(desktop.levels.size(), 6u);
  EXPECT_TRUE(desktop.levels[0] == source.levels[0] && desktop.levels[1] == source.levels[1]);
  EXPECT_EQ(max_difference(load_image(output("gltf/armour.dds.png")), source.levels[0]), 0);
}

TEST_F(TextureCook, OtherImagesAreEncodedWithAlphaOnlyIfTheyHaveAny) {
  const Image solid = gradient(28, 20), clear = gradient(28, 20, 100);
  put("photo.dds", image::write_jpeg(solid));
  put("glass.tga", image::write_tga(clear));
  ASSERT_EQ(cook().status, 0);
  for (const auto& [name, format, source] : {std::tuple("desktop/photo.dds", Bc1, solid),
                                             {"desktop/glass.tga", Bc3, clear},
                                             {"mobile/photo.dds", Etc2Rgb, solid},
                                             {"mobile/glass.tga", Etc2Rgba, clear}}) {
    const Texture texture = cooked(name);
    EXPECT_EQ(texture.levels.size(), 5u) << name;
    EXPECT_EQ(texture.levels[0].format, format) << name;
    EXPECT_LE(max_difference(texture.levels[0], source), 8) << name;
  }
}

TEST_F(TextureCook, NoBlockTextureHasATopLevelThatIsNoMultipleOfFour) {
  const Image blocks = encode_image(gradient(10, 8), Bc1);
  put("blocks.dds", image::write_dds({.levels = {blocks}}));
  put("odd.tga", image::write_tga(gradient(32, 17)));
  put("shrunk.dds", image::write_dds({.levels = {encode_image(gradient(24, 24), Bc1)}}));
  put("granary.toml", as_bytes("[[settings]]\nmatch = 'shrunk.dds'\nmax_texture_size = 8\n"));
  ASSERT_EQ(cook().status, 0);
  for (const std::string platform : {"desktop", "mobile"}) {
    EXPECT_TRUE(cooked(platform + "/blocks.dds").levels[0] == decode_image(blocks));
    EXPECT_TRUE(cooked(platform + "/odd.tga").levels[0] == gradient(32, 17));
    const Image shrunk = cooked(platform + "/shrunk.dds").levels[0];
    EXPECT_EQ(std::pair(shrunk.format, shrunk.width), std::pair(Rgba8, 6U));
  }
}

TEST_F(TextureCook, IconsAndTheInterfaceAreLosslessUnlessASettingChooses) {
  const Image icon = gradient(32, 64, 100);
  const Image blocks = encode_image(gradient(2048, 8), Bc1);
  for (const char* name : {"Icon/item/a.tga", "ymir work/ui/a.tga", "gui/a.tga"}) put(name, image::write_tga(icon));
  put("ymir work/ui/b.dds", image::write_dds({.levels = {blocks}}));
  ASSERT_EQ(cook().status, 0);
  for (const std::string platform : {"desktop", "mobile"}) {
    EXPECT_TRUE(cooked(platform + "/icon/item/a.tga").levels[0] == icon);
    EXPECT_TRUE(cooked(platform + "/ymir work/ui/a.tga").levels[0] == icon);
    EXPECT_TRUE(is_block_format(cooked(platform + "/gui/a.tga").levels[0].format));
  }
  EXPECT_TRUE(cooked("desktop/ymir work/ui/b.dds").levels[0] == blocks);
  EXPECT_TRUE(cooked("mobile/ymir work/ui/b.dds").levels[0] == decode_image(blocks));

  put("granary.toml", as_bytes("[[settings]]\nlossless = false\n[[settings]]\nmatch = 'gui'\nlossless = true\n"));
  ASSERT_EQ(cook().status, 0);
  EXPECT_EQ(cooked("desktop/icon/item/a.tga").levels[0].format, Bc3);
  EXPECT_TRUE(cooked("mobile/gui/a.tga").levels[0] == icon);

  put("granary.toml", as_bytes("[[settings]]\nlossless = 1\n"));
  EXPECT_THAT(cook().err, HasSubstr("'lossless' must be true or false"));
}

TEST_F(TextureCook, SizeIsCappedOnMobileAndWhereSet) {
  put("wide.png", image::write_png(gradient(2048, 8)));
  ASSERT_EQ(cook().status, 0);
  EXPECT_EQ(cooked("desktop/wide.png").levels[0].width, 2048u);
  EXPECT_EQ(cooked("mobile/wide.png").levels[0].width, 1024u);

  put("granary.toml", as_bytes("[[settings]]\nmax_texture_size = 100\n"));
  ASSERT_EQ(cook().status, 0);
  EXPECT_EQ(cooked("desktop/wide.png").levels[0].width, 64u);
  EXPECT_EQ(cooked("mobile/wide.png").levels[0].width, 64u);
  EXPECT_EQ(load_image(output("gltf/wide.png.png")).width, 64u);
}

TEST_F(TextureCook, AnUnsupportedImageIsSkippedAndABrokenOneFailsAlone) {
  Bytes file = image::write_dds({.levels = {gradient(8, 8)}});
  put("good.dds", file);
  put("layers.tga", as_bytes("8BPS"));
  const Outcome skipped = cook();
  EXPECT_EQ(skipped.status, 0);
  EXPECT_THAT(skipped.err, HasSubstr(image::kUnsupported.id));

  file.pop_back();
  put("cut.dds", file);
  const Outcome failed = cook();
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, testing::ContainsRegex("cut.dds.*image-truncated"));
  EXPECT_TRUE(exists(output("desktop/good.dds.cooked")));
  EXPECT_FALSE(exists(output("desktop/cut.dds.cooked")));
}

}  // namespace
}  // namespace granary
