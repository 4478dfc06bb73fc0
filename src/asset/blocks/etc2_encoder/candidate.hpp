#pragma once

// What the modes share: colours, the error of a palette, and the bits of a block.

#include "asset/blocks/etc2.hpp"
#include "asset/blocks/etc2_encoder/lanes.hpp"

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

using Colours = std::array<Lanes, 3>;
using Palettes = std::array<Colours, 4>;

// A sum of squared differences, which stops at kWorst.
using Errors = Unsigned;
inline constexpr uint16_t kWorst = 0xFFFF;
inline constexpr Errors kAllWorst = ~Errors{};

struct Batch {
  std::array<Colours, 16> texels;  // Column by column.
  int error_shift = 0;             // Each texel's error loses so many bits.

  Errors counted(Errors of_texel) const { return of_texel >> error_shift; }
};

// A block's 64 bits.
struct Words {
  std::array<Unsigned, 4> quarters{};  // The lowest first.

  // Sets a field that is still 0 to the lowest bits of `value`.
  void place(Lanes value, int lowest_bit, int bits) {
    const Unsigned kept = as_unsigned(value & all((1 << bits) - 1));
    const int quarter = lowest_bit / 16, shift = lowest_bit % 16;
    quarters[quarter] |= kept << shift;
    if (shift + bits > 16) quarters[quarter + 1] |= kept >> (16 - shift);
  }

  Lanes field(int lowest_bit, int bits) const {
    return as_signed(quarters[lowest_bit / 16] >> (lowest_bit % 16)) & all((1 << bits) - 1);
  }

  void place_index(Lanes index, int texel) {
    quarters[0] |= as_unsigned(index & 1) << texel;
    quarters[1] |= as_unsigned(index >> 1) << texel;
  }

  // Sets the spare bits around the fields of mode T, H or planar, so that `channel` is the first to overflow.
  void mark_mode(int channel) {
    for (int c = 0; c < channel; ++c) {
      const Lanes second_base = field(59 - 8 * c, 4) + (field(56 - 8 * c, 3) ^ 4) - 4;
      place(second_base < 0, 63 - 8 * c, 1);
    }
    const int at = 56 - 8 * channel;
    const Mask upwards = field(at + 3, 2) + field(at, 2) >= 4;
    place(upwards, at + 5, 3);
    place(~upwards, at + 2, 1);
    place(all(1), 33, 1);
  }

  uint64_t of_lane(size_t lane) const {
    uint64_t word = 0;
    for (int i = 0; i < 4; ++i) word |= uint64_t{quarters[i][lane]} << 16 * i;
    return word;
  }
};

struct Candidate {
  Words words;
  Errors error = kAllWorst;

  void keep_better(const Words& other, Errors other_error) {
    words.quarters = select(other_error < error, other.quarters, words.quarters);
    error = min(error, other_error);
  }
};

inline Lanes level_of(const Colours& colour) { return colour[0] + colour[1] + colour[2]; }

// The nearest of the values of that many bits, for a channel that is counted in eighths. It first takes off the top
// bits that widening repeats.
inline Lanes narrow(Lanes eighths, int bits) {
  const Lanes value = clamp(eighths, 0, 8 * 255);
  return (value - (value >> (bits + 3) << 3) + all(1 << (10 - bits))) >> (11 - bits);
}

inline Lanes widen(Lanes value, int bits) { return value << (8 - bits) | value >> (2 * bits - 8); }

inline Colours widen(const Colours& colour, int bits) {
  return {widen(colour[0], bits), widen(colour[1], bits), widen(colour[2], bits)};
}

inline Colours brighten(const Colours& colour, Lanes step) {
  const Lanes white = all(255);
  return {min(colour[0] + step, white), min(colour[1] + step, white), min(colour[2] + step, white)};
}

inline Colours darken(const Colours& colour, Lanes step) {
  return {max(colour[0] - step, Lanes{}), max(colour[1] - step, Lanes{}), max(colour[2] - step, Lanes{})};
}

inline Errors difference(const Colours& a, const Colours& b) {
  return capped_sum(capped_sum(square(a[0] - b[0]), square(a[1] - b[1])), square(a[2] - b[2]));
}

// With the nearest entry for each texel. Most of the encoder's time is spent here.
template <size_t N>
inline Errors error_of(const Batch& batch, const std::array<Colours, N>& texels, const Palettes& palette) {
  Errors sum{};
  for (const Colours& texel : texels) {
    const Errors least = min(min(difference(texel, palette[0]), difference(texel, palette[1])),
                             min(difference(texel, palette[2]), difference(texel, palette[3])));
    sum = capped_sum(sum, batch.counted(least));
  }
  return sum;
}

inline Lanes nearest_entry(const Colours& texel, const Palettes& palette) {
  const Errors first = difference(texel, palette[0]), second = difference(texel, palette[1]);
  const Errors third = difference(texel, palette[2]), fourth = difference(texel, palette[3]);
  return select(min(first, second) <= min(third, fourth), 1 + (first <= second), 3 + (third <= fourth));
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
