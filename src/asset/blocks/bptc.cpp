// BC6H and BC7: up to three lines of colours in a block, each with its own region of texels.

#include <climits>
#include <span>
#include <string_view>
#include <utility>

#include <glm/gtc/packing.hpp>

#include "asset/blocks/fitting.hpp"
#include "base/bytes.hpp"

namespace granary::blocks {
namespace {

// The region of each texel, from the lowest bits up: one bit each, then two.
constexpr std::array<uint16_t, 64> kTwoRegions{
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
    0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
    0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
    0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
    0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
constexpr std::array<uint32_t, 64> kThreeRegions{
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};

// Each region has one anchor texel, whose index is stored without its top bit; that of region 0 is texel 0. These
// give the others, as one hexadecimal digit for each partition.
constexpr std::string_view kSecondOfTwo = "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f";
constexpr std::string_view kSecondOfThree = "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33";
constexpr std::string_view kThirdOfThree = "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8";

constexpr int hex_digit(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

struct Partition {
  int regions = 1;
  int number = 0;

  int region_of(int texel) const {
    if (regions == 1) return 0;
    return regions == 2 ? kTwoRegions[number] >> texel & 1 : static_cast<int>(kThreeRegions[number] >> 2 * texel & 3);
  }
  bool is_anchor(int texel) const {
    if (texel == 0 || regions == 1) return texel == 0;
    if (regions == 2) return texel == hex_digit(kSecondOfTwo[number]);
    return texel == hex_digit(kSecondOfThree[number]) || texel == hex_digit(kThirdOfThree[number]);
  }
};

// The 128 bits of a block, lowest first. At most 16 are taken or put at a time.
class BitQueue {
 public:
  BitQueue() = default;
  explicit BitQueue(const uint8_t* block) : low_(load<uint64_t>(block)), high_(load<uint64_t>(block + 8)) {}

  int take(int count) {
    const auto value = static_cast<int>(low_ & ((1u << count) - 1));
    if (count > 0) put(0, count);
    return value;
  }
  void put(int value, int count) {
    low_ = low_ >> count | high_ << (64 - count);
    high_ = high_ >> count | static_cast<uint64_t>(value) << (64 - count);
  }
  void store_in(uint8_t* block) const { store(block, std::array{low_, high_}); }

 private:
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

using Indices = std::array<int, 16>;

// In 64ths of the way to the second end.
int weight_of(int index, int bits) {
  const int largest = (1 << bits) - 1;
  return (index * 64 + largest / 2) / largest;
}

Indices take_weights(BitQueue& bits, int index_bits, const Partition& partition) {
  Indices weights;
  for (int i = 0; i < 16; ++i) weights[i] = weight_of(bits.take(index_bits - partition.is_anchor(i)), index_bits);
  return weights;
}

int interpolate(int first, int second, int weight) { return (first * (64 - weight) + second * weight + 32) >> 6; }

struct Bc7Mode {
  int regions, partition_bits, rotation_bits, swap_bits, colour_bits, alpha_bits;
  int ends_per_low_bit;  // How many ends share one extra lowest bit; 0 if there is none.
  int index_bits, second_index_bits;
};
constexpr std::array<Bc7Mode, 8> kBc7Modes{{{3, 4, 0, 0, 4, 0, 1, 3, 0},
                                            {2, 6, 0, 0, 6, 0, 2, 3, 0},
                                            {3, 6, 0, 0, 5, 0, 0, 2, 0},
                                            {2, 6, 0, 0, 7, 0, 1, 2, 0},
                                            {1, 0, 2, 1, 5, 6, 0, 2, 3},
                                            {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                            {1, 0, 0, 0, 7, 7, 1, 4, 0},
                                            {2, 6, 0, 0, 5, 5, 1, 2, 0}}};

std::array<std::array<int, 4>, 6> take_bc7_ends(BitQueue& bits, const Bc7Mode& mode) {
  const std::array widths{mode.colour_bits, mode.colour_bits, mode.colour_bits, mode.alpha_bits};
  std::array<std::array<int, 4>, 6> ends{};
  for (int c = 0; c < 4; ++c) {
    for (int end = 0; end < mode.regions * 2; ++end) ends[end][c] = bits.take(widths[c]);
  }
  const int extra = mode.ends_per_low_bit > 0 ? 1 : 0;
  for (int end = 0, low_bit = 0; end < mode.regions * 2; ++end) {
    if (extra && end % mode.ends_per_low_bit == 0) low_bit = bits.take(1);
    for (int c = 0; c < 4; ++c) {
      ends[end][c] = widths[c] == 0 ? 255 : widen(ends[end][c] << extra | low_bit, widths[c] + extra);
    }
  }
  return ends;
}

// BC6H scatters the bits of its ends. A layout lists them as stored: "g2:03" is bits 0 to 3 of the green of end 2,
// with the bit numbers in hexadecimal.
struct Bc6Mode {
  int number, regions, end_bits;
  Rgb delta_bits;  // Ends after the first are offsets from it, unless they are as wide as it is.
  std::string_view layout;
};
constexpr std::array<Bc6Mode, 14> kBc6Modes{{
    // clang-format off
    {0, 2, 10, {5, 5, 5}, "g2:44 b2:44 b3:44 r0:09 g0:09 b0:09 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 b1:04 b3:11 "
                          "b2:03 r2:04 b3:22 r3:04 b3:33"},
    {1, 2, 7, {6, 6, 6},  "g2:55 g3:45 r0:06 b3:01 b2:44 g0:06 b2:55 b3:22 g2:44 b0:06 b3:33 b3:54 r1:05 g2:03 "
                          "g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {2, 2, 11, {5, 4, 4}, "r0:09 g0:09 b0:09 r1:04 r0:aa g2:03 g1:03 g0:aa b3:00 g3:03 b1:03 b0:aa b3:11 b2:03 "
                          "r2:04 b3:22 r3:04 b3:33"},
    {6, 2, 11, {4, 5, 4}, "r0:09 g0:09 b0:09 r1:03 r0:aa g3:44 g2:03 g1:04 g0:aa g3:03 b1:03 b0:aa b3:11 b2:03 "
                          "r2:03 b3:00 b3:22 r3:03 g2:44 b3:33"},
    {10, 2, 11, {4, 4, 5}, "r0:09 g0:09 b0:09 r1:03 r0:aa b2:44 g2:03 g1:03 g0:aa b3:00 g3:03 b1:04 b0:aa b2:03 "
                           "r2:03 b3:12 r3:03 b3:43"},
    {14, 2, 9, {5, 5, 5}, "r0:08 b2:44 g0:08 g2:44 b0:08 b3:44 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 b1:04 b3:11 "
                          "b2:03 r2:04 b3:22 r3:04 b3:33"},
    {18, 2, 8, {6, 5, 5}, "r0:07 g3:44 b2:44 g0:07 b3:22 g2:44 b0:07 b3:34 r1:05 g2:03 g1:04 b3:00 g3:03 b1:04 "
                          "b3:11 b2:03 r2:05 r3:05"},
    {22, 2, 8, {5, 6, 5}, "r0:07 b3:00 b2:44 g0:07 g2:54 b0:07 g3:55 b3:44 r1:04 g3:44 g2:03 g1:05 g3:03 b1:04 "
                          "b3:11 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {26, 2, 8, {5, 5, 6}, "r0:07 b3:11 b2:44 g0:07 b2:55 g2:44 b0:07 b3:54 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 "
                          "b1:05 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {30, 2, 6, {6, 6, 6}, "r0:05 g3:44 b3:01 b2:44 g0:05 g2:55 b2:55 b3:22 g2:44 b0:05 g3:55 b3:33 b3:54 r1:05 "
                          "g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {3, 1, 10, {10, 10, 10}, "r0:09 g0:09 b0:09 r1:09 g1:09 b1:09"},
    {7, 1, 11, {9, 9, 9},    "r0:09 g0:09 b0:09 r1:08 r0:aa g1:08 g0:aa b1:08 b0:aa"},
    {11, 1, 12, {8, 8, 8},   "r0:09 g0:09 b0:09 r1:07 r0:ba g1:07 g0:ba b1:07 b0:ba"},
    {15, 1, 16, {4, 4, 4},   "r0:09 g0:09 b0:09 r1:03 r0:fa g1:03 g0:fa b1:03 b0:fa"},
    // clang-format on
}};

int extend_sign(int value, int bits) { return (value ^ 1 << (bits - 1)) - (1 << (bits - 1)); }

// To 16 bits, or to 15 and a sign.
int widen_bc6(int value, int bits, bool is_signed) {
  if (is_signed) value = extend_sign(value, bits);
  if (bits >= 16) return value;
  const int size = std::abs(value), size_bits = bits - is_signed, largest = is_signed ? 0x7fff : 0xffff;
  if (size == 0) return 0;
  const int wide = size >= (1 << size_bits) - 1 ? largest : (2 * size + 1) * ((largest + 1) / 2) >> size_bits;
  return value < 0 ? -wide : wide;
}

std::array<Rgb, 4> take_bc6_ends(BitQueue& bits, const Bc6Mode& mode, bool is_signed) {
  std::array<Rgb, 4> stored{};
  for (size_t at = 0; at < mode.layout.size(); at += 6) {
    const std::string_view run = mode.layout.substr(at, 5);
    int channel = 0;
    if (run[0] == 'g') channel = 1;
    if (run[0] == 'b') channel = 2;
    int& value = stored[run[1] - '0'][channel];
    const int first = hex_digit(run[3]), last = hex_digit(run[4]), step = first <= last ? 1 : -1;
    for (int bit = first; bit != last + step; bit += step) value |= bits.take(1) << bit;
  }
  std::array<Rgb, 4> ends{};
  for (int end = 0; end < mode.regions * 2; ++end) {
    for (int c = 0; c < 3; ++c) {
      int value = stored[end][c];
      if (end > 0 && mode.delta_bits[c] != mode.end_bits) {
        value = (stored[0][c] + extend_sign(value, mode.delta_bits[c])) & ((1 << mode.end_bits) - 1);
      }
      ends[end][c] = widen_bc6(value, mode.end_bits, is_signed);
    }
  }
  return ends;
}

// An interpolated value is the bit pattern of a half float, stretched to fill its range.
int bc6_to_byte(int value, bool is_signed) {
  const auto half = static_cast<uint16_t>(std::max(value, 0) * 31 >> (is_signed ? 5 : 6));
  return narrow(glm::unpackHalf1x16(half) * 255, 8);
}

void decode_bc6(const uint8_t* block, bool is_signed, Texels& texels) {
  BitQueue bits(block);
  const int number = bits.take(block[0] & 2 ? 5 : 2);
  const auto mode = std::ranges::find(kBc6Modes, number, &Bc6Mode::number);
  texels.fill({0, 0, 0, 255});
  if (mode == kBc6Modes.end()) return;

  const std::array<Rgb, 4> ends = take_bc6_ends(bits, *mode, is_signed);
  const Partition partition{mode->regions, bits.take(mode->regions == 2 ? 5 : 0)};
  const Indices weights = take_weights(bits, mode->regions == 2 ? 3 : 4, partition);
  for (int i = 0; i < 16; ++i) {
    const int end = 2 * partition.region_of(i);
    for (int c = 0; c < 3; ++c) {
      texels[i][c] = bc6_to_byte(interpolate(ends[end][c], ends[end + 1][c], weights[i]), is_signed);
    }
  }
}

// Four-bit indices for a block of one region; `value_at(channel, weight)` decodes. Says whether the ends must be
// swapped for the anchor's top bit to be 0.
bool choose_indices(const Texels& texels, int channels, const auto& value_at, Indices& indices) {
  Indices errors;
  errors.fill(INT_MAX);
  for (int index = 0; index < 16; ++index) {
    std::array<int, 4> entry{};
    for (int c = 0; c < channels; ++c) entry[c] = value_at(c, weight_of(index, 4));
    for (int i = 0; i < 16; ++i) {
      int error = 0;
      for (int c = 0; c < channels; ++c) error += (entry[c] - texels[i][c]) * (entry[c] - texels[i][c]);
      if (error < errors[i]) indices[i] = index;
      errors[i] = std::min(errors[i], error);
    }
  }
  if (indices[0] < 8) return false;
  for (int& index : indices) index = 15 - index;
  return true;
}

void finish_block(BitQueue& bits, const Indices& indices, uint8_t* block) {
  for (int i = 0; i < 16; ++i) bits.put(indices[i], i == 0 ? 3 : 4);
  bits.store_in(block);
}

}  // namespace

void decode_bc6h(const uint8_t* block, Texels& texels) { decode_bc6(block, false, texels); }
void decode_bc6h_signed(const uint8_t* block, Texels& texels) { decode_bc6(block, true, texels); }

void decode_bc7(const uint8_t* block, Texels& texels) {
  if (block[0] == 0) {
    texels.fill({});
    return;
  }
  BitQueue bits(block);
  const int number = std::countr_zero(block[0]);
  const Bc7Mode& mode = kBc7Modes[number];
  bits.take(number + 1);
  const Partition partition{mode.regions, bits.take(mode.partition_bits)};
  const int rotation = bits.take(mode.rotation_bits);
  const bool swap_weights = bits.take(mode.swap_bits) != 0;
  const auto ends = take_bc7_ends(bits, mode);
  Indices colour = take_weights(bits, mode.index_bits, partition);
  Indices alpha = mode.second_index_bits > 0 ? take_weights(bits, mode.second_index_bits, partition) : colour;
  if (swap_weights) std::swap(colour, alpha);

  for (int i = 0; i < 16; ++i) {
    const int end = 2 * partition.region_of(i);
    for (int c = 0; c < 4; ++c) texels[i][c] = interpolate(ends[end][c], ends[end + 1][c], (c < 3 ? colour : alpha)[i]);
    if (rotation > 0) std::swap(texels[i][3], texels[i][rotation - 1]);
  }
}

// The mode with two plain ends of 10 bits a channel.
void encode_bc6h(const Texels& texels, uint8_t* block) {
  const auto line_ends = fit_line(to_planes(texels)).ends();
  std::array<Rgb, 2> ends;
  for (int end = 0; end < 2; ++end) {
    for (int c = 0; c < 3; ++c) {
      ends[end][c] = glm::packHalf1x16(std::clamp(line_ends[end][c], 0.5f, 255.0f) / 255) / 31;
    }
  }
  const auto value_at = [&](int c, int weight) {
    return bc6_to_byte(interpolate(widen_bc6(ends[0][c], 10, false), widen_bc6(ends[1][c], 10, false), weight), false);
  };
  Indices indices{};
  if (choose_indices(texels, 3, value_at, indices)) std::swap(ends[0], ends[1]);

  BitQueue bits;
  bits.put(3, 5);
  for (const Rgb& end : ends) {
    for (const int value : end) bits.put(value, 10);
  }
  finish_block(bits, indices, block);
}

// Mode 6: two ends of four channels, each end with one lowest bit for them all. Alpha chooses it, to stay opaque.
void encode_bc7(const Texels& texels, uint8_t* block) {
  const auto line_ends = fit_line(to_planes<4>(texels)).ends();
  std::array<std::array<int, 4>, 2> ends;
  for (int end = 0; end < 2; ++end) {
    const int low_bit = narrow(line_ends[end][3], 8) & 1;
    for (int c = 0; c < 4; ++c) ends[end][c] = (narrow(line_ends[end][c], 8) & ~1) | low_bit;
  }
  const auto value_at = [&](int c, int weight) { return interpolate(ends[0][c], ends[1][c], weight); };
  Indices indices{};
  if (choose_indices(texels, 4, value_at, indices)) std::swap(ends[0], ends[1]);

  BitQueue bits;
  bits.put(1 << 6, 7);
  for (int c = 0; c < 4; ++c) {
    for (const auto& end : ends) bits.put(end[c] >> 1, 7);
  }
  for (const auto& end : ends) bits.put(end[0] & 1, 1);
  finish_block(bits, indices, block);
}

}  // namespace granary::blocks
