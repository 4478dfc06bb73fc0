// The runtime goes into other people's builds. These tests compile it as they would.

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

using Words = std::vector<std::string>;

Path scene() { return project_folder() / "tests/formats/cooked/fixtures/v1/scene.cooked"; }

std::string output_of(const Words& command) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << join(command, " ") << "\n" << outcome.err;
  return outcome.out;
}

// `command` ends with a build of exercise.c.
std::string exercise(Words command) {
  const Path tests = project_folder() / "tests";
  command.insert(command.end(),
                 {scene(), tests / "kinds/effect/fixtures/v2/effect.cooked",
                  tests / "formats/cooked/fixtures/v2/actor.cooked", tests / "formats/archive/fixtures/v1.archive"});
  return output_of(command);
}

// What the build that the other tests check gives.
std::string native_digest() {
  const std::string line = exercise({build_folder() / "tests/runtime_exercise"});
  return line.substr(line.find(' '));
}

struct Compilers {
  std::string c;
  std::string cpp;
};

Compilers gcc(const std::string& prefix = "") { return {.c = prefix + "gcc", .cpp = prefix + "g++"}; }

// Links with the C driver, so any use of the C++ library fails.
Path build_exercise(const TempFolder& folder, const Compilers& compilers, const Words& flags) {
  const Path runtime = project_folder() / "src/runtime";
  std::string all;
  for (const Path& source : files_below(runtime, ".cpp")) all += "#include \"" + source.string() + "\"\n";
  write_text(folder / "all.cpp", all);

  const auto with_flags = [&](Words command) {
    command.insert(command.end(), {"-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-ffp-contract=off"});
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
  };
  output_of(with_flags(
      {compilers.cpp, "-std=c++17", "-fno-exceptions", "-fno-rtti", "-c", folder / "all.cpp", "-o", folder / "all.o"}));
  output_of(
      with_flags({compilers.c, "-std=c99", "-I", runtime / "include", project_folder() / "tests/runtime/exercise.c",
                  folder / "all.o", "-lm", "-o", folder / "exercise.exe"}));
  return folder / "exercise.exe";
}

TEST(RuntimeBuild, ThePortablePathGivesTheSameBits) {
  const TempFolder folder;
  EXPECT_EQ(exercise({build_exercise(folder, gcc(), {"-DGRANARY_PORTABLE"})}), "portable" + native_digest());
}

#if defined(__x86_64__) && defined(__linux__)
TEST(RuntimeBuild, Avx2GivesTheSameBits) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this processor has no AVX2";
  const TempFolder folder;
  EXPECT_EQ(exercise({build_exercise(folder, gcc(), {"-mavx2"})}), "avx2" + native_digest());
}

TEST(RuntimeBuild, NeonGivesTheSameBitsUnderQemu) {
  if (!has_program("aarch64-linux-gnu-g++") || !has_program("qemu-aarch64")) {
    GTEST_SKIP() << "needs Debian's g++-aarch64-linux-gnu and qemu-user";
  }
  const TempFolder folder;
  EXPECT_EQ(exercise({"qemu-aarch64", build_exercise(folder, gcc("aarch64-linux-gnu-"), {"-static"})}),
            "neon" + native_digest());
}

// Its pointers and sizes have 32 bits.
TEST(RuntimeBuild, WebAssemblyGivesTheSameBitsUnderNode) {
  if (!has_program("clang++-14") || !has_program("wasm-ld-14") ||
      !std::filesystem::exists("/usr/include/wasm32-wasi/c++")) {
    GTEST_SKIP() << "needs Debian's clang-14, lld-14 and the packages for wasm32 that .ci/run lists";
  }
  const TempFolder folder;
  const Path program = build_exercise(folder, {.c = "clang-14", .cpp = "clang++-14"}, {"--target=wasm32-wasi"});
  EXPECT_EQ(exercise({"node", project_folder() / "tests/runtime/run_wasi.mjs", project_folder() / "tests", program}),
            "portable" + native_digest());
}

TEST(RuntimeBuild, LinksForWindows) {
  if (!has_program("x86_64-w64-mingw32-g++")) GTEST_SKIP() << "needs Debian's g++-mingw-w64-x86-64-posix";
  const TempFolder folder;
  EXPECT_THAT(read_text(build_exercise(folder, gcc("x86_64-w64-mingw32-"), {})), testing::StartsWith("MZ"));
}

// Whatever it calls is in every C library, those of iOS and Android too. None of it allocates.
TEST(RuntimeBuild, CallsOnlyBasicCFunctionsAndHasNoWritableGlobals) {
  const std::set<std::string_view> allowed{"memchr", "memcmp",        "memcpy",           "memmove",
                                           "memset", "strcmp",        "strlen",           "fmodf",
                                           "sqrtf",  "__assert_fail", "__stack_chk_fail", "_GLOBAL_OFFSET_TABLE_"};
  const std::string symbols = output_of({"nm", "--portability", build_folder() / "src/runtime/libgranary_runtime.a"});
  ASSERT_THAT(symbols, testing::HasSubstr("granary_open T"));
  for (const std::string_view line : split(symbols, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() < 2 || line.ends_with(':')) continue;
    EXPECT_FALSE(std::string_view("bBdDC").contains(words[1])) << line;
    EXPECT_TRUE(words[1] != "U" || words[0].contains("granary") || allowed.contains(words[0])) << line;
  }
}
#endif

TEST(RuntimeExample, PlaysAClipAndRefusesOtherFiles) {
  const Path inspect = build_folder() / "tests/inspect";
  const std::string out = output_of({inspect, scene(), scene()});
  EXPECT_THAT(out, testing::HasSubstr("mesh ribbon: 8 vertices, 4 triangles, 2 draws"));
  EXPECT_THAT(out, testing::HasSubstr("1.500 s: 소품 is at 50.00 50.00 0.00"));
  EXPECT_THAT(run({inspect, project_folder() / "LICENSE", scene()}).err, testing::HasSubstr("not a cooked file"));
}

}  // namespace
}  // namespace granary::test
