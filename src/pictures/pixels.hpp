#pragma once

// Single pixels of Rgba8 pictures.

#include "asset/math.hpp"
#include "asset/texture.hpp"

namespace granary::pictures {

inline vec4 colour_at(const Image& image, uint32_t x, uint32_t y) {
  return glm::unpackUnorm4x8(load<uint32_t>(&image.data[(size_t{y} * image.width + x) * 4]));
}

inline void set_colour(Image& image, uint32_t x, uint32_t y, vec4 colour) {
  store(&image.data[(size_t{y} * image.width + x) * 4], glm::packUnorm4x8(colour));
}

}  // namespace granary::pictures
