// BC1 to BC5: colours and single channels on a line between two ends.

#include <climits>
#include <utility>

#include "asset/blocks/fitting.hpp"
#include "base/bytes.hpp"

namespace granary::blocks {
namespace {

constexpr std::array kChannelBits{5, 6, 5};

Rgb unpack_565(uint16_t colour) { return {widen(colour >> 11, 5), widen(colour >> 5 & 63, 6), widen(colour & 31, 5)}; }
uint16_t pack_565(const Rgb& colour) { return colour[0] << 11 | colour[1] << 5 | colour[2]; }
uint16_t round_to_565(const std::array<float, 3>& colour) {
  return pack_565({narrow(colour[0], 5), narrow(colour[1], 6), narrow(colour[2], 5)});
}

constexpr int third_way(int from, int to) { return (2 * from + to + 1) / 3; }

// With three colours the fourth entry stands for transparency, and repeats the first so that no texel matches it.
Palette colour_palette(uint16_t first, uint16_t second, bool three_colours) {
  Palette palette{unpack_565(first), unpack_565(second)};
  for (int c = 0; c < 3; ++c) {
    const int a = palette[0][c], b = palette[1][c];
    palette[2][c] = three_colours ? (a + b + 1) / 2 : third_way(a, b);
    palette[3][c] = three_colours ? a : third_way(b, a);
  }
  return palette;
}

void decode_colours(const uint8_t* block, bool may_be_transparent, Texels& texels) {
  const auto first = load<uint16_t>(block), second = load<uint16_t>(block + 2);
  const bool three_colours = may_be_transparent && first <= second;
  const Palette palette = colour_palette(first, second, three_colours);
  const std::array entries{opaque(palette[0]), opaque(palette[1]), opaque(palette[2]),
                           three_colours ? Texel{} : opaque(palette[3])};
  const auto indices = load<uint32_t>(block + 4);
  for (int i = 0; i < 16; ++i) texels[i] = entries[indices >> 2 * i & 3];
}

std::array<uint8_t, 8> channel_palette(int first, int second, bool eight_steps) {
  std::array<uint8_t, 8> palette{static_cast<uint8_t>(first), static_cast<uint8_t>(second), 0, 0, 0, 0, 0, 255};
  if (eight_steps) {
    for (int i = 1; i < 7; ++i) palette[i + 1] = (first * (7 - i) + second * i + 3) / 7;
  } else {
    for (int i = 1; i < 5; ++i) palette[i + 1] = (first * (5 - i) + second * i + 2) / 5;
  }
  return palette;
}

void look_up_channel(const uint8_t* block, const std::array<uint8_t, 8>& palette, int channel, Texels& texels) {
  const uint64_t indices = load<uint64_t>(block) >> 16;
  for (int i = 0; i < 16; ++i) texels[i][channel] = palette[indices >> 3 * i & 7];
}

void decode_channel(const uint8_t* block, int channel, Texels& texels) {
  look_up_channel(block, channel_palette(block[0], block[1], block[0] > block[1]), channel, texels);
}

void decode_signed_channel(const uint8_t* block, int channel, Texels& texels) {
  const int first = (block[0] ^ 128) - 128, second = (block[1] ^ 128) - 128;
  const auto to_byte = [](int value) { return ((std::max(value, -127) + 127) * 255 + 127) / 254; };
  look_up_channel(block, channel_palette(to_byte(first), to_byte(second), first > second), channel, texels);
}

void make_grey(Texels& texels) {
  for (Texel& texel : texels) texel = {texel[0], texel[0], texel[0], 255};
}

struct ColourFit {
  uint16_t first = 0;
  uint16_t second = 0;
  Match<16> match;
};

// The order of the ends is what tells a decoder how many colours there are.
ColourFit try_ends(const Planes<16>& planes, uint16_t first, uint16_t second, bool three_colours) {
  if ((first > second) == three_colours) std::swap(first, second);
  return {first, second, match_palette(planes, colour_palette(first, second, three_colours))};
}

// The ends that suit the fit's indices best, by least squares.
ColourFit refine(const Planes<16>& planes, const ColourFit& fit, bool three_colours) {
  const std::array<float, 4> shares{0, 1, three_colours ? 0.5f : 1.0f / 3, 2.0f / 3};
  std::array<float, 16> of_first, of_second;
  for (int i = 0; i < 16; ++i) {
    of_second[i] = shares[fit.match.indices[i]];
    of_first[i] = 1 - of_second[i];
  }
  const float aa = dot(of_first, of_first), ab = dot(of_first, of_second), bb = dot(of_second, of_second);
  const float determinant = aa * bb - ab * ab;
  if (determinant < 0.01f) return fit;
  std::array<float, 3> first, second;
  for (int c = 0; c < 3; ++c) {
    const float ax = dot(of_first, planes[c]), bx = dot(of_second, planes[c]);
    first[c] = (ax * bb - bx * ab) / determinant;
    second[c] = (bx * aa - ax * ab) / determinant;
  }
  return try_ends(planes, round_to_565(first), round_to_565(second), three_colours);
}

// For each byte, the two ends whose interpolation comes nearest to it. Near ends win, as GPUs interpolate unequally.
constexpr auto ends_for_bytes(int bits) {
  std::array<std::array<uint8_t, 2>, 256> table{};
  for (int value = 0; value < 256; ++value) {
    const int low = std::max((value >> (8 - bits)) - 2, 0), high = std::min(low + 4, (1 << bits) - 1);
    int least = INT_MAX;
    for (int a = low; a <= high; ++a) {
      for (int b = low; b <= high; ++b) {
        const int miss = third_way(widen(a, bits), widen(b, bits)) - value;
        const int cost = miss * miss * 100 + (a - b) * (a - b);
        if (cost < least) table[value] = {static_cast<uint8_t>(a), static_cast<uint8_t>(b)};
        least = std::min(least, cost);
      }
    }
  }
  return table;
}

// Smooth blocks do better with one interpolated colour than with ends rounded to 5 and 6 bits.
ColourFit fit_flat(const Planes<16>& planes, const std::array<float, 3>& mean) {
  static constexpr std::array kEnds{ends_for_bytes(5), ends_for_bytes(6)};
  Rgb first, second;
  for (int c = 0; c < 3; ++c) {
    const auto& ends = kEnds[kChannelBits[c] - 5][narrow(mean[c], 8)];
    first[c] = ends[0];
    second[c] = ends[1];
  }
  return try_ends(planes, pack_565(first), pack_565(second), false);
}

ColourFit fit_colours(const Planes<16>& planes, bool three_colours) {
  constexpr int kMaxRefinements = 3;
  constexpr float kSmoothSpan = 16;
  const Line<3> line = fit_line(planes);
  const float low = std::ranges::min(line.positions), high = std::ranges::max(line.positions);
  ColourFit best = try_ends(planes, round_to_565(line.at(low)), round_to_565(line.at(high)), three_colours);
  for (int step = 0; step < kMaxRefinements && best.match.error > 0; ++step) {
    const ColourFit next = refine(planes, best, three_colours);
    if (next.match.error >= best.match.error) break;
    best = next;
  }
  if (three_colours || high - low > kSmoothSpan) return best;
  const ColourFit flat = fit_flat(planes, line.mean);
  return flat.match.error < best.match.error ? flat : best;
}

void store_colours(const ColourFit& fit, uint8_t* block) {
  uint32_t indices = 0;
  for (int i = 0; i < 16; ++i) indices |= static_cast<uint32_t>(fit.match.indices[i]) << 2 * i;
  store(block, fit.first);
  store(block + 2, fit.second);
  store(block + 4, indices);
}

void encode_colours(const Texels& texels, uint8_t* block) {
  store_colours(fit_colours(to_planes(texels), false), block);
}

struct ChannelFit {
  uint64_t bits = 0;
  int error = 0;
};

ChannelFit try_channel(const std::array<int16_t, 16>& values, int first, int second) {
  const std::array<uint8_t, 8> palette = channel_palette(first, second, first > second);
  std::array<int16_t, 16> nearest;  // The distance, above three bits of index.
  nearest.fill(INT16_MAX);
  for (int entry = 0; entry < 8; ++entry) {
    for (int i = 0; i < 16; ++i) {
      const auto difference = static_cast<int16_t>(values[i] - palette[entry]);
      const int16_t distance = std::max(difference, static_cast<int16_t>(-difference));
      nearest[i] = std::min(nearest[i], static_cast<int16_t>(distance << 3 | entry));
    }
  }
  ChannelFit fit{.bits = static_cast<uint64_t>(first | second << 8)};
  for (int i = 0; i < 16; ++i) {
    fit.bits |= static_cast<uint64_t>(nearest[i] & 7) << (16 + 3 * i);
    fit.error += (nearest[i] >> 3) * (nearest[i] >> 3);
  }
  return fit;
}

// Eight steps over the whole range, or six over what lies between the exact 0 and 255.
void encode_channel(const Texels& texels, int channel, uint8_t* block) {
  std::array<int16_t, 16> values;
  int inner_low = 255, inner_high = 0;
  for (int i = 0; i < 16; ++i) {
    const int value = texels[i][channel];
    values[i] = static_cast<int16_t>(value);
    inner_low = std::min(inner_low, value == 0 ? 255 : value);
    inner_high = std::max(inner_high, value == 255 ? 0 : value);
  }
  ChannelFit best = try_channel(values, std::ranges::max(values), std::ranges::min(values));
  if (best.error > 0) {
    const ChannelFit inner = try_channel(values, inner_low, inner_high);
    if (inner.error < best.error) best = inner;
  }
  store(block, best.bits);
}

}  // namespace

void decode_bc1(const uint8_t* block, Texels& texels) { decode_colours(block, true, texels); }

void decode_bc2(const uint8_t* block, Texels& texels) {
  decode_colours(block + 8, false, texels);
  const auto alphas = load<uint64_t>(block);
  for (int i = 0; i < 16; ++i) texels[i][3] = (alphas >> 4 * i & 15) * 17;
}

void decode_bc3(const uint8_t* block, Texels& texels) {
  decode_colours(block + 8, false, texels);
  decode_channel(block, 3, texels);
}

void decode_bc4(const uint8_t* block, Texels& texels) {
  decode_channel(block, 0, texels);
  make_grey(texels);
}

void decode_bc4_signed(const uint8_t* block, Texels& texels) {
  decode_signed_channel(block, 0, texels);
  make_grey(texels);
}

void decode_bc5(const uint8_t* block, Texels& texels) {
  texels.fill({0, 0, 0, 255});
  decode_channel(block, 0, texels);
  decode_channel(block + 8, 1, texels);
}

void decode_bc5_signed(const uint8_t* block, Texels& texels) {
  texels.fill({0, 0, 128, 255});
  decode_signed_channel(block, 0, texels);
  decode_signed_channel(block + 8, 1, texels);
}

void encode_bc1(const Texels& texels, uint8_t* block) {
  const auto is_hole = [](const Texel& texel) { return texel[3] < 128; };
  if (std::ranges::none_of(texels, is_hole)) {
    encode_colours(texels, block);
    return;
  }

  // The colours of holes must not pull at the line, so they take that of a texel that shows.
  Texels shown = texels;
  const auto example = std::ranges::find_if_not(texels, is_hole);
  std::ranges::replace_if(shown, is_hole, example == texels.end() ? Texel{} : *example);
  ColourFit fit = fit_colours(to_planes(shown), true);
  for (int i = 0; i < 16; ++i) {
    if (is_hole(texels[i])) fit.match.indices[i] = 3;
  }
  store_colours(fit, block);
}

void encode_bc2(const Texels& texels, uint8_t* block) {
  uint64_t alphas = 0;
  for (int i = 0; i < 16; ++i) alphas |= static_cast<uint64_t>((texels[i][3] + 8) / 17) << 4 * i;
  store(block, alphas);
  encode_colours(texels, block + 8);
}

void encode_bc3(const Texels& texels, uint8_t* block) {
  encode_channel(texels, 3, block);
  encode_colours(texels, block + 8);
}

void encode_bc4(const Texels& texels, uint8_t* block) { encode_channel(texels, 0, block); }

void encode_bc5(const Texels& texels, uint8_t* block) {
  encode_channel(texels, 0, block);
  encode_channel(texels, 1, block + 8);
}

}  // namespace granary::blocks
