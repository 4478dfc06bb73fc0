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
    fs::create_directories(folder / "bin");
    for (const char* tool : {"bash", "cat", "chmod", "curl", "cut", "dirname", "mkdir", "mv", "rm", "sed", "sha256sum",
                             "shasum", "sleep", "touch", "tr", "uname"}) {
      for (const Path place : {"/usr/bin", "/bin"}) {
        if (fs::exists(place / tool) && !fs::exists(folder / "bin" / tool))
          fs::create_symlink(place / tool, folder / "bin" / tool);
      }
    }
    fs::create_directories(folder / "releases");
    server.emplace(std::vector<std::string>{"python", "-u", "-m", "http.server", "0", "--bind", "127.0.0.1",
                                            "--directory", folder / "releases"});
    while (server->running() && !server->out().contains("/) "))
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const std::string banner = server->out();
    ASSERT_THAT(banner, HasSubstr("(http://127.0.0.1:"));
    address = banner.substr(banner.find("http://"), banner.find("/) ") - banner.find("http://"));
  }

  void publish(std::string_view checksum) const {
    for (const char* platform : {"linux-64", "linux-aarch64", "osx-64", "osx-arm64"}) {
      const std::string name = std::string("releases/2.9.0-0/micromamba-") + platform;
      write_text(folder / name, kManager);
      write_text(folder / (name + ".sha256"), checksum);
    }
  }

  Outcome dev() const {
    return run({folder / "bin/bash", project_folder() / "dev", "build"},
               {"PATH=" + to_text(folder / "bin"), "GRANARY_HOME=" + to_text(folder / "home"),
                "GRANARY_MICROMAMBA_RELEASES=" + address, "no_proxy=127.0.0.1"});
  }

  TempFolder folder;
  std::optional<Process> server;
  std::string address;
};

TEST_F(Launcher, DownloadsMicromambaOnceAndInstallsOnlyTheBuildEnvironment) {
  publish(sha256(as_bytes(kManager)) + "\n");
  const Outcome first = dev();
  EXPECT_THAT(first.err, HasSubstr("ran micromamba-2.9.0-0 create"));
  EXPECT_THAT(first.err, HasSubstr("--override-channels --channel conda-forge cxx-compiler="));
  EXPECT_THAT(first.err, testing::Not(HasSubstr("gtest")));
  server.reset();
  EXPECT_THAT(dev().err, HasSubstr("ran micromamba-2.9.0-0 create"));
}

TEST_F(Launcher, NeverRunsOrKeepsADownloadWithTheWrongChecksum) {
  publish(sha256(as_bytes("something else")));
  const Outcome outcome = dev();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(split(trim(outcome.err), '\n'), testing::ElementsAre(HasSubstr("checksum; install it with")));
  EXPECT_THAT(files_below(folder / "home"), testing::IsEmpty());
}

TEST_F(Launcher, SaysInOneLineHowToInstallItWhenTheDownloadFails) {
  const Outcome outcome = dev();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(split(trim(outcome.err), '\n'),
              testing::ElementsAre(HasSubstr("could not download micromamba; install it with")));
}

TEST_F(Launcher, PrefersAManagerOnThePath) {
  for (const std::string name : {"conda", "mamba", "micromamba"}) {
    write_text(folder / "bin" / name, kManager);
    fs::permissions(folder / "bin" / name, fs::perms::owner_all);
    EXPECT_THAT(dev().err, HasSubstr("ran " + name + " create"));
  }
  EXPECT_THAT(server->err(), testing::Not(HasSubstr("GET")));
}

TEST_F(Launcher, TwoAtOnceInstallOnlyOnce) {
  // The environment has no CMake, so neither goes further.
  write_text(folder / "bin/conda", "#!/bin/sh\nmkdir -p \"$4\"\nsleep 1\n");
  fs::permissions(folder / "bin/conda", fs::perms::owner_all);
  Outcome first;
  std::jthread other([&] { first = dev(); });
  const Outcome second = dev();
  other.join();
  for (const std::string name : {"build", "web"}) {
    const std::string message = "installing the " + name + " environment";
    EXPECT_NE(first.err.contains(message), second.err.contains(message)) << first.err << second.err;
  }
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
