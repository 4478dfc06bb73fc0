#include "formats/gltf/channels.hpp"

#include <algorithm>

#include "asset/block_codec.hpp"
#include "formats/image/image.hpp"

namespace granary::gltf {

Bytes to_png(const Texture& texture, Channels channels) {
  if (channels == Channels::All) return image::write_png(texture.levels[0]);
  Image picture = decode_image(texture.levels[0]);
  for (size_t i = 0; i < picture.data.size(); i += 4) {
    uint8_t* pixel = &picture.data[i];
    if (channels == Channels::Gloss) std::fill_n(pixel, 3, pixel[3]);
    pixel[3] = 255;
  }
  return image::write_png(picture);
}

}  // namespace granary::gltf
