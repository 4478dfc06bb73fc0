// The archive that `./dev package` makes, and the two ways that another project takes the runtime.

#include <cstdlib>

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "sample/sample.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string output_of(const Words& command) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << join(command, " ") << "\n" << outcome.out << outcome.err;
  return std::string(trim(outcome.out));
}

// Builds and runs the example with nothing but the system's own tools.
void expect_example_to_work(const Words& settings) {
  const TempFolder folder;
  const auto with_system_tools = [](Words command, const Words& more = {}) {
    command.insert(command.begin(), {"env", "-i", "PATH=/usr/bin:/bin"});
    command.insert(command.end(), more.begin(), more.end());
    return output_of(command);
  };
  copy_tree(project_folder() / "examples/inspect", folder / "project");
  with_system_tools({"cmake", "-S", folder / "project", "-B", folder / "build"}, settings);
  with_system_tools({"cmake", "--build", folder / "build"});
  const Path scene = project_folder() / "tests/formats/cooked/fixtures/v1/scene.cooked";
  EXPECT_THAT(with_system_tools({folder / "build/inspect", scene, scene}),
              testing::HasSubstr("1.500 s: 소품 is at 50.00"));
}

bool has_system_tools() {
  return std::ranges::all_of(Words{"c++", "cmake", "make", "git"},
                             [](const auto& tool) { return fs::exists("/usr/bin/" + tool); });
}

TEST(Embedding, FetchContentNeedsOnlyASystemCompiler) {
  if (!has_system_tools()) GTEST_SKIP() << "needs git, g++, cmake and make";
  // A repository of the working tree, so that what is not yet committed is tested too.
  const TempFolder repository;
  for (const char* part : {"cmake", "src"}) copy_tree(project_folder() / part, repository / part);
  fs::copy_file(project_folder() / "CMakeLists.txt", repository / "CMakeLists.txt");
  const auto git = [&](Words words) {
    words.insert(words.begin(), {"git", "-C", repository.path(), "-c", "user.name=test", "-c", "user.email=test"});
    return output_of(words);
  };
  git({"init"});
  git({"add", "."});
  git({"commit", "--no-gpg-sign", "--message", "Sources"});
  expect_example_to_work(
      {"-DGRANARY_GIT=file://" + to_text(repository.path()), "-DGRANARY_TAG=" + git({"rev-parse", "HEAD"})});
}

#ifdef __linux__
class Package : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    folder.emplace();
    const Path archive =
        output_of({"python", project_folder() / "scripts/package.py", build_folder(), folder->path(), "--level", "1"});
    fs::create_directory(root());
    output_of({"tar", "-xf", archive, "-C", root(), "--strip-components=1"});
  }
  static void TearDownTestSuite() { folder.reset(); }
  static Path root() { return *folder / "some where"; }

  static inline std::optional<TempFolder> folder;
};

TEST_F(Package, CooksAndRendersWithNoEnvironmentNoCheckoutAndNoSystemDriver) {
  const std::string script = R"(set -e
    cd "$1"; model=$2; shift 2
    for hidden; do [ ! -d "$hidden" ] || /bin/mount -t tmpfs none "$hidden"; done
    granary() { /usr/bin/env -i LD_DEBUG=libs ./bin/granary "$@" 2>>loaded.txt; }
    granary sample client
    granary cook client -o out
    granary render "out/desktop/$model.cooked" --size 128x128 -o packaged.png)";
  const std::string model(sample::kKeeperModel);
  const std::string environments = std::getenv("GRANARY_HOME");
  Words command{"/bin/sh", "-c", script, "sh", root(), model};
  // Where mounts are not allowed, only the loader's log shows that those folders went unused.
  if (run({"unshare", "--map-root-user", "--mount", "/bin/mount", "-t", "tmpfs", "none", root()}).status == 0) {
    command.insert(command.begin(), {"unshare", "--map-root-user", "--mount"});
    command.insert(command.end(), {project_folder(), environments, "/usr/share/vulkan", "/etc/vulkan"});
  }
  output_of(command);
  const std::string loaded = read_text(root() / "loaded.txt");
  EXPECT_TRUE(loaded.contains("libvulkan_lvp.so"));
  EXPECT_FALSE(loaded.contains("calling init: " + environments));
  output_of({granary_program(), "render", root() / "client" / model, "--size", "128x128", "-o", root() / "built.png"});
  EXPECT_GT(ssim(load_image(root() / "packaged.png"), load_image(root() / "built.png")), 0.99);
}

TEST_F(Package, HoldsLicencesAndCompletions) {
  EXPECT_THAT(read_text(root() / "share/granary/licences/README.txt"), testing::HasSubstr("mesa"));
  EXPECT_THAT(files_below(root() / "share/granary/licences/wgpu-native"), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(read_text(root() / "share/bash-completion/completions/granary"), testing::HasSubstr("--dry-run"));
}

TEST_F(Package, HoldsATextForEachLicenceAndNamesTheSourceOfEachGnuLibrary) {
  const Path licences = root() / "share/granary/licences";
  const std::string list = read_text(licences / "README.txt");
  const std::vector<std::string_view> lines = split(std::string_view(list).substr(list.find("\n\n") + 2), '\n');
  Words names;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].empty() || lines[i].starts_with(' ')) continue;
    names.emplace_back(split(lines[i], ' ').front());
    EXPECT_THAT(files_below(licences / names.back()), testing::Not(testing::IsEmpty())) << lines[i];
    if (!lines[i].contains("GPL")) continue;
    EXPECT_THAT(std::string(lines.at(i + 1)), testing::MatchesRegex("  Source: [a-z]+://.*tar.*")) << lines[i];
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"libgcc", "libstdcxx", "libiconv", "nlohmann_json", "three.js"}));
  for (const std::string name : {"libgcc", "libstdcxx"}) {
    EXPECT_THAT(read_text(licences / name / "COPYING3"), testing::HasSubstr("Version 3, 29 June 2007"));
    EXPECT_THAT(read_text(licences / name / "RUNTIME.LIBRARY.EXCEPTION"), testing::HasSubstr("GCC RUNTIME LIBRARY"));
  }
  EXPECT_TRUE(fs::exists(root() / "lib/libicuuc.so.78") && std::ranges::contains(names, "icu"));
}

TEST_F(Package, NeedsTheVersionOfGlibcThatItsManualStates) {
  Words command{"readelf", "--version-info", root() / "bin/granary"};
  for (const Path& file : files_below(root() / "lib")) {
    if (to_text(file.filename()).contains(".so")) command.push_back(file);
  }
  const std::string versions = output_of(command);
  constexpr std::string_view kNeed = "Name: GLIBC_2.";
  int newest = 0;
  for (size_t at = versions.find(kNeed); at != std::string::npos; at = versions.find(kNeed, at + 1)) {
    newest = std::max(newest, std::stoi(versions.substr(at + kNeed.size(), 3)));
  }
  for (const char* page : {"README.md", "docs/commands.md"}) {
    EXPECT_TRUE(read_text(root() / page).contains(fmt::format("glibc 2.{} or later", newest))) << page << newest;
  }
}

TEST_F(Package, FindPackageFindsTheRuntime) {
  if (!has_system_tools()) GTEST_SKIP() << "needs g++, cmake and make";
  expect_example_to_work({"-DCMAKE_PREFIX_PATH=" + to_text(root())});
}
#endif

}  // namespace
}  // namespace granary::test
