#pragma once

// The sample on the disk, and `granary render` on the software driver.

#include "sample/sample.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace granary::test {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more);

// Keeps the driver's compiled shaders in the build folder.
std::string shader_cache_setting();

Outcome render(const Words& arguments);
// The one picture of a run that must succeed.
Image rendered(const Words& arguments);

// How many pixels are of that colour, given as 0xRRGGBB, within `tolerance` in each channel.
size_t count_pixels(const Image& image, uint32_t colour, int tolerance = 0);

// A DDS file of one colour.
Bytes plain_dds(uint32_t colour);

class SampleClient : public testing::Test {
 protected:
  SampleClient();

  std::string source(std::string_view package = {}) const { return to_text(folder_ / "client" / to_path(package)); }
  std::string out(std::string_view name = {}) const { return to_text(folder_ / "out" / to_path(name)); }
  // Relative to out(), and sorted.
  Words written() const;

 private:
  TempFolder folder_;
};

}  // namespace granary::test
