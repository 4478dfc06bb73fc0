// The catalogue's page. The tests themselves are the scripts in this folder, which Node runs.

#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

void expect_script_passes(std::string_view name) {
  const Outcome modules = run({to_text(project_folder() / "scripts/node_tools.sh")});
  ASSERT_EQ(modules.status, 0) << modules.err;
  const TempFolder scratch;
  const Path script = project_folder() / "tests/cli/page" / name;
  const Outcome outcome = run(
      {"node", "--test-reporter=spec", to_text(script)},
      {"NODE_PATH=" + std::string(trim(modules.out)), "TMPDIR=" + to_text(scratch.path()),
       "GRANARY_PROGRAM=" + to_text(granary_program()), "GRANARY_CORPUS=" + (has_corpus() ? to_text(corpus()) : "")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

class InChromium : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_program("chromium")) GTEST_SKIP() << "no Chromium; install Debian's package chromium";
  }
};

TEST_F(InChromium, ThePublishedSampleWorksUnderAnyPath) { expect_script_passes("published.test.ts"); }

TEST_F(InChromium, TheServedSampleShowsFilesFindingsAndEdits) { expect_script_passes("served.test.ts"); }

TEST_F(InChromium, TheCorpusWorksAndIsSmall) {
  REQUIRE_CORPUS();
  expect_script_passes("corpus.test.ts");
}

TEST(PageModules, SearchAndJoinFiguresAsTheProgramDoes) { expect_script_passes("modules.test.ts"); }

}  // namespace
}  // namespace granary::test
