// Engines that were built against the released headers still work with this runtime library.

#include <cstdlib>

#include "cli/release/release.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

std::vector<std::string> lines_from(std::string_view program, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), (build_folder() / "tests" / program).string());
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0) << program << ": " << outcome.err;
  return lines_of(outcome.out);
}

// A word such as "~1.5" is computed, and its last digits depend on the processor's instructions.
bool same_word(const std::string& a, const std::string& b) {
  if (!a.starts_with('~') || !b.starts_with('~')) return a == b;
  return std::abs(std::stod(a.substr(1)) - std::stod(b.substr(1))) < 0.01;
}

void expect_same_lines(const std::vector<std::string>& released, const std::vector<std::string>& current) {
  ASSERT_FALSE(released.empty());
  ASSERT_EQ(current.size(), released.size());
  for (size_t i = 0; i < released.size(); ++i) {
    EXPECT_TRUE(std::ranges::equal(words_of(released[i]), words_of(current[i]), same_word))
        << "was " << released[i] << "\nis  " << current[i];
  }
}

TEST(Headers, KeepEveryReleasedLayoutAndConstant) {
  expect_same_lines(lines_from("released_interface"), lines_from("current_interface"));
}

using ReleasedEngine = InStoredCopy;

TEST_F(ReleasedEngine, ReadsAndAnimatesTheStoredFilesAsItDid) {
  for (const std::string platform : {"desktop", "mobile"}) {
    const std::string folder = "loose/" + platform + "/";
    std::vector<std::string> files{folder + "ymir work/pc/keeper/keeper.gr2.cooked"};
    for (const auto& [name, hash] : manifest_of(folder)) files.push_back(folder + name);
    expect_same_lines(lines_of(read_text(frozen_file("engine_" + platform + ".txt"))),
                      lines_from("released_engine", files));
  }
}

}  // namespace
}  // namespace granary::test
