#include <cstdio>
#include <cstdlib>

#include <gmock/gmock.h>

#include "support/paths.hpp"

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
  setenv("RC_PARAMS", "seed=2004", 0);
  const int status = RUN_ALL_TESTS();

  const int skipped = testing::UnitTest::GetInstance()->skipped_test_count();
  if (skipped > 0 && std::getenv("GRANARY_NO_SKIP") != nullptr && granary::test::has_corpus()) {
    std::printf("GRANARY_NO_SKIP is set, but %d tests were skipped\n", skipped);
    return 1;
  }
  return status;
}
