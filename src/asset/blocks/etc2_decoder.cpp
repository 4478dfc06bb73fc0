#include "asset/blocks/etc2.hpp"
#include "base/bytes.hpp"

namespace granary::blocks {
namespace etc2 {
namespace {

int index_of(uint64_t word, int texel) {
  return field(word, 16 + transposed(texel), 1) << 1 | field(word, transposed(texel), 1);
}

void decode_halves(uint64_t word, bool differential, Texels& texels) {
  Rgb first, second;
  for (int c = 0; c < 3; ++c) {
    first[c] = differential ? field(word, 59 - 8 * c, 5) : field(word, 60 - 8 * c, 4);
    second[c] = differential ? second_base(word, c) : field(word, 56 - 8 * c, 4);
  }
  const int bits = differential ? 5 : 4;
  const std::array palettes{half_palette(widen(first, bits), field(word, 37, 3)),
                            half_palette(widen(second, bits), field(word, 34, 3))};
  const bool stacked = field(word, 32, 1) != 0;
  for (int i = 0; i < 16; ++i) texels[i] = opaque(palettes[stacked ? i / 8 : i % 4 / 2][index_of(word, i)]);
}

Palette read_t_palette(uint64_t word) {
  const Rgb first{field(word, 59, 2) << 2 | field(word, 56, 2), field(word, 52, 4), field(word, 48, 4)};
  const Rgb second{field(word, 44, 4), field(word, 40, 4), field(word, 36, 4)};
  return t_palette(widen(first, 4), widen(second, 4), field(word, 34, 2) << 1 | field(word, 32, 1));
}

// The order of the two colours is the distance's lowest bit.
Palette read_h_palette(uint64_t word) {
  const Rgb first{field(word, 59, 4), field(word, 56, 3) << 1 | field(word, 52, 1),
                  field(word, 51, 1) << 3 | field(word, 47, 3)};
  const Rgb second{field(word, 43, 4), field(word, 39, 4), field(word, 35, 4)};
  const int distance = field(word, 34, 1) << 2 | field(word, 32, 1) << 1 | (first >= second ? 1 : 0);
  return h_palette(widen(first, 4), widen(second, 4), distance);
}

void decode_planar(uint64_t word, Texels& texels) {
  const Rgb origin{field(word, 57, 6), field(word, 56, 1) << 6 | field(word, 49, 6),
                   field(word, 48, 1) << 5 | field(word, 43, 2) << 3 | field(word, 39, 3)};
  const Rgb right{field(word, 34, 5) << 1 | field(word, 32, 1), field(word, 25, 7), field(word, 19, 6)};
  const Rgb below{field(word, 13, 6), field(word, 6, 7), field(word, 0, 6)};
  texels.fill({0, 0, 0, 255});
  for (int c = 0; c < 3; ++c) {
    const Rgb corners = widen({origin[c], right[c], below[c]}, kPlanarBits[c]);
    for (int i = 0; i < 16; ++i) texels[i][c] = planar_value(corners[0], corners[1], corners[2], i % 4, i / 4);
  }
}

void decode_colours(uint64_t word, Texels& texels) {
  if (field(word, 33, 1) == 0) {
    decode_halves(word, false, texels);
  } else if (overflows(word, 0) || overflows(word, 1)) {
    const Palette palette = overflows(word, 0) ? read_t_palette(word) : read_h_palette(word);
    for (int i = 0; i < 16; ++i) texels[i] = opaque(palette[index_of(word, i)]);
  } else if (overflows(word, 2)) {
    decode_planar(word, texels);
  } else {
    decode_halves(word, true, texels);
  }
}

void decode_alpha(uint64_t word, Texels& texels) {
  const int base = field(word, 56, 8), multiplier = field(word, 52, 4), table = field(word, 48, 4);
  for (int i = 0; i < 16; ++i) {
    texels[transposed(i)][3] = alpha_value(base, multiplier, table, field(word, 45 - 3 * i, 3));
  }
}

}  // namespace
}  // namespace etc2

void decode_etc2_rgb(const uint8_t* block, Texels& texels) {
  etc2::decode_colours(std::byteswap(load<uint64_t>(block)), texels);
}

void decode_etc2_rgba(const uint8_t* block, Texels& texels) {
  decode_etc2_rgb(block + 8, texels);
  etc2::decode_alpha(std::byteswap(load<uint64_t>(block)), texels);
}

}  // namespace granary::blocks
