// An effect as the input of each command.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "client.hpp"
#include "support/effect_scripts.hpp"

namespace granary::test {
namespace {

using testing::HasSubstr;

const Words kThumbnail{"--size", "64x64"};

class LoneEffect : public testing::Test {
 protected:
  LoneEffect() {
    write_bytes(at("in/dot.dds"), plain_dds(0x00ff00));
    write_bytes(at("in/unused.dds"), plain_dds(0xff0000));
    write_script("CycleLoopEnable 1\nMaxEmissionCount 20");
  }

  void write_script(const std::string& source) const {
    write_text(script(), emitter(source + "\nEmitterShape 3\nEmittingRadius 10\n" + constant("LifeTime", 1)));
  }

  std::string at(std::string_view name) const { return to_text(folder_ / name); }
  std::string script() const { return at("in/a.mse"); }

 private:
  TempFolder folder_;
};

TEST_F(LoneEffect, IsDrawnAlikeForOneSeedAndOtherwiseForAnother) {
  const Image picture = rendered(Words{script(), "--seed", "4"} + kThumbnail);
  EXPECT_GT(count_pixels(picture, 0x32ff3c), 100u);
  EXPECT_EQ(rendered(Words{script(), "--seed", "4"} + kThumbnail), picture);
  EXPECT_NE(rendered(Words{script()} + kThumbnail), picture);
}

TEST_F(LoneEffect, ShipsWithItsTextureAndIsDrawnAsItsSourceIs) {
  write_text(at("in/granary.toml"), "roots = [\"a.mse\"]\n");
  ASSERT_EQ(run_granary({"cook", at("in"), "-o", at("out"), "--platform", "desktop,gltf"}).status, 0);
  EXPECT_EQ(files_below(at("out/desktop"), ".cooked").size(), 2u);
  EXPECT_EQ(rendered(Words{at("out/desktop/a.mse.cooked"), "--time", "7.3"} + kThumbnail),
            rendered(Words{script(), "--time", "7.3"} + kThumbnail));

  ASSERT_EQ(run_granary({"export", script(), "-o", at("a.glb")}).status, 0);
  EXPECT_EQ(read_bytes(at("a.glb")), read_bytes(at("out/gltf/a.mse.glb")));
  EXPECT_THAT(read_text(at("a.glb")), HasSubstr(R"("nodes":[{"name":"a","extras":{"effect":"a.mse"}}])"));
}

TEST_F(LoneEffect, IsDescribedByItsBlocks) {
  const auto info = nlohmann::json::parse(run_granary({"info", script(), "--json"}).out);
  EXPECT_EQ(info["kind"], "effect");
  EXPECT_EQ(info["blocks"][0]["particles"], 20);
  EXPECT_TRUE(info["blocks"][0].at("end").is_null());
  EXPECT_EQ(info["textures"][0]["package"], "dot.dds");
}

TEST_F(LoneEffect, IsDrawnBesideAFoldersTexturesButInPlaceOfItsOwnOnASheet) {
  EXPECT_THAT(render(Words{at("in"), "-o", at("all")} + kThumbnail).err, HasSubstr("3 drawn"));
  EXPECT_THAT(render(Words{at("in"), "-o", at("all.png"), "--sheet"} + kThumbnail).err, HasSubstr("2 drawn"));
}

TEST_F(LoneEffect, IsCappedAtMillionsOfParticlesAndAtAnHour) {
  write_script("CycleLoopEnable 1\n" + burst(5'000'000));
  const Outcome outcome = render(Words{script(), "-o", at("a.png"), "--time", "3600"} + kThumbnail);
  EXPECT_EQ(outcome.status, 0);
  for (const char* code : {"effect-capped", "effect-thinned", "time-capped"}) EXPECT_THAT(outcome.err, HasSubstr(code));
  EXPECT_THAT(run_granary({"check", at("in")}).out, HasSubstr("effect-capped"));
}

TEST_F(LoneEffect, FailsIfItsOnlyTextureIsMissing) {
  std::filesystem::remove(at("in/dot.dds"));
  const Outcome outcome = render({script(), "-o", at("a.png")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("dot.tga is missing"), HasSubstr("no-triangles")));
}

}  // namespace
}  // namespace granary::test
