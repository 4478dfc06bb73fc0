#include "asset/block_codec.hpp"
#include "formats/image/image.hpp"
#include "platforms/game/server.hpp"

namespace granary::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

std::string png_of(uint8_t red) {
  Image image{.width = 8, .height = 8};
  for (int i = 0; i < 64; ++i) image.data.insert(image.data.end(), {red, 0, 0, 255});
  return std::string(as_text(image::write_png(image)));
}

class GameTexture : public Server, public testing::Test {
 protected:
  void set_format(const std::string& format) {
    put("granary.toml", "version = 1\n[[settings]]\nmatch = [\"ymir work/pc\"]\ntexture_format = \"" + format + "\"\n");
  }

  int shipped_red() {
    Diagnostics warnings;
    const Texture texture = must(image::read_image(as_bytes(pack("pc").at("d:/ymir work/pc/armor.dds")), warnings));
    EXPECT_EQ(texture.levels.size(), 4U);
    EXPECT_TRUE(is_block_format(texture.levels[0].format));
    return convert_texture(texture, PixelFormat::Rgba8).levels[0].data[0];
  }
};

TEST_F(GameTexture, APngShipsAsTheDdsThatModelsNameAndFollowsEdits) {
  set_format("dds");
  put("ymir work/pc/Armor.png", png_of(255));
  put("ymir work/ui/button.png", png_of(7));
  cook();
  EXPECT_THAT(problems(), IsEmpty());
  EXPECT_THAT(pack("pc"), ElementsAre(Key("d:/ymir work/pc/armor.dds")));
  EXPECT_EQ(shipped_red(), 255);
  EXPECT_EQ(pack("ui"), (Files{{"d:/ymir work/ui/button.png", png_of(7)}}));

  put("ymir work/pc/Armor.png", png_of(0));
  cook();
  EXPECT_EQ(shipped_red(), 0);
  expect_clean();

  set_format("png");
  cook();
  EXPECT_THAT(pack("pc"), ElementsAre(Key("d:/ymir work/pc/armor.png")));
  expect_clean();
}

TEST_F(GameTexture, NamesALooseDdsOfTheSameName) {
  set_format("dds");
  put("ymir work/pc/armor.png", png_of(255));
  put("ymir work/pc/armor.dds", "an older texture");
  cook();
  EXPECT_THAT(problems(), Contains(testing::StartsWith("pack-name-clash ymir work/pc/armor.")));
}

TEST_F(GameTexture, RefusesAFormatThatItDoesNotWrite) {
  set_format("jpg");
  put("ymir work/pc/armor.png", png_of(255));
  cook();
  EXPECT_THAT(problems(), Contains("pack-texture-format ymir work/pc/armor.png"));
}

}  // namespace
}  // namespace granary::test
