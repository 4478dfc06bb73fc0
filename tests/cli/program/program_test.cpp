// What all commands share: help, usage errors and completions.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

using testing::HasSubstr;

TEST(Program, PrintsItsVersion) {
  EXPECT_THAT(run_granary({"--version"}).out, testing::MatchesRegex("granary [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

#if defined(__linux__) && defined(__x86_64__) && !defined(__SANITIZE_THREAD__)

TEST(Program, LoadsALibraryOnlyForACommandThatUsesIt) {
  const TempFolder folder;
  ASSERT_EQ(run_granary({"sample", folder / "client"}).status, 0);
  const std::string at_start = run({"env", "LD_DEBUG=files", granary_program(), "--version"}).err;
  const std::string to_cook =
      run({"env", "LD_DEBUG=files", granary_program(), "cook", folder / "client", "-o", folder / "out"}).err;
  for (const char* library : {"libcurl", "libglfw", "libimgui", "libsqlite"}) {
    EXPECT_FALSE(at_start.contains(library) || to_cook.contains(library)) << library;
  }
  for (const char* library : {"libcrypto", "libdeflate", "libiconv", "libicu", "libjpeg", "libpng", "libzstd"}) {
    EXPECT_FALSE(at_start.contains(library)) << library;
  }
  EXPECT_TRUE(to_cook.contains("libcrypto"));
}

TEST(Program, ABrokenLibraryIsNamedWhenItIsNeeded) {
  const TempFolder folder;
  const std::string program = folder / "granary";
  std::filesystem::copy_file(granary_program(), program);
  const std::string places = to_text(folder.path()) + ":" + run({"patchelf", "--print-rpath", program}).out;
  ASSERT_EQ(run({"patchelf", "--force-rpath", "--set-rpath", std::string(trim(places)), program}).status, 0);
  write_text(folder / "libcrypto.so.3", "broken");
  write_text(folder / "client/a.dds", "anything");
  EXPECT_EQ(run({program, "--version"}).status, 0);
  const Outcome outcome = run({program, "cook", folder / "client", "-o", folder / "out"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("libcrypto.so.3"));
}

#endif

TEST(Program, EveryCommandHasHelpWithExamples) {
  for (const std::string_view command : {"sample", "info", "pose", "render", "view", "export", "check", "mod", "cook",
                                         "diff", "why", "pack list", "pack extract", "completions"}) {
    std::vector<std::string> words;
    for (const std::string_view word : split(command, ' ')) words.emplace_back(word);
    words.emplace_back("--help");
    const Outcome help = run_granary(words);
    EXPECT_EQ(help.status, 0) << command;
    EXPECT_THAT(help.out.substr(std::min(help.out.find("EXAMPLES:"), help.out.size())),
                HasSubstr("granary " + std::string(command)));
  }
}

TEST(Program, WrongUsageGivesStatusTwoAndAHint) {
  EXPECT_EQ(run_granary({}).status, 2);
  const Outcome misspelt = run_granary({"redner", "x.gr2"});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'render'?"));
  for (const char* number : {"nan", "1e99", "", "1x"})
    EXPECT_EQ(run_granary({"pose", "x.gr2", "--time", number}).status, 2) << number;
  EXPECT_EQ(run_granary({"pose", "x.gr2", "--jobs", "0"}).status, 2);
}

TEST(Program, WithJsonEvenAFailureIsOneDocument) {
  const TempFolder folder;
  const std::string absent = folder / "absent\xff";
  const std::string out = folder / "out";
  for (const std::vector<std::string>& words : {std::vector<std::string>{"info", absent, "--json"},
                                                {"pose", absent, "--json"},
                                                {"check", absent, "--json"},
                                                {"cook", absent, "-o", out, "--json"},
                                                {"diff", absent, "-o", out, "--json"},
                                                {"why", "x", "-o", out, "--json"},
                                                {"info", "--json", "--no-such-flag"}}) {
    const Outcome outcome = run_granary(words);
    EXPECT_NE(outcome.status, 0) << words[0];
    EXPECT_TRUE(nlohmann::json::accept(outcome.out)) << words[0] << ": " << outcome.out;
  }
}

TEST(Completions, BashCompletesCommandsFlagsAndChoices) {
  const TempFolder folder;
  write_text(folder / "granary.bash", run_granary({"completions", "bash"}).out);
  const auto complete = [&](const std::vector<std::string>& typed) {
    std::vector<std::string> command{
        "bash", "-c", R"(. "$0"; COMP_WORDS=(granary "$@"); COMP_CWORD=$#; _granary; echo "${COMPREPLY[*]}")",
        folder / "granary.bash"};
    command.insert(command.end(), typed.begin(), typed.end());
    return run(command).out;
  };
  EXPECT_EQ(complete({"ren"}), "render\n");
  EXPECT_EQ(complete({"pack", "ex"}), "extract\n");
  EXPECT_EQ(complete({"cook", "client", "--dr"}), "--dry-run\n");
  EXPECT_EQ(complete({"render", "a.gr2", "--look", "g"}), "game\n");
}

}  // namespace
}  // namespace granary::test
