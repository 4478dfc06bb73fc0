#pragma once

// Modes T and H, which have a pair of base colours. The texels are split in two, and k-means improves the result.

#include "asset/blocks/etc2_encoder/candidate.hpp"

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

using TexelMasks = std::array<Mask, 16>;

struct PairFit {
  Colours first{};
  Colours second{};
  Lanes distance{};
  Errors error = kAllWorst;

  void keep_better(const PairFit& other) {
    const Mask better = other.error < error;
    first = select(better, other.first, first);
    second = select(better, other.second, second);
    distance = select(better, other.distance, distance);
    error = min(error, other.error);
  }
};

enum class PairMode : uint8_t { T, H };

inline Palettes pair_palettes(PairMode mode, const PairFit& fit) {
  const Colours first = widen(fit.first, 4), second = widen(fit.second, 4);
  const Lanes step = look_up(kDistances, fit.distance);
  if (mode == PairMode::T) return {first, brighten(second, step), second, darken(second, step)};
  return {brighten(first, step), darken(first, step), brighten(second, step), darken(second, step)};
}

inline Lanes twelve_bits(const Colours& colour) { return colour[0] << 8 | colour[1] << 4 | colour[2]; }

inline PairFit try_pair(const Batch& batch, PairMode mode, const Colours& first, const Colours& second,
                        Lanes distance) {
  // Mode H keeps the distance's lowest bit in the order of its colours, and equal ones stand for 1.
  if (mode == PairMode::H) distance |= (twelve_bits(first) == twelve_bits(second)) & 1;
  PairFit fit{first, second, distance};
  fit.error = error_of(batch, batch.texels, pair_palettes(mode, fit));
  return fit;
}

// Some of a block's texels.
struct Group {
  Colours sum{};
  Lanes count{};

  Lanes divisor() const { return max(count, all(1)); }

  // The mean, at 4 bits a channel.
  Colours base() const {
    Colours base;
    for (int c = 0; c < 3; ++c) base[c] = divide(2 * sum[c] + 17 * divisor(), 34 * divisor(), 4);
    return base;
  }
};

// The texels for which `in_first` holds, and the others.
inline std::array<Group, 2> split(const std::array<Colours, 16>& texels, const TexelMasks& in_first) {
  Group first;
  Colours total{};
  for (int i = 0; i < 16; ++i) {
    first.count -= in_first[i];
    for (int c = 0; c < 3; ++c) {
      first.sum[c] += texels[i][c] & in_first[i];
      total[c] += texels[i][c];
    }
  }
  return {first, Group{{total[0] - first.sum[0], total[1] - first.sum[1], total[2] - first.sum[2]}, 16 - first.count}};
}

// The distance that is nearest to `dividend / divisor`.
inline Lanes nearest_distance(Lanes dividend, Lanes divisor) {
  Lanes distance{};
  for (int i = 0; i < 7; ++i) distance -= 2 * dividend > all(kDistances[i] + kDistances[i + 1]) * divisor;
  return distance;
}

struct PairFits {
  PairFit t;
  PairFit h;
};

inline void try_split(const Batch& batch, const TexelMasks& in_first, PairFits& best) {
  const auto [a, b] = split(batch.texels, in_first);
  const Lanes level_a = divide(level_of(a.sum), a.divisor(), 10), level_b = divide(level_of(b.sum), b.divisor(), 10);
  Lanes spread_a{}, spread_b{};  // Of levels, which are three channels.
  for (int i = 0; i < 16; ++i) {
    const Lanes level = level_of(batch.texels[i]);
    spread_a += abs(level - level_a) & in_first[i];
    spread_b += abs(level - level_b) & ~in_first[i];
  }
  const Colours base_a = a.base(), base_b = b.base();
  best.h.keep_better(try_pair(batch, PairMode::H, base_a, base_b, nearest_distance(spread_a + spread_b, all(3 * 16))));
  // Mode T also has the base colour itself, so its steps reach half as far again.
  best.t.keep_better(try_pair(batch, PairMode::T, base_a, base_b, nearest_distance(spread_b, 2 * b.divisor())));
  best.t.keep_better(try_pair(batch, PairMode::T, base_b, base_a, nearest_distance(spread_a, 2 * a.divisor())));
}

// Where the texels lie along one direction among colours.
struct Axis {
  std::array<Lanes, 16> positions;
  Lanes low;
  Lanes high;

  TexelMasks upper_half() const {
    TexelMasks upper;
    for (int i = 0; i < 16; ++i) upper[i] = positions[i] > (low + high) >> 1;
    return upper;
  }
};

