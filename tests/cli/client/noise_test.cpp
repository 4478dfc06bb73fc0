// How much the commands say: repeated warnings, silenced ones, and packs that were not needed.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary {
namespace {

using Names = std::vector<std::string>;
using test::Outcome;
using test::run_granary;
using testing::HasSubstr;
using testing::Not;

size_t lines_with(std::string_view text, std::string_view part) {
  return std::ranges::count_if(split(text, '\n'), [&](std::string_view line) { return line.contains(part); });
}

class Noise : public test::SampleClient {
 protected:
  // Each lacks the keeper's three textures.
  void add_bare_models(int count) const {
    for (const char* name : {"keeper.dds", "keeper_face.dds", "keeper_wheat.dds"}) {
      std::filesystem::remove(at(keeper(name)));
    }
    for (int i = 0; i < count; ++i) {
      test::write_bytes(at(fmt::format("ymir work/copies/{}.gr2", i)), test::read_bytes(at(sample::kKeeperModel)));
    }
  }

  Outcome run(Names command, const Names& more = {}) const {
    command.append_range(more);
    return run_granary(command);
  }

  const Names cook{"cook", root(), "-o", outside("out"), "--only", "ymir work/copies/*"};
  const Names export_all{"export", at("ymir work/copies"), "-o", outside("models")};
};

TEST_F(Noise, WarningsOfOneCodeAreCountedUnlessAllAreAskedFor) {
  add_bare_models(4);
  for (const Names& command : {cook, export_all}) {
    const Outcome brief = run(command);
    EXPECT_EQ(brief.status, 0);
    EXPECT_EQ(lines_with(brief.err, "[missing-texture]"), 3U) << brief.err;
    EXPECT_THAT(brief.err, HasSubstr("12 warnings in 4 files; --all lists the other 10"));
    EXPECT_EQ(lines_with(run(command, {"--all"}).err, "[missing-texture]"), 12U);
  }
  EXPECT_EQ(nlohmann::json::parse(run(cook, {"--json"}).out)["diagnostics"].size(), 12U);
}

TEST_F(Noise, AFewWarningsAndAllErrorsArePrinted) {
  add_bare_models(1);
  for (int i = 0; i < 9; ++i) test::write_text(at(fmt::format("ymir work/copies/bad{}.gr2", i)), "no model");
  const Outcome outcome = run(export_all);
  EXPECT_EQ(lines_with(outcome.err, " is missing"), 3U) << outcome.err;
  EXPECT_EQ(lines_with(outcome.err, ": error: "), 9U);
  EXPECT_THAT(outcome.err, Not(HasSubstr("--all")));
}

TEST_F(Noise, EveryCommandLeavesOutSilencedWarningsButNoError) {
  add_bare_models(1);
  test::write_text(at("granary.toml"), "[check]\nsilence = [\"missing-texture\", \"gr2-not-granny\"]\n");
  for (const Names& command : {cook, export_all, Names{"info", at(sample::kKeeperActor)}}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, Not(HasSubstr("missing-texture"))) << command[0];
  }
  const auto result = nlohmann::json::parse(run(cook, {"--json"}).out);
  EXPECT_TRUE(result["diagnostics"].empty());
  EXPECT_EQ(result["silenced"], 3);

  test::write_text(outside("other.toml"), "");
  EXPECT_THAT(run(cook, {"--config", outside("other.toml")}).err, HasSubstr("missing-texture"));
  test::write_text(at("ymir work/copies/bad.gr2"), "This text is long enough to have held the header of a model.");
  EXPECT_THAT(run(export_all).err, HasSubstr("gr2-not-granny"));
}

}  // namespace
}  // namespace granary
