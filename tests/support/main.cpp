#include <cstdio>
#include <cstdlib>

#include <gmock/gmock.h>

#include "support/environment.hpp"
#include "support/paths.hpp"

namespace {

// Whether REQUIRE_CORPUS skipped it.
bool lacked_the_corpus(const testing::TestResult& result) {
  for (int i = 0; i < result.total_part_count(); ++i) {
    if (std::string_view(result.GetTestPartResult(i).message()).contains("no corpus")) return true;
  }
  return false;
}

// The corpus is not distributed, so it alone may be missing.
int count_avoidable_skips() {
  const testing::UnitTest& run = *testing::UnitTest::GetInstance();
  int count = 0;
  for (int s = 0; s < run.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *run.GetTestSuite(s);
    if (lacked_the_corpus(suite.ad_hoc_test_result())) continue;
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const testing::TestResult& result = *suite.GetTestInfo(t)->result();
      if (result.Skipped() && !lacked_the_corpus(result)) ++count;
    }
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  granary::test::locate_build(argv[0]);
#ifdef __linux__
  // conda-forge's EGL does not look where its own Mesa is described, and would take the system's or none.
  if (const char* tools = std::getenv("GRANARY_TOOLS")) {
    setenv("__EGL_VENDOR_LIBRARY_DIRS", (std::string(tools) + "/share/glvnd/egl_vendor.d").c_str(), 0);
  }
#endif
  // Property tests take the same course on every run, unless the caller sets another seed.
  granary::test::set_variable("RC_PARAMS", "seed=2004", false);
  const int status = RUN_ALL_TESTS();

  if (std::getenv("GRANARY_NO_SKIP") == nullptr) return status;
  if (const int skipped = count_avoidable_skips(); skipped > 0) {
    std::printf("GRANARY_NO_SKIP is set, but %d tests were skipped\n", skipped);
    return 1;
  }
  return status;
}
