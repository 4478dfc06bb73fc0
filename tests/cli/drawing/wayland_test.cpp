// `view` under a private Weston with no screen, which shows what `render` draws.

#include <csignal>

#include "display.hpp"

namespace granary::test {
namespace {

constexpr uint32_t kPaper = 0x00ff00;
const Words kPicture{"--size", "160x240", "--background", "#00ff00", "--no-anisotropy"};

class Wayland : public SampleClient {
 protected:
  void SetUp() override {
    if (!has_program("weston") || !has_program("Xwayland")) GTEST_SKIP() << "needs Weston and XWayland";
    std::filesystem::permissions(session.path(), std::filesystem::perms::owner_all);
  }

  // A gentle end lets Weston remove XWayland's socket.
  void TearDown() override {
    viewer.reset();
    if (!weston) return;
    weston->signal(SIGTERM);
    weston->wait();
  }

  void start_weston(bool with_xwayland) {
    write_text(session / "weston.ini", "[shell]\npanel-position=none\nstartup-animation=none\n");
    Words command{"weston",           "--backend=headless-backend.so",
                  "--use-pixman",     "--debug",
                  "--socket=private", "--width=640",
                  "--height=480",     "--config=" + to_text(session / "weston.ini")};
    if (with_xwayland) {
      std::filesystem::create_directories("/tmp/.X11-unix");
      command.emplace_back("--xwayland");
    }
    weston.emplace(command, settings);
    const auto is_up = [&] { return weston->err().contains("weston-desktop-shell'"); };
    if (!eventually([&] { return is_up() || !weston->running(); }) || !is_up()) throw std::runtime_error(weston->err());
    if (!with_xwayland) return;
    constexpr std::string_view kListening = "listening on display :";
    const std::string log = weston->err();
    settings.push_back(fmt::format("DISPLAY=:{}", std::stoi(log.substr(log.find(kListening) + kListening.size()))));
  }

  // The Vulkan loader looks for them in those folders.
  void hide_system_drivers() { settings.push_back("XDG_DATA_DIRS=" + to_text(session.path())); }

  void start_viewer() {
    const Words view{to_text(granary_program()), "view", source(sample::kKeeperActor), "--software", "--no-panels"};
    viewer.emplace(view + kPicture, settings);
  }

  // The window's inside, found by its background; empty until it is there.
  Image window() const {
    const TempFolder folder;
    run({"env", "--chdir", to_text(folder.path()), "weston-screenshooter"}, settings);
    const Image screen = load_image(files_below(folder.path()).at(0));
    Image inside{PixelFormat::Rgba8, 160, 240, {}};
    for (size_t at = 0; at < screen.data.size(); at += 4) {
      if (load<uint32_t>(&screen.data[at]) != (kPaper | 0xff000000)) continue;
      for (size_t row = 0; row < inside.height; ++row, at += size_t{screen.width} * 4) {
        if (!fits(at, size_t{inside.width} * 4, screen.data.size())) return {};
        inside.data.append_range(ByteView(screen.data).subspan(at, size_t{inside.width} * 4));
      }
      return inside;
    }
    return {};
  }

  void expect_the_keeper() {
    const Image expected = rendered(Words{source(sample::kKeeperActor)} + kPicture);
    const auto is_shown = [&] {
      const Image seen = window();
      return !seen.data.empty() && psnr(seen, expected) > 40;
    };
    EXPECT_TRUE(eventually([&] { return !viewer->running() || is_shown(); }));
    EXPECT_TRUE(viewer->running()) << viewer->err();
  }

  TempFolder session;
  Words settings{"XDG_RUNTIME_DIR=" + to_text(session.path()), "WAYLAND_DISPLAY=private", "DISPLAY", "VK_DRIVER_FILES",
                 shader_cache_setting()};
  std::optional<Process> weston;
  std::optional<Process> viewer;
};

TEST_F(Wayland, GranarysOwnDriverDrawsThroughXWayland) {
  start_weston(true);
  hide_system_drivers();
  start_viewer();
  expect_the_keeper();
}

TEST_F(Wayland, TheSystemsDriverDrawsWithNoXWayland) {
  const Path drivers = "/usr/share/vulkan/icd.d";
  const auto is_lavapipe = [](const Path& file) { return to_text(file.filename()).starts_with("lvp_icd"); };
  if (!std::filesystem::exists(drivers) || std::ranges::none_of(files_below(drivers), is_lavapipe)) {
    GTEST_SKIP() << "needs the system's Mesa drivers for Vulkan";
  }
  start_weston(false);
  start_viewer();
  expect_the_keeper();
}

TEST_F(Wayland, WithNeitherItSaysWhatToInstall) {
  start_weston(false);
  hide_system_drivers();
  start_viewer();
  const Outcome outcome = viewer->wait(std::chrono::seconds(120));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("gpu-no-adapter") && outcome.err.contains("XWayland")) << outcome.err;
}

}  // namespace
}  // namespace granary::test
