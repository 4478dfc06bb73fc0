#pragma once

// What the ETC2 decoder and encoder share. A block is one big-endian 64-bit word, and counts texels column by column.
//
// Its colours come in five modes. "Individual" and "differential" split the block into halves, each with a base
// colour and four steps of brightness. A differential block whose red, green or blue would overflow is instead in
// mode T, mode H (two base colours, for blocks of two hues) or planar (a gradient).

#include <bit>

#include "asset/blocks/fitting.hpp"

namespace granary::blocks::etc2 {

inline constexpr std::array kSmallSteps{2, 5, 9, 13, 18, 24, 33, 47};
inline constexpr std::array kLargeSteps{8, 17, 29, 42, 60, 80, 106, 183};
inline constexpr std::array kDistances{3, 6, 11, 16, 23, 32, 41, 64};  // Of modes T and H.
inline constexpr std::array kPlanarBits{6, 7, 6};

// The first four steps of each alpha table. The other four are their complements: -1 - step.
inline constexpr std::array<std::array<int, 4>, 16> kAlphaSteps{{
    // clang-format off
    {-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
    {-3, -6, -8, -12}, {-3, -7, -9, -11},  {-4, -7, -8, -11}, {-3, -5, -8, -11},
    {-2, -6, -8, -10}, {-2, -5, -8, -10},  {-2, -4, -8, -10}, {-2, -5, -7, -10},
    {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9},
    // clang-format on
}};

constexpr int alpha_value(int base, int multiplier, int table, int index) {
  const int step = kAlphaSteps[table][index & 3];
  return clamp_byte(base + multiplier * (index < 4 ? step : -1 - step));
}

// Between the format's order of texels and ours, in either direction.
constexpr int transposed(int texel) { return texel % 4 * 4 + texel / 4; }

constexpr int field(uint64_t word, int lowest_bit, int bits) {
  return static_cast<int>(word >> lowest_bit) & ((1 << bits) - 1);
}

// A differential block's second base colour, which may lie outside 5 bits.
constexpr int second_base(uint64_t word, int channel) {
  return field(word, 59 - 8 * channel, 5) + (field(word, 56 - 8 * channel, 3) ^ 4) - 4;
}
constexpr bool overflows(uint64_t word, int channel) { return (second_base(word, channel) & ~31) != 0; }

constexpr Rgb widen(const Rgb& colour, int bits) {
  return {blocks::widen(colour[0], bits), blocks::widen(colour[1], bits), blocks::widen(colour[2], bits)};
}

constexpr Rgb brighten(const Rgb& colour, int step) {
  return {clamp_byte(colour[0] + step), clamp_byte(colour[1] + step), clamp_byte(colour[2] + step)};
}

// These take base colours widened to 8 bits.
constexpr Palette half_palette(const Rgb& base, int table) {
  const int small = kSmallSteps[table], large = kLargeSteps[table];
  return {brighten(base, small), brighten(base, large), brighten(base, -small), brighten(base, -large)};
}
constexpr Palette t_palette(const Rgb& first, const Rgb& second, int distance) {
  return {first, brighten(second, kDistances[distance]), second, brighten(second, -kDistances[distance])};
}
constexpr Palette h_palette(const Rgb& first, const Rgb& second, int distance) {
  const int step = kDistances[distance];
  return {brighten(first, step), brighten(first, -step), brighten(second, step), brighten(second, -step)};
}

// One channel of a planar block, from its values at (0, 0), (4, 0) and (0, 4).
constexpr int planar_value(int origin, int right, int below, int x, int y) {
  return clamp_byte((x * (right - origin) + y * (below - origin) + 4 * origin + 2) >> 2);
}

}  // namespace granary::blocks::etc2