inline Axis project(const Batch& batch, const std::array<int, 3>& direction) {
  Axis axis;
  axis.low = all(INT16_MAX);
  axis.high = all(INT16_MIN);
  for (int i = 0; i < 16; ++i) {
    const Colours& texel = batch.texels[i];
    axis.positions[i] = texel[0] * all(direction[0]) + texel[1] * all(direction[1]) + texel[2] * all(direction[2]);
    axis.low = min(axis.low, axis.positions[i]);
    axis.high = max(axis.high, axis.positions[i]);
  }
  return axis;
}

// At the middle of the direction in which hues reach farthest. The six are about equally long, and 30 degrees apart.
inline TexelMasks split_by_hue(const Batch& batch) {
  static constexpr std::array<std::array<int, 3>, 6> kDirections{
      {{7, -7, 0}, {0, 7, -7}, {-7, 0, 7}, {8, -4, -4}, {-4, 8, -4}, {-4, -4, 8}}};
  TexelMasks upper{};
  Lanes longest{};
  for (const auto& direction : kDirections) {
    const Axis axis = project(batch, direction);
    upper = select(axis.high - axis.low > longest, axis.upper_half(), upper);
    longest = max(longest, axis.high - axis.low);
  }
  return upper;
}

// One round of k-means: the base colours that suit the fit's indices, with its distance and the two beside it.
inline PairFit refine_pair(const Batch& batch, PairMode mode, const PairFit& fit) {
  const Palettes palette = pair_palettes(mode, fit);
  const Lanes step = look_up(kDistances, fit.distance);
  std::array<Colours, 16> bases;
  TexelMasks in_first;
  for (int i = 0; i < 16; ++i) {
    const Lanes index = nearest_entry(batch.texels[i], palette);
    const Lanes odd = index & 1;
    const Lanes sign = mode == PairMode::T ? odd * (2 - index) : 1 - 2 * odd;
    in_first[i] = index < all(mode == PairMode::T ? 1 : 2);
    for (int c = 0; c < 3; ++c) bases[i][c] = batch.texels[i][c] - sign * step;
  }
  const auto [a, b] = split(bases, in_first);
  const Colours first = a.base(), second = b.base();
  PairFit best = fit;
  for (const int change : {-1, 0, 1}) {
    best.keep_better(try_pair(batch, mode, first, second, clamp(fit.distance + all(change), 0, 7)));
  }
  return best;
}

inline Words pack_pair(const Batch& batch, PairMode mode, const PairFit& unordered) {
  PairFit fit = unordered;
  Words words;
  if (mode == PairMode::T) {
    words.place(fit.first[0] >> 2, 59, 2);
    words.place(twelve_bits(fit.first), 48, 10);
    words.place(twelve_bits(fit.second), 36, 12);
    words.place(fit.distance >> 1, 34, 2);
    words.place(fit.distance, 32, 1);
  } else {
    const Mask swap = (twelve_bits(fit.first) >= twelve_bits(fit.second)) ^ ((fit.distance & 1) == 1);
    fit.first = select(swap, unordered.second, unordered.first);
    fit.second = select(swap, unordered.first, unordered.second);
    const Lanes first = twelve_bits(fit.first);
    words.place(first >> 5, 56, 7);
    words.place(first >> 3, 51, 2);
    words.place(first, 47, 3);
    words.place(twelve_bits(fit.second), 35, 12);
    words.place(fit.distance >> 2, 34, 1);
    words.place(fit.distance >> 1, 32, 1);
  }
  words.mark_mode(mode == PairMode::T ? 0 : 1);
  const Palettes palette = pair_palettes(mode, fit);
  for (int i = 0; i < 16; ++i) words.place_index(nearest_entry(batch.texels[i], palette), i);
  return words;
}

inline void try_pairs(const Batch& batch, Candidate& best) {
  constexpr int kRefinements = 2;
  PairFits fits;
  try_split(batch, project(batch, {1, 1, 1}).upper_half(), fits);
  try_split(batch, split_by_hue(batch), fits);
  for (const PairMode mode : {PairMode::T, PairMode::H}) {
    PairFit& fit = mode == PairMode::T ? fits.t : fits.h;
    for (int round = 0; round < kRefinements; ++round) fit = refine_pair(batch, mode, fit);
    if (any(fit.error < best.error)) best.keep_better(pack_pair(batch, mode, fit), fit.error);
  }
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
