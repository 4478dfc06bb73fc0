#include "pictures/picture_file.hpp"

#include "base/codes.hpp"
#include "pictures/codes.hpp"
#include "support/images.hpp"
#include "tasks/codes.hpp"

namespace granary::test {
namespace {

Image plain(uint8_t red, uint8_t alpha) {
  Image picture{PixelFormat::Rgba8, 8, 8, {}};
  for (int i = 0; i < 64; ++i) picture.data.insert(picture.data.end(), {red, 90, 30, alpha});
  return picture;
}

class PictureFile : public testing::Test {
 protected:
  Result<> write(std::string_view name, const Image& picture) {
    return pictures::write_picture(tasks::Outputs(), folder / name, picture, warnings);
  }
  std::string_view container_of(std::string_view name) const {
    return must(image::describe_image(read_bytes(folder / name))).container;
  }

  TempFolder folder;
  Diagnostics warnings;
};

TEST_F(PictureFile, HasTheFormatOfItsEndingAndReplacesAnEarlierPicture) {
  for (const auto& [name, container] :
       {std::pair("a.png", "PNG"), {"a.tga", "TGA"}, {"b.TGA", "TGA"}, {"a.dds", "DDS"}, {"a.jpg", "JPEG"}}) {
    const bool is_lossy = std::string_view(container) == "JPEG";
    for (const Image& picture : {plain(10, 255), plain(200, is_lossy ? 255 : 100)}) {
      ASSERT_TRUE(write(name, picture)) << name;
      EXPECT_EQ(container_of(name), container);
      EXPECT_LE(max_difference(load_image(folder / name), picture), is_lossy ? 3 : 0) << name;
    }
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(PictureFile, NeverReplacesATextureOfTheSameFormat) {
  const Image texture = plain(1, 255);
  for (const auto& [name, bytes] : {std::pair("a.tga", image::write_tga(texture)),
                                    {"a.dds", image::write_dds({.levels = {texture}})},
                                    {"a.jpg", image::write_jpeg(texture)},
                                    {"png.dds", image::write_png(texture)}}) {
    write_bytes(folder / name, bytes);
    EXPECT_EQ(code_of(write(name, plain(2, 255))), tasks::kOutputIsSource.id) << name;
    EXPECT_TRUE(read_bytes(folder / name) == bytes) << name;
  }
}

TEST_F(PictureFile, IsAPngUnderAnyOtherNameWithAWarningIfThatHasAnEnding) {
  ASSERT_TRUE(write("bare", plain(1, 255)));
  EXPECT_EQ(container_of("bare"), "PNG");
  EXPECT_TRUE(warnings.empty());
  ASSERT_TRUE(write("tmp.x7Qa", plain(1, 255)));
  EXPECT_EQ(container_of("tmp.x7Qa"), "PNG");
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_TRUE(warnings[0].is(pictures::kMisnamedPicture));
}

TEST_F(PictureFile, AFormatThatCannotHoldThePictureIsRefused) {
  EXPECT_EQ(code_of(pictures::check_picture_format(folder / "a.BMP", false)), kUsage.id);
  EXPECT_EQ(code_of(pictures::check_picture_format(folder / "a.jpg", true)), kUsage.id);
  EXPECT_TRUE(pictures::check_picture_format(folder / "a.tga", true));
  EXPECT_TRUE(pictures::check_picture_format(folder / "a.bmp/", false));
}

}  // namespace
}  // namespace granary::test
