#include "client.hpp"

namespace granary::test {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string shader_cache_setting() { return "MESA_SHADER_CACHE_DIR=" + to_text(build_folder() / "shader-cache"); }

Outcome render(const Words& arguments) {
  return run_granary(Words{"render", "--software"} + arguments, {shader_cache_setting()});
}

Image rendered(const Words& arguments) {
  const TempFolder folder;
  const Outcome outcome = render(arguments + Words{"-o", to_text(folder / "picture.png")});
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return load_image(folder / "picture.png");
}

size_t count_pixels(const Image& image, uint32_t colour, int tolerance) {
  size_t count = 0;
  for (size_t i = 0; i < image.data.size(); i += 4) {
    const auto near = [&](int channel) {
      return std::abs(image.data[i + channel] - static_cast<int>((colour >> (16 - 8 * channel)) & 255)) <= tolerance;
    };
    count += near(0) && near(1) && near(2) ? 1 : 0;
  }
  return count;
}

Bytes plain_dds(uint32_t colour) {
  const Bytes texel{static_cast<uint8_t>(colour >> 16), static_cast<uint8_t>(colour >> 8), static_cast<uint8_t>(colour),
                    255};
  return image::write_dds({.levels = {{PixelFormat::Rgba8, 1, 1, texel}}});
}

SampleClient::SampleClient() {
  for (const sample::File& file : sample::files()) write_bytes(source(file.path), file.bytes);
}

Words SampleClient::written() const {
  Words names;
  if (!std::filesystem::exists(out())) return names;
  for (const Path& path : files_below(out())) names.push_back(to_text(path.lexically_relative(out())));
  return names;
}

}  // namespace granary::test
