#pragma once

// Painting textures with functions. A colour is gamma-encoded, with each channel from 0 to 1.

#include <functional>

#include "asset/math.hpp"
#include "asset/texture.hpp"

namespace granary::sample {

inline constexpr float kTurn = 6.28318531f;

// The colour at a point, where (0, 0) is the top left and (1, 1) the bottom right.
using Paint = std::function<vec4(vec2)>;

// A rectangle of a texture, in 512ths of its width and height, whatever its size in texels.
struct Patch {
  int left = 0, top = 0, width = 512, height = 512;
  int margin = 0;  // Painted, but never mapped, so that filtering does not reach the neighbours.

  vec2 to_texture(vec2 uv) const {
    return (vec2(left + margin, top + margin) + uv * vec2(width - 2 * margin, height - 2 * margin)) / 512.0f;
  }
};

// Rgba8.
Image paint_image(uint32_t width, uint32_t height, const Paint& paint);
void paint_patch(Image& image, const Patch& patch, const Paint& paint);

// A DDS file with a whole mip chain.
Bytes dds_file(const Image& image, PixelFormat format);

constexpr vec3 rgb(uint32_t hex) { return vec3(hex >> 16, hex >> 8 & 255, hex & 255) / 255.0f; }

// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower of the two.
inline float ramp(float from, float to, float value) {
  const float t = glm::clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

// 1 within a shape and 0 outside it, given the distance from its edge, which is negative within.
inline float inside(float distance, float blur) { return ramp(blur, -blur, distance); }

// These suit the small numbers of a texture, and are quicker than the library's on processors that cannot round.
inline int whole(float value) {
  return static_cast<int>(value) - (value < static_cast<float>(static_cast<int>(value)));
}
inline float fraction(float value) { return value - static_cast<float>(whole(value)); }

// 1 at whole numbers, and 0 half way between them.
inline float ridges(float value) { return ramp(0.5f, 0, std::abs(fraction(value + 0.5f) - 0.5f)); }

// Darkens towards a warm shadow, where plain multiplying would give mud.
inline vec3 shade(vec3 colour, float amount) { return colour * (1.0f - amount * vec3(0.82f, 0.96f, 0.94f)); }

// Distances from an edge, negative within. That of the ellipse is exact only for a circle.
inline float to_ellipse(vec2 offset, vec2 radii) {
  return (glm::length(offset / radii) - 1) * std::min(radii.x, radii.y);
}
inline float to_box(vec2 offset, vec2 half) {
  return std::max(std::abs(offset.x) - half.x, std::abs(offset.y) - half.y);
}

// A fixed random number from -1 to 1 for each pair of integers.
float scatter(int x, int y);

// Smooth noise from -1 to 1, with that many cells across the unit square. It tiles.
float noise(vec2 uv, int columns, int rows);

}  // namespace granary::sample
