// C libraries differ in the last bits of most mathematics. Code that cooks, or that writes the sample, must call none
// of that: asset/portable_math.hpp has what it needs.

#include <cmath>
#include <regex>

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

#ifdef __linux__
// The lines of `nm` that import such a function, in any precision, or its complex or vector form.
std::vector<std::string> inexact_imports(const std::string& binary) {
  static const std::regex kInexact(
      "(_ZGV.*_|__)?c?(a?(sin|cos|tan)(h|pi)?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma|"
      "[jy][01n])[fl]?(_finite|_r)?(@.*)?");
  const Outcome listed = run({"nm", "--undefined-only", "--print-file-name", binary});
  EXPECT_EQ(listed.status, 0) << listed.err;
  std::vector<std::string> found;
  for (const std::string_view line : split(listed.out, '\n')) {
    const std::string symbol(line.substr(line.rfind(' ') + 1));
    if (std::regex_match(symbol, kInexact)) found.emplace_back(line);
  }
  return found;
}

TEST(Imports, OfCookingAndTheSampleHoldNoInexactMathematics) {
  const std::string libraries = read_text(build_folder() / "tests/cooking_libraries.txt");
  ASSERT_THAT(libraries, testing::HasSubstr("granary_formats"));
  for (const std::string_view library : split(libraries, '\n')) {
    EXPECT_THAT(inexact_imports(std::string(library)), testing::IsEmpty());
  }
}

TEST(Imports, OfThisProgramAreFoundToHoldSome) {
  const volatile float slope = 1;
  EXPECT_GT(std::atan(slope), 0);
  EXPECT_THAT(inexact_imports(std::filesystem::read_symlink("/proc/self/exe")),
              testing::Contains(testing::HasSubstr(" atanf")));
}
#endif

}  // namespace
}  // namespace granary::test
