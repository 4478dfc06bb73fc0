// C libraries differ in the last bits of most mathematics. Code that cooks, or that writes the sample, must call none
// of that: asset/portable_math.hpp has what it needs.

#include <cmath>
#include <regex>

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

#ifdef __linux__
// IEEE 754 and C define the results of these exactly, so every library agrees. Any other is refused.
bool is_exact(const std::string& symbol) {
  static const std::regex kExact(
      "(sqrt|fabs|copysign|fmin|fmax|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmod|remainder|modf|frexp|ldexp|"
      "scalbn|ilogb|nextafter|fma)f?");
  return std::regex_match(symbol, kExact);
}

// Whether the C library's mathematics defines it, or it is the vector form of something there.
bool is_mathematics(const std::string& symbol) {
  static void* const library = dlopen("libm.so.6", RTLD_NOW);
  static const std::regex kVectorForm("_ZGV[a-z][NM][0-9]+[a-z0-9]+_.*");
  Dl_info place{};
  const void* function = dlsym(library, symbol.c_str());
  if (function == nullptr || dladdr(function, &place) == 0) return std::regex_match(symbol, kVectorForm);
  return std::string_view(place.dli_fname).ends_with("/libm.so.6");
}

// The lines of `nm` that import mathematics which is not exact.
std::vector<std::string> inexact_imports(const std::string& binary) {
  const Outcome listed = run({"nm", "--undefined-only", "--print-file-name", binary});
  EXPECT_EQ(listed.status, 0) << listed.err;
  std::vector<std::string> found;
  for (const std::string_view line : split(listed.out, '\n')) {
    const std::string symbol(split(line.substr(line.rfind(' ') + 1), '@').front());
    if (is_mathematics(symbol) && !is_exact(symbol)) found.emplace_back(line);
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
