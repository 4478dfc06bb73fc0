// What a large map costs to draw.

#include <fstream>

#include "client.hpp"

namespace granary::test {
namespace {

class Memory : public SampleClient {
 protected:
  // Of drawing a map of that many sectors a side, as the system counts it.
  double peak_megabytes(int side) const {
    const std::string map = fmt::format("map{}", side);
    for (int i = 0; i < side * side; ++i) {
      copy_tree(source("farm/000000"), source(fmt::format("{}/{:03}{:03}", map, i / side, i % side)));
    }
    std::string setting = read_text(source("farm/setting.txt"));
    const size_t size_at = setting.find("MapSize");
    setting.replace(size_at, setting.find('\n', size_at) - size_at, fmt::format("MapSize {0} {0}", side));
    write_text(source(map + "/setting.txt"), setting);

    Process drawing({to_text(granary_program()), "render", source(map), "--software", "--size", "128x128", "--jobs",
                     "2", "-o", out("map.png")},
                    {shader_cache_setting(), "LP_NUM_THREADS=2"});
    double kilobytes = 0;
    while (drawing.running()) {
      std::ifstream status(fmt::format("/proc/{}/status", drawing.id()));
      for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kilobytes;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_EQ(drawing.wait().status, 0) << drawing.err();
    return kilobytes / 1024;
  }
};

TEST_F(Memory, ASmallPictureOfAMapTakesUnderThreeMegabytesASector) {
  const double nine = peak_megabytes(3);
  const double thirty_six = peak_megabytes(6);
  fmt::println("{:.0f} MB for 9 sectors, {:.0f} MB for 36", nine, thirty_six);
  EXPECT_GT(nine, 20);
  EXPECT_LT(thirty_six - nine, 3 * 27);
}

}  // namespace
}  // namespace granary::test
