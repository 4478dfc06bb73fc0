// BC1 to BC5: colours and single channels on a line between two ends.

#include <algorithm>

#include "asset/blocks/fitting.hpp"
#include "asset/blocks/s3tc_colours.hpp"
#include "base/bytes.hpp"

namespace granary::blocks {
namespace {

void decode_colours(const uint8_t* block, bool may_be_transparent, Texels& texels) {
  const int first = load<uint16_t>(block), second = load<uint16_t>(block + 2);
  const Rgb a = unpack_565(first), b = unpack_565(second);
  std::array entries{opaque(a), opaque(b), Texel{}, Texel{}};
  if (may_be_transparent && first <= second) {
    entries[2] = opaque({half_way(a[0], b[0]), half_way(a[1], b[1]), half_way(a[2], b[2])});
  } else {
    entries[2] = opaque({third_way(a[0], b[0]), third_way(a[1], b[1]), third_way(a[2], b[2])});
    entries[3] = opaque({third_way(b[0], a[0]), third_way(b[1], a[1]), third_way(b[2], a[2])});
  }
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
  const auto [low, high] = std::ranges::minmax(values);
  if (low == high) {
    store<uint64_t>(block, low << 8 | high);
    return;
  }
  ChannelFit best = try_channel(values, high, low);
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

void encode_bc1(std::span<const Texels> run, uint8_t* blocks) { encode_colours(run, true, blocks, 8); }

void encode_bc2(std::span<const Texels> run, uint8_t* blocks) {
  for (size_t block = 0; block < run.size(); ++block) {
    uint64_t alphas = 0;
    for (int i = 0; i < 16; ++i) alphas |= static_cast<uint64_t>((run[block][i][3] + 8) / 17) << 4 * i;
    store(blocks + 16 * block, alphas);
  }
  encode_colours(run, false, blocks + 8, 16);
}

void encode_bc3(std::span<const Texels> run, uint8_t* blocks) {
  for (size_t block = 0; block < run.size(); ++block) encode_channel(run[block], 3, blocks + 16 * block);
  encode_colours(run, false, blocks + 8, 16);
}

void encode_bc4(const Texels& texels, uint8_t* block) { encode_channel(texels, 0, block); }

void encode_bc5(const Texels& texels, uint8_t* block) {
  encode_channel(texels, 0, block);
  encode_channel(texels, 1, block + 8);
}

}  // namespace granary::blocks
