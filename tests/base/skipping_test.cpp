// GRANARY_NO_SKIP, tried by running this very suite on two tests that are otherwise disabled.

#include "support/process.hpp"

namespace granary::test {
namespace {

TEST(DISABLED_Skips, ForATool) { GTEST_SKIP() << "needs a tool"; }
TEST(DISABLED_Skips, ForTheCorpus) { REQUIRE_CORPUS(); }

TEST(Skipping, WithoutTheCorpusOnlyTheTestsThatNeedItMaySkip) {
  const TempFolder empty;
  const auto status_of = [&](const std::string& test, const std::string& setting) {
    return run({to_text(build_folder() / "tests/base_test"), "--gtest_also_run_disabled_tests",
                "--gtest_filter=DISABLED_Skips." + test},
               {setting, "GRANARY_SHARED=" + to_text(empty.path())})
        .status;
  };
  EXPECT_EQ(status_of("ForATool", "GRANARY_NO_SKIP=1"), 1);
  EXPECT_EQ(status_of("ForATool", "GRANARY_NO_SKIP"), 0);
  EXPECT_EQ(status_of("ForTheCorpus", "GRANARY_NO_SKIP=1"), 0);
}

}  // namespace
}  // namespace granary::test
