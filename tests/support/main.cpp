#include <cstdio>
#include <cstdlib>

#include <gmock/gmock.h>

#include "support/paths.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  granary::test::locate_build(argv[0]);
  // Property tests take the same course on every run, unless the caller sets another seed.
  setenv("RC_PARAMS", "seed=2004", 0);
  const int status = RUN_ALL_TESTS();

  const int skipped = testing::UnitTest::GetInstance()->skipped_test_count();
  if (skipped > 0 && std::getenv("GRANARY_NO_SKIP") != nullptr && granary::test::has_corpus()) {
    std::printf("GRANARY_NO_SKIP is set, but %d tests were skipped\n", skipped);
    return 1;
  }
  return status;
}
