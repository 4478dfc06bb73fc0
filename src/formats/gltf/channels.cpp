#include "formats/gltf/channels.hpp"

#include "formats/image/texture_png.hpp"

namespace granary::gltf {

Bytes to_png(const Texture& texture, Channels channels) {
  using image::PngChannels;
  PngChannels kept = PngChannels::All;
  if (channels == Channels::Colour) kept = PngChannels::Colour;
  if (channels == Channels::Gloss) kept = PngChannels::AlphaAsGrey;
  return image::write_texture_png(texture.levels[0], kept);
}

}  // namespace granary::gltf
