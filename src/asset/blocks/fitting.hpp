#pragma once

// What the block encoders share. Their loops have fixed lengths and no branches, so that compilers vectorise them.
// They use only the floating-point operations that IEEE 754 rounds exactly, so every processor agrees.

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "asset/blocks/block.hpp"

namespace granary::blocks {

using Rgb = std::array<int, 3>;
using Palette = std::array<Rgb, 4>;

constexpr int clamp_byte(int value) { return std::min(std::max(value, 0), 255); }

// From 4 to 8 bits up to 8, by repeating the top bits.
constexpr int widen(int value, int bits) { return value << (8 - bits) | value >> (2 * bits - 8); }

// The nearest of the values of that many bits, for a value in or near [0, 255].
inline int narrow(float value, int bits) {
  const int largest = (1 << bits) - 1;
  const float raised = value * static_cast<float>(largest) * (1.0f / 255) + 0.5f;
  return std::min(std::max(static_cast<int>(raised), 0), largest);
}

constexpr Texel opaque(const Rgb& colour) {
  return {static_cast<uint8_t>(colour[0]), static_cast<uint8_t>(colour[1]), static_cast<uint8_t>(colour[2]), 255};
}

// N texels, channel by channel.
template <size_t N, size_t Channels = 3>
using Planes = std::array<std::array<float, N>, Channels>;

template <size_t Channels = 3>
Planes<16, Channels> to_planes(const Texels& texels) {
  Planes<16, Channels> planes;
  for (size_t c = 0; c < Channels; ++c) {
    for (size_t i = 0; i < 16; ++i) planes[c][i] = texels[i][c];
  }
  return planes;
}

// Four running sums, added in a fixed order.
template <size_t N>
inline float dot(const std::array<float, N>& a, const std::array<float, N>& b) {
  std::array<float, 4> sums{};
  for (size_t i = 0; i < N; i += 4) {
    for (size_t lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

template <size_t N>
inline float sum(const std::array<float, N>& values) {
  std::array<float, N> ones;
  ones.fill(1);
  return dot(values, ones);
}

// The line along which a block's colours vary most.
template <size_t Channels>
struct Line {
  using Colour = std::array<float, Channels>;

  Colour mean{};
  Colour direction{};                 // Unit length, or zero if all colours are equal.
  std::array<float, 16> positions{};  // Of each texel, from the mean.

  Colour at(float position) const {
    Colour colour;
    for (size_t c = 0; c < Channels; ++c) colour[c] = mean[c] + direction[c] * position;
    return colour;
  }
  std::array<Colour, 2> ends() const { return {at(std::ranges::min(positions)), at(std::ranges::max(positions))}; }
};

// Principal component analysis, by power iteration from the channel that varies most.
template <size_t Channels>
Line<Channels> fit_line(Planes<16, Channels> planes) {
  Line<Channels> line;
  for (size_t c = 0; c < Channels; ++c) {
    line.mean[c] = sum(planes[c]) / 16;
    for (float& value : planes[c]) value -= line.mean[c];
  }
  std::array<std::array<float, Channels>, Channels> covariance;
  size_t widest = 0;
  for (size_t c = 0; c < Channels; ++c) {
    for (size_t d = 0; d <= c; ++d) covariance[c][d] = covariance[d][c] = dot(planes[c], planes[d]);
    if (covariance[c][c] > covariance[widest][widest]) widest = c;
  }
  if (covariance[widest][widest] < 1e-3f) return line;

  const float scale = 1 / covariance[widest][widest];
  line.direction[widest] = 1;
  for (int step = 0; step < 4; ++step) {
    std::array<float, Channels> next{};
    for (size_t c = 0; c < Channels; ++c) {
      for (size_t d = 0; d < Channels; ++d) next[c] += covariance[c][d] * scale * line.direction[d];
    }
    line.direction = next;
  }
  float square = 0;
  for (const float component : line.direction) square += component * component;
  for (size_t c = 0; c < Channels; ++c) {
    line.direction[c] /= std::sqrt(square);
    for (size_t i = 0; i < 16; ++i) line.positions[i] += planes[c][i] * line.direction[c];
  }
  return line;
}

}  // namespace granary::blocks
