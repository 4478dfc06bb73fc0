#include "kinds/texture/cache.hpp"

#include <gmock/gmock.h>

#include "asset/block_codec.hpp"
#include "base/memory_source.hpp"
#include "formats/image/image.hpp"
#include "kinds/texture/load.hpp"
#include "support/checks.hpp"

namespace granary::kinds {
namespace {

using test::must;

TEST(TextureCache, SharesUntilAFileChangesOrTheBudgetIsSpent) {
  MemorySource files;
  const auto paint = [&](std::string_view name, uint8_t value) {
    files.put(name, image::write_tga({.width = 64, .height = 64, .data = Bytes(64 * 64 * 4, value)}));
  };
  for (const char* name : {"a.tga", "b.tga", "c.tga"}) paint(name, 1);
  TextureCache cache(40'000);
  Library library = source_library(files);
  library.textures = &cache;
  Diagnostics warnings;
  const auto load = [&](std::string_view name) { return must(load_texture(library, name, warnings)); };
  const SharedTexture a = load("a.tga");
  const SharedTexture b = load("b.tga");
  EXPECT_EQ(load("a.tga"), a);
  load("c.tga");
  EXPECT_EQ(load("a.tga"), a);
  EXPECT_NE(load("b.tga"), b);
  paint("a.tga", 2);
  EXPECT_EQ(load("a.tga")->levels[0].data[0], 2);
}

TEST(BlackTexture, IsSpoiltByOneTexelInAnyRow) {
  const Image black{.width = 6, .height = 10, .data = Bytes(6 * 10 * 4)};
  for (const PixelFormat format : {PixelFormat::Rgba8, PixelFormat::Bc3}) {
    EXPECT_TRUE(is_black({.levels = {encode_image(black, format)}}));
    for (size_t row = 0; row < black.height; ++row) {
      Image spoilt = black;
      spoilt.data[(row * black.width + 5) * 4] = 255;
      EXPECT_FALSE(is_black({.levels = {encode_image(spoilt, format)}})) << row;
    }
  }
}

}  // namespace
}  // namespace granary::kinds
