#include "checker.hpp"

namespace granary::runtime {
namespace {

uint32_t level_extent(uint32_t extent, uint32_t level) { return std::max<uint32_t>(extent >> level, 1); }

uint64_t level_size(const layout::Texture& texture, uint32_t level) {
  const uint64_t width = level_extent(texture.width, level);
  const uint64_t height = level_extent(texture.height, level);
  const uint32_t format = texture.format;
  if (format == GRANARY_PIXELS_RGBA8) return width * height * 4;
  const bool half = format == GRANARY_PIXELS_BC1 || format == GRANARY_PIXELS_BC4 || format == GRANARY_PIXELS_ETC2_RGB;
  return ((width + 3) / 4) * ((height + 3) / 4) * (half ? 8 : 16);
}

}  // namespace

bool check_texture(Checker& check) {
  const auto* texture = check.root<layout::Texture>();
  if (texture == nullptr || texture->format > GRANARY_PIXELS_ETC2_RGBA) return false;
  const uint32_t longest = std::max(texture->width, texture->height);
  if (texture->width == 0 || texture->height == 0 || longest > layout::kMaxTextureSize) return false;
  if (texture->level_count == 0 || texture->level_count > 31 || longest >> (texture->level_count - 1) == 0) {
    return false;
  }
  if (texture->face_count != 1 && texture->face_count != 6) return false;
  uint32_t index = 0;
  return texture->images.count == texture->level_count * texture->face_count &&
         check.each(texture->images, [&](layout::Array<uint8_t> image) {
           return check.holds(image, 16) && image.count == level_size(*texture, index++ % texture->level_count);
         });
}

granary_texture view_texture(const uint8_t* file) {
  const auto& texture = layout::root<layout::Texture>(file);
  const auto format = static_cast<granary_pixel_format>(texture.format);
  return {format, texture.width, texture.height, texture.level_count, texture.face_count, file};
}

}  // namespace granary::runtime

using namespace granary;

granary_texture granary_file_texture(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_TEXTURE);
  return runtime::view_texture(file->bytes);
}

granary_image granary_texture_image(const granary_texture* texture, uint32_t face, uint32_t level) {
  assert(face < texture->face_count && level < texture->level_count);
  const uint8_t* file = texture->bytes;
  const auto image = layout::root<layout::Texture>(file).images.at(file, face * texture->level_count + level);
  return {runtime::level_extent(texture->width, level), runtime::level_extent(texture->height, level), image.in(file),
          image.count};
}
