// ./dev on a machine with no package manager, against a release server on loopback.

#include <thread>

#include <gmock/gmock.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Stands in for a package manager: it says how it was called, and fails so that nothing is built.
constexpr std::string_view kManager = "#!/bin/sh\necho \"ran ${0##*/} $*\"\nexit 1\n";

class Launcher : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder_ / "bin");
    for (const char* tool : {"bash", "cat", "chmod", "curl", "cut", "dirname", "mkdir", "mv", "rm", "sed", "sha256sum",
                             "shasum", "tr", "uname"}) {
      for (const Path place : {"/usr/bin", "/bin"}) {
        if (fs::exists(place / tool) && !fs::exists(folder_ / "bin" / tool))
          fs::create_symlink(place / tool, folder_ / "bin" / tool);
      }
    }
    fs::create_directories(folder_ / "releases");
    server_.emplace(std::vector<std::string>{"python", "-u", "-m", "http.server", "0", "--bind", "127.0.0.1",
                                             "--directory", folder_ / "releases"});
    while (server_->running() && !server_->out().contains("/) "))
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const std::string banner = server_->out();
    ASSERT_THAT(banner, HasSubstr("(http://127.0.0.1:"));
    address_ = banner.substr(banner.find("http://"), banner.find("/) ") - banner.find("http://"));
  }

  void publish(std::string_view checksum) const {
    for (const char* platform : {"linux-64", "linux-aarch64", "osx-64", "osx-arm64"}) {
      const std::string name = std::string("releases/2.9.0-0/micromamba-") + platform;
      write_text(folder_ / name, kManager);
      write_text(folder_ / (name + ".sha256"), checksum);
    }
  }

  Outcome dev() const {
    return run({folder_ / "bin/bash", project_folder() / "dev", "build"},
               {"PATH=" + to_text(folder_ / "bin"), "GRANARY_HOME=" + to_text(folder_ / "home"),
                "GRANARY_MICROMAMBA_RELEASES=" + address_, "no_proxy=127.0.0.1"});
  }

  TempFolder folder_;
  std::optional<Process> server_;
  std::string address_;
};

TEST_F(Launcher, DownloadsMicromambaOnceAndInstallsOnlyTheBuildEnvironment) {
  publish(sha256(as_bytes(kManager)) + "\n");
  const Outcome first = dev();
  EXPECT_THAT(first.err, HasSubstr("ran micromamba-2.9.0-0 create"));
  EXPECT_THAT(first.err, HasSubstr("--override-channels --channel conda-forge cxx-compiler="));
  EXPECT_THAT(first.err, testing::Not(HasSubstr("gtest")));
  server_.reset();
  EXPECT_THAT(dev().err, HasSubstr("ran micromamba-2.9.0-0 create"));
}

TEST_F(Launcher, NeverRunsOrKeepsADownloadWithTheWrongChecksum) {
  publish(sha256(as_bytes("something else")));
  const Outcome outcome = dev();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(split(trim(outcome.err), '\n'), testing::ElementsAre(HasSubstr("checksum; install it with")));
  EXPECT_THAT(files_below(folder_ / "home"), testing::IsEmpty());
}

TEST_F(Launcher, SaysInOneLineHowToInstallItWhenTheDownloadFails) {
  const Outcome outcome = dev();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(split(trim(outcome.err), '\n'),
              testing::ElementsAre(HasSubstr("could not download micromamba; install it with")));
}

TEST_F(Launcher, PrefersAManagerOnThePath) {
  for (const std::string name : {"conda", "mamba", "micromamba"}) {
    write_text(folder_ / "bin" / name, kManager);
    fs::permissions(folder_ / "bin" / name, fs::perms::owner_all);
    EXPECT_THAT(dev().err, HasSubstr("ran " + name + " create"));
  }
  EXPECT_THAT(server_->err(), testing::Not(HasSubstr("GET")));
}

TEST(Layers, AnIncludeFromAnotherLayerFailsTheBuild) {
  const TempFolder folder;
  write_text(folder / "a.cpp", "#include \"base/bytes.hpp\"\n#include \"render/scene.hpp\"\n");
  const auto check = [&](const std::string& allowed) {
    return run({"cmake", "-DFOLDER=" + to_text(folder.path()), "-DALLOWED=" + allowed, "-P",
                project_folder() / "cmake/CheckIncludes.cmake"});
  };
  EXPECT_EQ(check("base;render").status, 0);
  EXPECT_EQ(check("base;cook").status, 1);
}

}  // namespace
}  // namespace granary::test
