// A driver that fails, as one does when a GPU is reset, unplugged or full.

#include <cstdlib>

#include <vulkan/vulkan_core.h>

#include "display.hpp"

namespace granary::test {
namespace {

struct Fault {
  std::string function;
  VkResult result = VK_ERROR_DEVICE_LOST;
  int good_calls = 0;
};

class FaultyDriver : public SampleClient {
 protected:
  Outcome run_with(const Fault& fault, const Words& arguments, const Words& settings = {}) const {
    write_text(
        out("driver.json"),
        fmt::format(R"({{"file_format_version": "1.0.1", "ICD": {{"api_version": "1.3.0", "library_path": "{}"}}}})",
                    to_text(build_folder() / "tests/libfaulty_driver.so")));
    const Words driver{
        "VK_DRIVER_FILES=" + out("driver.json"),
        fmt::format("REAL_DRIVER={}/lib/libvulkan_lvp.so", std::getenv("CONDA_PREFIX")),
        fmt::format("FAULT={} {} {}", fault.function, std::to_underlying(fault.result), fault.good_calls),
        shader_cache_setting()};
    return Process(Words{to_text(granary_program())} + arguments + Words{"--size", "64x64"}, driver + settings)
        .wait(std::chrono::seconds(120));
  }

  Outcome render_with(const Fault& fault) const {
    return run_with(fault, {"render", source(sample::kKeeperWeapon), "-o", out("picture.png")});
  }
};

void expect_plain_failure(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_TRUE(outcome.err.contains("[gpu-failed]") && outcome.err.contains("Try --software")) << outcome.err;
  EXPECT_FALSE(outcome.err.contains("panic") || outcome.err.contains("backtrace")) << outcome.err;
}

TEST_F(FaultyDriver, DrawsUntilItsFaultComes) {
  const Outcome outcome = render_with({.function = "vkQueueSubmit", .good_calls = 1000});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(FaultyDriver, RenderReportsADeviceThatIsLostOrFull) {
  for (const Fault& fault :
       std::vector<Fault>{{.function = "vkQueueSubmit"},
                          {.function = "vkQueueSubmit", .good_calls = 2},
                          {.function = "vkWaitSemaphores"},
                          {.function = "vkAllocateMemory", .result = VK_ERROR_OUT_OF_DEVICE_MEMORY},
                          {.function = "vkAllocateMemory", .result = VK_ERROR_OUT_OF_DEVICE_MEMORY, .good_calls = 1}}) {
    SCOPED_TRACE(fmt::format("{} after {}", fault.function, fault.good_calls));
    expect_plain_failure(render_with(fault));
    EXPECT_EQ(written(), Words{"driver.json"});
  }
}

TEST_F(FaultyDriver, ViewReportsARefusedOrLostWindowAndRemovesItsSample) {
  if (!has_program("Xvfb")) GTEST_SKIP() << "needs Xvfb";
  const Display display;
  std::filesystem::create_directories(out("temporary"));
  for (const Fault& fault :
       std::vector<Fault>{{.function = "vkCreateSwapchainKHR", .result = VK_ERROR_INITIALIZATION_FAILED},
                          {.function = "vkCreateSwapchainKHR", .result = VK_ERROR_NATIVE_WINDOW_IN_USE_KHR},
                          {.function = "vkAcquireNextImageKHR", .result = VK_ERROR_SURFACE_LOST_KHR},
                          {.function = "vkAcquireNextImageKHR", .good_calls = 1},
                          {.function = "vkQueuePresentKHR"},
                          {.function = "vkQueueSubmit", .good_calls = 1}}) {
    SCOPED_TRACE(fmt::format("{} gives {}", fault.function, std::to_underlying(fault.result)));
    expect_plain_failure(
        run_with(fault, {"view"}, {display.setting(), "WAYLAND_DISPLAY", "TMPDIR=" + out("temporary")}));
    EXPECT_TRUE(std::filesystem::is_empty(out("temporary")));
  }
}

}  // namespace
}  // namespace granary::test
