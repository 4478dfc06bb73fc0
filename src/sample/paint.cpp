#include "sample/paint.hpp"

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "formats/image/image.hpp"

namespace granary::sample {

Image paint_image(uint32_t width, uint32_t height, const Paint& paint) {
  Image image{PixelFormat::Rgba8, width, height, Bytes(image_size(PixelFormat::Rgba8, width, height))};
  paint_patch(image, {}, paint);
  return image;
}

void paint_patch(Image& image, const Patch& patch, const Paint& paint) {
  const vec2 size(image.width, image.height);
  const vec2 origin = patch.to_texture({0, 0}) * size, extent = patch.to_texture({1, 1}) * size - origin;
  for (size_t y = patch.top * image.height / 512; y < (patch.top + patch.height) * image.height / 512; ++y) {
    for (size_t x = patch.left * image.width / 512; x < (patch.left + patch.width) * image.width / 512; ++x) {
      const vec2 uv = glm::clamp((vec2(x, y) + 0.5f - origin) / extent, 0.0f, 1.0f);
      store(&image.data[(y * image.width + x) * 4], glm::u8vec4(glm::clamp(paint(uv), 0.0f, 1.0f) * 255.0f + 0.5f));
    }
  }
}

Bytes dds_file(const Image& image, PixelFormat format) {
  return image::write_dds(convert_texture(complete_mips({.levels = {image}}), format));
}

float scatter(int x, int y) {
  uint32_t bits = static_cast<uint32_t>(x) * 0x9e3779b1u + static_cast<uint32_t>(y) * 0x85ebca77u + 0x27d4eb2fu;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  bits = (bits ^ bits >> 12) * 0x297a2d39u;
  return static_cast<float>(bits >> 8) / (1 << 23) - 1;
}

float noise(vec2 uv, int columns, int rows) {
  const vec2 at = vec2(fraction(uv.x), fraction(uv.y)) * vec2(columns, rows);
  const glm::ivec2 cell(at);
  const int right = cell.x + 1 < columns ? cell.x + 1 : 0;
  const int below = cell.y + 1 < rows ? cell.y + 1 : 0;
  const vec2 within = at - vec2(cell), eased = within * within * (3.0f - 2.0f * within);
  return glm::mix(glm::mix(scatter(cell.x, cell.y), scatter(right, cell.y), eased.x),
                  glm::mix(scatter(cell.x, below), scatter(right, below), eased.x), eased.y);
}

}  // namespace granary::sample
