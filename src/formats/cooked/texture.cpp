#include "formats/cooked/texture.hpp"

#include "formats/cooked/builder.hpp"

namespace granary::cooked {

static_assert(static_cast<int>(PixelFormat::Etc2Rgba) == GRANARY_PIXELS_ETC2_RGBA);
static_assert(kMaxTextureSize == layout::kMaxTextureSize);

Bytes write_texture(const Texture& texture) {
  Builder builder(sizeof(layout::Texture));
  std::vector<layout::Array<uint8_t>> images;
  const auto add_face = [&](const std::vector<Image>& levels) {
    assert(levels.size() == texture.levels.size());
    for (const Image& level : levels) images.push_back(builder.buffer(level.data));
  };
  add_face(texture.levels);
  for (const std::vector<Image>& face : texture.other_faces) add_face(face);

  const Image& top = texture.levels.front();
  return builder.finish(GRANARY_KIND_TEXTURE,
                        layout::Texture{.format = static_cast<uint32_t>(top.format),
                                        .width = top.width,
                                        .height = top.height,
                                        .level_count = static_cast<uint32_t>(texture.levels.size()),
                                        .face_count = static_cast<uint32_t>(1 + texture.other_faces.size()),
                                        .images = builder.array(images)});
}

Texture read_texture(const granary_texture& view) {
  Texture texture;
  texture.other_faces.resize(view.face_count - 1);
  for (uint32_t face = 0; face < view.face_count; ++face) {
    std::vector<Image>& levels = face == 0 ? texture.levels : texture.other_faces[face - 1];
    for (uint32_t level = 0; level < view.level_count; ++level) {
      const granary_image image = granary_texture_image(&view, face, level);
      levels.push_back({static_cast<PixelFormat>(view.format), image.width, image.height,
                        to_bytes(ByteView(static_cast<const uint8_t*>(image.data), image.size))});
    }
  }
  return texture;
}

Result<Texture> read_texture(Bytes file) {
  GRANARY_TRY(const File opened, open_file(std::move(file), GRANARY_KIND_TEXTURE));
  return read_texture(granary_file_texture(&opened.view));
}

}  // namespace granary::cooked
