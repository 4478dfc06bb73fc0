// The build's own check of includes, run with the rule of src/kinds on a folder made here.

#include <regex>

#include <gmock/gmock.h>

#include "support/process.hpp"

namespace granary::test {
namespace {

bool is_accepted(const std::string& line) {
  const std::string rules = read_text(project_folder() / "src/kinds/CMakeLists.txt");
  std::smatch forbidden;
  EXPECT_TRUE(std::regex_search(rules, forbidden, std::regex("FORBIDS\\s+\"([^\"]+)\"")));
  const TempFolder folder;
  write_text(folder / "toy/kind.cpp", line + "\n");
  const Outcome outcome =
      run({"cmake", "-DFOLDER=" + to_text(folder.path()), "-DALLOWED=kinds;base;cook;formats",
           "-DFORBIDDEN=" + forbidden.str(1), "-P", project_folder() / "cmake/CheckIncludes.cmake"});
  return outcome.status == 0;
}

TEST(TheBuild, RefusesAKindThatReachesTheDisk) {
  EXPECT_TRUE(is_accepted("#include \"base/file_source.hpp\""));
  EXPECT_TRUE(is_accepted("#include \"cook/recipe.hpp\""));
  for (const char* line : {"#include \"base/disk.hpp\"", "#include \"base/files.hpp\"", "#include <filesystem>",
                           "#include <fstream>", "#include \"client/client.hpp\"", "#include \"cook/writer.hpp\"",
                           "#include \"formats/archive/archive.hpp\"", "auto here = std::filesystem::current_path()"}) {
    EXPECT_FALSE(is_accepted(line)) << line;
  }
}

}  // namespace
}  // namespace granary::test
