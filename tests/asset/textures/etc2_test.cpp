#include "asset/blocks/etc2.hpp"

#include "asset/blocks/etc2_encoder/paths.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace granary::blocks::etc2 {
namespace {

using namespace test;

// Flat blocks, gradients, two halves and two hues, under grain that runs from none to pure noise.
std::vector<Texels> varied_blocks() {
  std::mt19937 random(7);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  std::vector<Texels> run(3001);
  for (Texels& texels : run) {
    const int pattern = below(4), grain = 1 << below(10), contrast = 1 << below(10), speckles = below(1 << 16);
    for (int c = 0; c < 4; ++c) {
      const int base = below(300) - 22;
      const int change = below(contrast) - contrast / 2;
      for (int i = 0; i < 16; ++i) {
        const std::array thirds{0, i % 4, i / 8 * 3, (speckles >> i & 1) * 3};
        texels[i][c] = clamp_byte(base + change * thirds[pattern] / 3 + below(grain) - grain / 2);
      }
    }
  }
  return run;
}

Bytes encoded(const EncoderPath& path, std::span<const Texels> run) {
  Bytes blocks(16 * run.size());
  path.encode_rgba(run, blocks.data());
  return blocks;
}

std::string_view mode_of(uint64_t word) {
  if (field(word, 33, 1) == 0) return "individual";
  if (overflows(word, 0)) return "T";
  if (overflows(word, 1)) return "H";
  return overflows(word, 2) ? "planar" : "differential";
}

TEST(Etc2, EveryPathGivesTheSameBytesInEveryMode) {
  const std::vector<Texels> run = varied_blocks();
  const Bytes expected = encoded(encoder_paths().front(), run);
  std::map<std::string_view, int> modes;
  Bytes colours;
  for (size_t at = 8; at < expected.size(); at += 16) {
    ++modes[mode_of(std::byteswap(load<uint64_t>(&expected[at])))];
    colours.insert(colours.end(), expected.data() + at, expected.data() + at + 8);
  }
  for (const char* mode : {"individual", "differential", "T", "H", "planar"}) EXPECT_GT(modes[mode], 30) << mode;

  for (const EncoderPath& path : encoder_paths()) {
    EXPECT_TRUE(encoded(path, run) == expected) << path.name;
    Bytes without_alpha(8 * run.size());
    path.encode_rgb(run, without_alpha.data());
    EXPECT_TRUE(without_alpha == colours) << path.name;
  }
}

TEST(Etc2, ABlockDoesNotDependOnThoseEncodedWithIt) {
  const std::vector<Texels> run = varied_blocks();
  for (const EncoderPath& path : encoder_paths()) {
    const Bytes together = encoded(path, run);
    for (size_t i = 0; i < run.size(); ++i) {
      ASSERT_EQ(encoded(path, {&run[i], 1}), to_bytes(ByteView(together).subspan(16 * i, 16))) << path.name << " " << i;
    }
  }
}

// Its errors pass 16 bits. The planar mode alone, which is tried first, would give under 12 dB.
TEST(Etc2, ChoosesAmongTheModesInPureNoise) {
  std::mt19937 random(8);
  Image noise{PixelFormat::Rgba8, 64, 64, Bytes(64 * 64 * 4)};
  for (uint8_t& value : noise.data) value = random();
  EXPECT_GT(psnr(encode_image(noise, PixelFormat::Etc2Rgb), noise), 13.5);
}

#if defined(__x86_64__) && defined(__linux__)
TEST(Etc2, UsesAvx2WhereTheProcessorHasIt) {
  EXPECT_EQ(encoder_paths().back().name, __builtin_cpu_supports("avx2") ? "AVX2" : "baseline");
}

TEST(Etc2, ArmGivesTheSameBytesUnderQemu) {
  if (!has_program("aarch64-linux-gnu-g++") || !has_program("qemu-aarch64")) {
    GTEST_SKIP() << "needs Debian's g++-aarch64-linux-gnu and qemu-user";
  }
  const TempFolder folder;
  const std::vector<Texels> run = varied_blocks();
  write_text(folder / "texels", as_text(memory_of(run)));
  write_text(folder / "encode.cpp", R"(
    #include <cstdio>
    #include "asset/blocks/etc2_encoder/paths.cpp"
    int main(int, char** arguments) {
      std::vector<granary::blocks::Texels> run(10000);
      run.resize(std::fread(run.data(), 64, run.size(), std::fopen(arguments[1], "rb")));
      std::vector<uint8_t> blocks(16 * run.size());
      granary::blocks::encode_etc2_rgba(run, blocks.data());
      std::fwrite(blocks.data(), 1, blocks.size(), stdout);
    })");
  const Outcome built = test::run({"aarch64-linux-gnu-g++", "-std=c++23", "-O1", "-static", "-I",
                                   project_folder() / "src", folder / "encode.cpp", "-o", folder / "encode"});
  ASSERT_EQ(built.status, 0) << built.err;
  const Outcome done = test::run({"qemu-aarch64", folder / "encode", folder / "texels"});
  EXPECT_TRUE(to_bytes(done.out) == encoded(encoder_paths().front(), run)) << done.err;
}
#endif

}  // namespace
}  // namespace granary::blocks::etc2
